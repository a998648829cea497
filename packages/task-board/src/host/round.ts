/** One round of a card: prepare its workplace, let the worker work, check the result and commit it. */
import {
  addUsage,
  messageOf,
  NO_USAGE,
  type Redactor,
  type TaskCard,
  type TaskCheck,
  type TaskFailure,
  type TaskRound,
} from '@dsh-works/core'
import { createRedactor } from '@dsh-works/kit/host'
import { causeOf, checkMessage, roundPrompt } from '../domain/prompts.ts'
import { oneLine } from '../domain/text.ts'
import type { Board } from './board.ts'
import { Worktree } from './git/worktree.ts'
import type { Worker } from './sessions.ts'
import { type Job, openWorkplace, recordWork, runInWorkplace, setUp, type Workplace } from './workplace.ts'

const ACTIVITY_LENGTH = 200

export const STOPPED: TaskFailure = { code: 'stopped', message: 'The card was stopped.' }
export const INTERRUPTED: TaskFailure = {
  code: 'interrupted',
  message: 'DSH stopped during this round. The session and the files are as they were left.',
}

/** Stores a new round and moves the card to Running. Call it in the transaction that claims the card. */
export function beginRound({ cards, history }: Board, id: string): TaskRound {
  const card = cards.get(id)
  const round: TaskRound = {
    number: card.rounds + 1,
    cause: causeOf(card),
    prompt: '',
    answers: [],
    checks: [],
    startedAt: new Date().toISOString(),
    durationMs: 0,
    outcome: 'running',
  }
  const totals = history.saveRound(id, round)
  cards.act(id, 'begin', () => ({ ...totals, progress: { phase: 'preparing' }, check: undefined, met: [] }))
  history.note(id, 'started', String(round.number))
  return round
}

/** Moves the card on from Running. Follow-ups that came in the meantime start the next round. */
export function endRound({ store, cards, history }: Board, id: string, round: TaskRound, failure?: TaskFailure): void {
  store.transaction(() => {
    const totals = history.saveRound(id, { ...round, outcome: failure ? 'failed' : 'finished', failure })
    const card = cards.act(id, failure ? 'fail' : 'finish', () => ({ ...totals, failure }))
    if (failure?.code === 'stopped') history.note(id, 'stopped')
    else history.note(id, failure ? 'failed' : 'finished', failure?.message)
    if (!failure && card.messages.length > 0) cards.act(id, 'follow-up')
  })
}

/** Commits what a failed round left, so that it shows as a diff. Whatever cannot be committed stays in the worktree. */
export async function salvage(board: Board, id: string): Promise<void> {
  const card = board.cards.get(id)
  if (!card.branch?.ready || card.branch.merged || Worktree.of(card.branch)?.isMerging()) return
  await recordWork(board, card).catch(() => {})
}

/** The round as it goes on. Each change is stored at once, so that a crash loses none. */
class Recorder {
  readonly round: TaskRound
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
  async turn(
    worker: Worker,
    request: Omit<Parameters<Worker['turn']>[0], 'onReport'>,
    onHeard?: (card: TaskCard) => Partial<TaskCard>,
  ) {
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

/** The files in conflict, after starting the merge that a person asked for. */
async function conflictsToResolve(board: Board, card: TaskCard, { worktree }: Workplace): Promise<string[]> {
  if (!worktree) return []
  if (card.messages.some(({ kind }) => kind === 'conflict') && !worktree.isMerging()) {
    await recordWork(board, card)
    await worktree.startMerge()
  }
  return worktree.conflicts()
}

/** Does the round that `beginRound` stored, and ends it. Aborting the job's signal with a `TaskFailure` stops it. */
export async function runRound(board: Board, job: Job, round: TaskRound): Promise<void> {
  const { cards, sessions } = board
  const { id, signal } = job
  const recorder = new Recorder(board, id, round, await createRedactor(board.ctx))
  /** The kind of failure that an error would now be. */
  let stage: TaskFailure['code'] = 'start'
  let failure: TaskFailure | undefined
  try {
    const workplace = await openWorkplace(board, id)
    const { cwd, root, settings, worktree } = workplace
    if (worktree && !cards.get(id).branch!.ready) {
      stage = 'setup'
      recorder.save({}, () => ({ progress: { phase: 'setup', activity: settings.setup } }))
      await setUp(board, job, workplace)
      stage = 'start'
    }
    signal.throwIfAborted()
    const worker = await sessions.workerFor(id, cwd)
    const card = cards.get(id)
    const prompt = roundPrompt(card, {
      check: settings.check,
      conflicts: await conflictsToResolve(board, card, workplace),
    })
    recorder.save({ prompt, model: worker.model })

    stage = 'agent'
    const heard = ({ messages }: TaskCard) => ({ briefed: true, messages: messages.slice(card.messages.length) })
    await recorder.turn(worker, { prompt, withImages: !card.briefed, signal }, heard)
    for (let retries = 0; settings.check; retries++) {
      stage = 'check'
      const command = settings.check
      const check = await recorder.check(command, () => runInWorkplace(board, job, { command, cwd: root }))
      if (check.outcome === 'passed' || retries === settings.checkRetries) break
      stage = 'agent'
      await recorder.turn(worker, { prompt: checkMessage(check), withImages: false, signal })
    }
    stage = 'git'
    if (worktree) await recordWork(board, cards.get(id))
  } catch (error) {
    failure = signal.aborted
      ? (signal.reason as TaskFailure)
      : { code: stage, message: recorder.clean(messageOf(error)) }
  }
  if (signal.aborted || !round.model) await sessions.end(cards.get(id))
  else await sessions.rest(cards.get(id), round.model)
  if (failure) await salvage(board, id)
  recorder.save({})
  endRound(board, id, round, failure)
}
