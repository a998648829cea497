/** One round of a card: prepare its workplace, let the worker work, check the result and commit it. */
import { messageOf, type TaskCard, type TaskFailure, type TaskRound } from '@dsh-works/core'
import { createRedactor } from '@dsh-works/kit/host'
import { causeOf, checkMessage, roundPrompt } from '../domain/prompts.ts'
import type { Board } from './board.ts'
import { flowWorker } from './flows.ts'
import { Worktree } from './git/worktree.ts'
import { Recorder } from './recorder.ts'
import { type Job, openWorkplace, recordWork, runInWorkplace, setUp, type Workplace } from './workplace.ts'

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
    const worker = await (cards.get(id).flow ? flowWorker(board, cards.get(id), cwd) : sessions.workerFor(id, cwd))
    const card = { ...cards.get(id), ...(!worker.remembers && { briefed: false }) }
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
