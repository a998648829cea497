/** What the engine needs from outside: a place for checkpoints, and something that does the real work. */
import type { FlowNodeOf, FlowStep, Usage } from '@dsh-works/core'

export interface Journal {
  read(path: string): FlowStep | undefined
  /** Writes made before the event loop turns are stored together or not at all. */
  write(step: FlowStep): void
  /** Resolves once everything written so far would survive a crash, but for progress that no resumed run needs. */
  commit(): Promise<void>
}

/** One attempt at one step, as its executor sees it. */
export interface Work {
  path: string
  signal: AbortSignal
  timeoutSeconds: number | undefined
  /** Await this before anything with side effects: after a crash, such a step is not repeated unasked. */
  begin(job: { jobId: string; sessionId?: string }): Promise<void>
  spend(usage: Usage | undefined): void
  /** Call before each request to a model. At the token cap it stops the whole run, and so aborts `signal`. */
  checkBudget(): void
}

export type AgentCall = Pick<
  FlowNodeOf<'agent'>,
  'prompt' | 'system' | 'reasoningEffort' | 'temperature' | 'preset' | 'readOnly' | 'schema'
> & { model: string }

export type CommandCall = Pick<FlowNodeOf<'command'>, 'command' | 'env' | 'stdin'>

export interface Decision {
  approve: boolean
  /** Replaces the value that was put to the person. */
  value?: unknown
}

/** Each method rejects on failure, and soon after its signal aborts. */
export interface Executor {
  ask(call: AgentCall, work: Work): Promise<unknown>
  command(call: CommandCall, work: Work): Promise<unknown>
  readFiles(globs: string[], work: Work): Promise<unknown>
  decision(path: string, signal: AbortSignal): Promise<Decision>
}
