/** Facts about flows that need no schema, so that a browser can have them without one. */
import type { FlowNodeOf } from './definition.ts'
import type { FlowRunStatus } from './run.ts'

/** Words that mean something else in a condition, in a prompt, or to JavaScript's objects. */
const RESERVED = new Set(
  `as break const continue else false for function if import in let loop namespace null package return true var void while
   cel google optional and blank contains empty forloop nil not or item __proto__ constructor prototype`.split(/\s+/),
)

export function flowIdFault(id: string): 'shape' | 'reserved' | undefined {
  if (!/^[A-Za-z_][\w-]{0,63}$/.test(id)) return 'shape'
  return RESERVED.has(id) ? 'reserved' : undefined
}

/** What a person authorises: the command, and the templates of what it is given, since those can hold code too. */
export const flowCommandKey = ({ command, env = {}, stdin = '' }: FlowNodeOf<'command'>): string =>
  JSON.stringify([command, stdin, ...Object.entries(env).sort()])

export const isFlowRunOver = ({ status }: { status: FlowRunStatus }): boolean =>
  status === 'completed' || status === 'failed' || status === 'cancelled'

/** Whether the run is at work, as opposed to over or waiting for a person. */
export const isFlowRunBusy = ({ status }: { status: FlowRunStatus }): boolean =>
  status === 'running' || status === 'cancelling'
