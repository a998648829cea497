/** A round as it goes on. Each change is stored at once and without keys, so that a crash loses none. */
import { addUsage, NO_USAGE, type Redactor, type TaskCard, type TaskCheck, type TaskRound } from '@dsh-works/core'
import { oneLine } from '../domain/text.ts'
import type { Board } from './board.ts'
import type { Worker, WorkerTurn } from './worker.ts'

const ACTIVITY_LENGTH = 200

export class Recorder {
  private readonly round: TaskRound
  private readonly board: Board
  private readonly id: string
  private readonly redactor: Redactor

  constructor(board: Board, id: string, round: TaskRound, redactor: Redactor) {
    this.board = board
    this.id = id
    this.round = round
    this.redactor = redactor
  }

  clean<Value>(value: Value): Value {
    return this.redactor.withoutKeys(value)
  }

  save(change: Partial<TaskRound>, cardChange?: (card: TaskCard) => Partial<TaskCard>): void {
    const { store, cards, history } = this.board
    Object.assign(this.round, this.clean(change), { durationMs: Date.now() - Date.parse(this.round.startedAt) })
    store.transaction(() =>
      cards.update(this.id, card => ({ ...history.saveRound(this.id, this.round), ...cardChange?.(card) })),
    )
  }

  /** `onHeard` changes the card once the worker is known to have the prompt. */
  async turn(worker: Worker, request: Omit<WorkerTurn, 'onReport'>, onHeard?: (card: TaskCard) => Partial<TaskCard>) {
    const { answers, usage: spent } = this.round
    let wasWaiting = false
    this.save({}, () => ({ progress: { phase: 'agent' } }))
    await worker.turn({
      ...request,
      onReport: ({ text, usage, hasHeard, waitingFor, activity: doing }) => {
        const activity = doing && oneLine(this.clean(doing), ACTIVITY_LENGTH)
        if (waitingFor && !wasWaiting) this.board.history.note(this.id, waitingFor, activity)
        wasWaiting = waitingFor !== undefined
        this.save(
          { answers: text ? [...answers, text] : answers, usage: usage ? addUsage(spent ?? NO_USAGE, usage) : spent },
          card => ({
            progress: { phase: 'agent', activity, waitingFor },
            ...(hasHeard && onHeard?.(card)),
          }),
        )
        if (hasHeard) onHeard = undefined
      },
    })
    // Even an empty reply ends the request, which would otherwise open one round after another.
    if (onHeard) this.save({}, onHeard)
  }

  async check(command: string, run: () => Promise<TaskCheck>): Promise<TaskCheck> {
    const { checks } = this.round
    const record = (check: TaskCheck) =>
      this.save({ checks: [...checks, check] }, () => ({ check, progress: { phase: 'check', activity: command } }))
    record({ command, outcome: 'stopped', output: '' })
    const check = this.clean(await run())
    record(check)
    this.board.history.note(this.id, check.outcome === 'passed' ? 'check-passed' : 'check-failed', command)
    return check
  }
}
