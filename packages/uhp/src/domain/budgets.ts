/** The steps and time that a task gets. */
import type { HarnessConfig } from './harness.ts'
import { DEFAULT_SECONDS, DEFAULT_STEPS } from './limits.ts'
import type { TaskRequest } from './task-request.ts'

/** A client's own harness gives it defaults, as the protocol says. The operator's harness gives it ceilings. */
export function budgetsOf(
  request: Pick<TaskRequest, 'max_step' | 'timeout_seconds'>,
  { client, config }: { client: string | null; config: Pick<HarnessConfig, 'maxStep' | 'timeoutSeconds'> },
) {
  const warnings: string[] = []
  function choose(field: keyof typeof request, own: number | null, usual: number): number {
    const asked = request[field] ?? own ?? usual
    if (client !== null || own === null || asked <= own) return asked
    warnings.push(`${field} was lowered to ${own}, the most that this harness allows.`)
    return own
  }
  const maxSteps = choose('max_step', config.maxStep, DEFAULT_STEPS)
  const timeoutMs = choose('timeout_seconds', config.timeoutSeconds, DEFAULT_SECONDS) * 1000
  return { maxSteps, timeoutMs, warnings }
}
