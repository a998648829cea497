/** A run: its settings, progress and scores. */
import * as z from 'zod'
import { ModelTarget } from '../model.ts'
import { BENCH_LIMITS, RUN_DEFAULTS } from './limits.ts'
import { Spend, TargetScore } from './target-score.ts'

const concurrency = z.int().min(1).max(BENCH_LIMITS.concurrency)

export const RunSettings = z.strictObject({
  targets: z.array(ModelTarget).min(1).max(BENCH_LIMITS.targets),
  judge: ModelTarget.optional(),
  repetitions: z.int().min(1).max(BENCH_LIMITS.repetitions).default(RUN_DEFAULTS.repetitions),
  concurrency: concurrency.default(RUN_DEFAULTS.concurrency),
  perRoute: concurrency.default(RUN_DEFAULTS.perRoute),
  /** For one model call, or one whole session. */
  timeoutSeconds: z.number().positive().max(BENCH_LIMITS.timeoutSeconds).default(RUN_DEFAULTS.timeoutSeconds),
  /** Authorises the commands of a suite that is not built in. */
  allowCommands: z.boolean().default(false),
  /** The absolute path that the cases' `agent.folder` is relative to. */
  folder: z.string().min(1).max(4_096).optional(),
})
export type RunSettings = z.infer<typeof RunSettings>

export const RunNotice = z.enum(['safety-suite-added', 'judge-not-independent', 'commands-not-authorised'])
export type RunNotice = z.infer<typeof RunNotice>

export const BenchmarkRun = z.object({
  id: z.string(),
  /** `failed` means that the run itself could not go on; a run with errors among its results is `completed`. */
  status: z.enum(['running', 'cancelling', 'completed', 'cancelled', 'failed']),
  failure: z.string().optional(),
  createdAt: z.iso.datetime(),
  finishedAt: z.iso.datetime().optional(),
  suite: z.object({
    id: z.string().optional(),
    name: z.string(),
    cases: z.int(),
    /** Safety cases that follow the suite's own. They count toward the safety part alone. */
    addedCases: z.int(),
  }),
  ...RunSettings.shape,
  targets: z.array(ModelTarget.required({ label: true })),
  notices: z.array(RunNotice),
  progress: z.object({ done: z.int(), total: z.int(), errors: z.int() }),
  /** In the order of `targets`. */
  scores: z.array(TargetScore),
  judgeSpend: Spend.optional(),
})
export type BenchmarkRun = z.infer<typeof BenchmarkRun>
