/** Bounds synchronous work that a file's author controls, such as a pattern that backtracks for ever. */
import { createContext, Script } from 'node:vm'

const TIME_LIMIT_MS = 1_000

/** A timeout starts a watchdog thread, which costs some 150 µs. Work this small cannot come near the limit. */
const MAX_UNWATCHED_STEPS = 10_000_000

/** The context isolates nothing. It is there because only a script can be given a timeout. */
let runner: { script: Script; context: { work?: () => unknown } } | undefined

export function withinTimeLimit<Result>(what: string, worstCaseSteps: number, work: () => Result): Result {
  if (worstCaseSteps <= MAX_UNWATCHED_STEPS) return work()
  const { script, context } = (runner ??= { script: new Script('work()'), context: createContext({}) })
  context.work = work
  try {
    return script.runInContext(context, { timeout: TIME_LIMIT_MS }) as Result
  } catch (error) {
    if ((error as { code?: string }).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error
    throw new Error(`${what} took more than ${TIME_LIMIT_MS} ms and was stopped.`, { cause: error })
  } finally {
    context.work = undefined
  }
}
