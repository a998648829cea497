/** What a person does to a card. Each asks the transition rules first, and says why when they refuse. */
import { messageOf, type TaskCard, type TaskMessage, type TaskStatus, WorksError } from '@dsh-works/core'
import { createRedactor } from '@dsh-works/kit/host'
import type { LineComment } from '../api.ts'
import { conflictMessage, feedbackMessage } from '../domain/prompts.ts'
import { type Action, meaningOfDrop, REFUSALS } from '../domain/transitions.ts'
import type { Board } from './board.ts'
import { usableFlow } from './flows.ts'
import { existingFolder } from './git/repository.ts'
import { approve, deleteCard } from './review.ts'
import type { Runner } from './runner.ts'
import { targetOf } from './sessions.ts'

export class Actions {
  private readonly board: Board
  private readonly runner: Runner

  constructor(board: Board, runner: Runner) {
    this.board = board
    this.runner = runner
  }

  start(id: string, isFirst = false): Promise<TaskCard> {
    return this.request(id, 'start', { isFirst })
  }

  followUp(id: string, text: string): Promise<TaskCard> {
    return this.request(id, 'follow-up', { message: { kind: 'follow-up', text } })
  }

  reject(id: string, feedback: string, comments: LineComment[]): Promise<TaskCard> {
    const card = this.board.cards.get(id)
    if (card.kind === 'agent' && !feedback && comments.length === 0) {
      throw new WorksError('invalid', 'Say what should change: give feedback, or comment on a line.')
    }
    const text = card.kind === 'agent' ? feedbackMessage(card, feedback, comments) : feedback
    return this.request(id, 'reject', { message: { kind: 'feedback', text } })
  }

  resolve(id: string): Promise<TaskCard> {
    const { branch, status } = this.board.cards.get(id)
    if (!branch?.conflicts || status === 'running')
      throw new WorksError('conflict', 'The card has no conflict to resolve.')
    return this.request(id, 'follow-up', { message: { kind: 'conflict', text: conflictMessage(branch.base) } })
  }

  approve(id: string, choice: { merge: boolean; head?: string }): Promise<TaskCard> {
    return this.runner.hold(id, () => approve(this.board, id, choice))
  }

  async stop(id: string): Promise<TaskCard> {
    const { cards } = this.board
    cards.moveFor(cards.get(id), 'stop')
    await this.runner.stop(id)
    return cards.get(id)
  }

  async move(id: string, to: TaskStatus): Promise<TaskCard> {
    const { cards, history } = this.board
    const card = cards.get(id)
    cards.moveFor(card, { to })
    const meaning = card.kind === 'agent' && meaningOfDrop(card, to)
    if (meaning === 'start' || meaning === 'stop') return this[meaning](id)
    // Approved, it could never be merged, and would hold up the cards after it for good.
    if (meaning === 'submit' && card.branch?.ready === false) throw new WorksError('conflict', REFUSALS.nothingToReview)
    if (meaning === 'approve') return this.approve(id, { merge: true })
    return this.change(id, () => {
      cards.act(id, { to })
      history.note(id, 'moved', to)
    })
  }

  async archive(id: string): Promise<TaskCard> {
    const { cards, history, sessions } = this.board
    await this.runner.stop(id)
    const card = this.change(id, () => {
      cards.act(id, 'archive')
      history.note(id, 'archived')
    })
    await sessions.end(card)
    return card
  }

  restore(id: string): TaskCard {
    return this.change(id, () => {
      this.board.cards.act(id, 'restore')
      this.board.history.note(id, 'restored')
    })
  }

  tick(id: string, criterion: string, isMet: boolean): TaskCard {
    return this.board.store.durably(() =>
      this.board.cards.update(id, ({ criteria, met }) => {
        if (!criteria.includes(criterion)) throw new WorksError('invalid', 'The card has no such criterion.')
        return { met: criteria.filter(each => (each === criterion ? isMet : met.includes(each))) }
      }),
    )
  }

  async delete(id: string, discard: boolean): Promise<void> {
    await this.runner.stop(id)
    await this.runner.hold(id, () => deleteCard(this.board, id, discard))
  }

  private change(id: string, write: () => void): TaskCard {
    this.board.store.durably(() => {
      this.runner.assertFree(id)
      write()
    })
    this.runner.advance(id)
    return this.board.cards.get(id)
  }

  /** Why the card could not run if its turn came now. */
  private async obstacleTo(card: TaskCard): Promise<string | undefined> {
    try {
      if (!card.cwd) return 'The card has no working directory. Edit it to choose one.'
      await existingFolder(card.branch?.repository ?? card.cwd)
      await targetOf(this.board.ctx, card)
      if (card.flow) await usableFlow(this.board.ctx, card)
      return undefined
    } catch (error) {
      return messageOf(error)
    }
  }

  /** Asks for a round. The message is stored even when the card then cannot start, and goes out with the retry. */
  private async request(
    id: string,
    action: Action,
    options: { message?: TaskMessage; isFirst?: boolean },
  ): Promise<TaskCard> {
    const { ctx, store, cards, history } = this.board
    await this.runner.recover(id)
    const message = options.message && (await createRedactor(ctx)).withoutKeys(options.message)
    const seen = cards.get(id)
    if (seen.kind === 'manual') {
      return this.change(id, () => {
        const { status } = cards.act(id, action)
        if (message?.text) history.note(id, message.kind, message.text)
        history.note(id, 'moved', status)
      })
    }

    const obstacle = await this.obstacleTo(seen)
    return this.change(id, () => {
      const before = cards.get(id)
      const card = cards.act(id, action, ({ messages }) => ({ messages: message ? [...messages, message] : messages }))
      const deleted = cards.blockers(card).find(({ state }) => state === 'deleted')
      if (deleted) {
        throw new WorksError(
          'conflict',
          `Its prerequisite #${deleted.id} was deleted. Edit the card to go on without it.`,
        )
      }
      if (message) history.note(id, message.kind, message.kind === 'conflict' ? undefined : message.text)
      if (!card.queued) return
      if (obstacle) {
        cards.act(id, 'fail', () => ({ failure: { code: 'start', message: obstacle } }))
        return history.note(id, 'failed', obstacle)
      }
      if (!before.queued) history.note(id, 'queued')
      if (options.isFirst) cards.place(id, 'front')
      store.touch('board')
    })
  }
}
