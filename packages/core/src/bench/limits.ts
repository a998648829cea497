export const BENCH_LIMITS = {
  fileBytes: 64 * 1024 * 1024,
  cases: 100_000,
  checksPerCase: 200,
  targets: 32,
  repetitions: 100,
  concurrency: 256,
  timeoutSeconds: 7_200,
  resultsPerRun: 1_000_000,
} as const

export const RUN_DEFAULTS = { repetitions: 3, concurrency: 2, perRoute: 1, timeoutSeconds: 600 } as const
