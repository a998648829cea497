/** Whatever does the work of a round: a session, or a flow. */
import type { ModelRef, TaskCard, Usage } from '@dsh-works/core'

export type Activity = Omit<NonNullable<TaskCard['progress']>, 'phase'>

export interface Report extends Activity {
  /** Of this turn so far. */
  text: string
  usage?: Usage
  /** Whether the prompt is known to have been read. */
  hasHeard: boolean
}

export interface WorkerTurn {
  prompt: string
  withImages: boolean
  signal: AbortSignal
  onReport(report: Report): void
}

export interface Worker {
  model: ModelRef
  /** Whether it knows its earlier rounds. One that does not is told the whole task in each. */
  remembers: boolean
  /** Rejects with the cause when it fails or is aborted. */
  turn(turn: WorkerTurn): Promise<void>
}
