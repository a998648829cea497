/** Who works on which card, and when: the queue, stopping, and what a host that died left behind. */
import { randomUUID } from 'node:crypto'
import { setTimeout as pause } from 'node:timers/promises'
import { messageOf, type TaskFailure, WorksError } from '@dsh-works/core'
import { createRedactor, endLeftovers } from '@dsh-works/kit/host'
import { isWorking, REFUSALS } from '../domain/transitions.ts'
import type { Board } from './board.ts'
import { clearAway } from './review.ts'
import { beginRound, endRound, INTERRUPTED, runRound, salvage, STOPPED } from './round.ts'
import type { Claim } from './store/claims.ts'

const TICK_MS = 1_000
const STOP_WAIT_MS = 30_000

const report = (error: unknown) => console.error('dsh-works: the task board could not go on with a card:', error)

export class Runner {
  private readonly board: Board
  private readonly live = new Map<string, { controller: AbortController; ended: Promise<unknown> }>()
  /** A passive host works on these alone. */
  private readonly asked: Set<string> | undefined
  private readonly timer: NodeJS.Timeout
  private isStopping = false

  constructor(board: Board) {
    this.board = board
    this.asked = board.passive ? new Set() : undefined
    this.timer = setInterval(() => this.tick(), TICK_MS).unref()
    this.tick()
  }

  /** Why the queue starts nothing more. Cards at its front pass a full review column: a person is waiting for them. */
  held(isFront: boolean): 'running' | 'review' | undefined {
    const { claims, views, settings, owner } = this.board
    const { maxRunning, maxReview } = settings.queue()
    const running = claims.all().filter(claim => claim.status === 'running' && owner.isAlive(claim.owner))
    if (running.length >= maxRunning) return 'running'
    return !isFront && maxReview && views.agentCardsInReview() >= maxReview ? 'review' : undefined
  }

  /** Starts every queued card that may start. `wanted` is one that a person has just queued. */
  advance(wanted?: string): void {
    const { store, views, claims, owner } = this.board
    if (wanted) this.asked?.add(wanted)
    const next = () => {
      const card = this.isStopping ? undefined : views.nextInQueue(this.asked)
      return card && !this.held(card.isFront) ? card.id : undefined
    }
    // Asked twice, so that an idle board takes no write lock.
    while (next()) {
      const jobId = randomUUID()
      const begun = store.transaction(() => {
        const id = next()
        return id && claims.take(id, owner.id, { job: jobId }) && { id, round: beginRound(this.board, id) }
      })
      if (!begun) return
      const { id, round } = begun
      const work = (signal: AbortSignal) =>
        runRound(this.board, { id, jobId, signal }, round).catch(async (error: unknown) => {
          const message = (await createRedactor(this.board.ctx)).withoutKeys(messageOf(error))
          await this.settle(id, jobId, { code: 'agent', message })
        })
      this.track(id, work).catch(report)
    }
  }

  /** Does `work` while no round, merge or deletion of the card can begin, here or in another host. */
  async hold<Result>(id: string, work: () => Promise<Result>): Promise<Result> {
    const { cards, claims, owner } = this.board
    await this.recover(id)
    const card = cards.get(id)
    if (!claims.take(id, owner.id, {})) throw busy(isWorking(card))
    return this.track(id, work)
  }

  /** For a change that takes no time. It may reach a running card, but not one that is being merged or deleted. */
  assertFree(id: string): void {
    const claim = this.board.claims.find(id)
    if (claim && claim.status !== 'running') throw busy(false)
  }

  /** Answers once the card is neither running nor queued. */
  async stop(id: string): Promise<void> {
    const { store, cards, claims, history } = this.board
    const deadline = Date.now() + STOP_WAIT_MS
    while (isWorking(cards.get(id))) {
      if (Date.now() > deadline)
        throw new WorksError('unavailable', 'The card is still stopping. Try again in a moment.')
      claims.askToStop(id)
      const live = this.live.get(id)
      live?.controller.abort(STOPPED)
      await Promise.race([pause(TICK_MS / 4), ...(live ? [live.ended] : [])])
      await this.recover(id)
    }
    store.durably(() => {
      if (!cards.get(id).queued) return
      cards.act(id, 'stop')
      history.note(id, 'unqueued')
    })
  }

  /** Takes the card over if nobody is working on it any more. A passive host does so only for a card that it is asked about. */
  async recover(id: string): Promise<void> {
    const { claims, owner } = this.board
    const claim = claims.find(id)
    if (!claim || !this.isAbandoned(claim) || !claims.take(id, owner.id, { from: claim.owner })) return
    await this.track(id, () => this.settle(id, claim.job, INTERRUPTED))
  }

  async shutDown(): Promise<void> {
    this.isStopping = true
    clearInterval(this.timer)
    for (const { controller } of this.live.values()) controller.abort(INTERRUPTED)
    await Promise.all([...this.live.values()].map(({ ended }) => ended))
    await this.board.sessions.closeAll()
  }

  /** Its host died, or this one could not store the end of its work. */
  private isAbandoned({ id, owner }: Claim): boolean {
    return owner === this.board.owner.id ? !this.live.has(id) : !this.board.owner.isAlive(owner)
  }

  /** Brings a card whose work was cut off to a final state. Nothing is run again: that is for a person to ask. */
  private async settle(id: string, jobId: string | null, failure: TaskFailure): Promise<void> {
    const { board } = this
    const card = board.cards.get(id)
    if (card.status === 'completed' && card.branch?.merged) return clearAway(board, card)
    if (!isWorking(card)) return
    for (const mark of [jobId, card.sessionId]) if (mark) await endLeftovers(mark)
    await salvage(board, id)
    endRound(board, id, board.history.rounds(id, { offset: 0, limit: 1 }).items[0]!, failure)
  }

  /** Runs work on a card that this host has claimed, then frees the card. One that is still running stays claimed, to be recovered. */
  private track<Result>(id: string, work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    const { cards, claims } = this.board
    const controller = new AbortController()
    const result = Promise.resolve(controller.signal)
      .then(work)
      .finally(() => {
        this.live.delete(id)
        const card = cards.find(id)
        if (!card || !isWorking(card)) claims.release(id)
        this.advance()
      })
    this.live.set(id, { controller, ended: result.catch(() => {}) })
    return result
  }

  private tick(): void {
    try {
      for (const claim of this.board.claims.all()) {
        if (claim.stop) this.live.get(claim.id)?.controller.abort(STOPPED)
        if (!this.board.passive) this.recover(claim.id).catch(report)
      }
      this.advance()
    } catch (error) {
      report(error)
    }
  }
}

const busy = (isRunning: boolean) =>
  new WorksError('conflict', isRunning ? REFUSALS.running : 'The card is being merged or deleted.')
