/** What Flow and its peers are timed on, and the clock that they share. */
export const UNEVEN_CHAINS = [
  [200, 10, 200, 10],
  [10, 200, 10, 200],
]
export const CRITICAL_PATH_MS = 420
export const MAP_CONCURRENCY = 16

export const range = (size: number) => Array.from({ length: size }, (_, index) => index)

/** Prints what `run` took, as JSON. */
export async function report<Result>(run: () => Promise<Result>): Promise<Result> {
  const [startedAt, cpuAtStart] = [performance.now(), process.cpuUsage()]
  const result = await run()
  const { user, system } = process.cpuUsage(cpuAtStart)
  console.log(JSON.stringify({ seconds: (performance.now() - startedAt) / 1000, cpu: (user + system) / 1e6 }))
  return result
}
