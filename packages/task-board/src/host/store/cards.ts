/** Cards, one row each. Every write goes through here, and tells the views that it changes. */
import { foldText, TaskCard, WorksError } from '@dsh-works/core'
import type { Store } from '@dsh-works/kit/host'
import type * as z from 'zod'
import { CardFace, type Prerequisite } from '../../api.ts'
import { stateAsPrerequisite } from '../../domain/dependencies.ts'
import { oneLine } from '../../domain/text.ts'
import { type Action, needsPerson, REFUSALS, transition } from '../../domain/transitions.ts'

export const cardOf = ({ body }: { body: string }) => JSON.parse(body) as TaskCard

const DERIVED = ['kind', 'status', 'queued', 'archived', 'attention', 'done', 'cwd', 'face', 'search', 'body']
const FAILURE_ON_FACE_LENGTH = 300

/** Stored apart from the body, so that a column never reads the long texts. */
const StoredFace = CardFace.omit({ blockers: true }).extend({ dependsOn: TaskCard.shape.dependsOn })
export type StoredFace = z.infer<typeof StoredFace>

function derivedOf(card: TaskCard) {
  const flags = [card.queued, card.archived, needsPerson(card), stateAsPrerequisite(card) === 'done'].map(Number)
  const search = foldText([card.title, card.prompt, ...card.criteria].join('\n'))
  const failure = card.failure && { ...card.failure, message: oneLine(card.failure.message, FAILURE_ON_FACE_LENGTH) }
  const face = JSON.stringify(StoredFace.parse({ ...card, failure }))
  return [card.kind, card.status, ...flags, card.cwd ?? null, face, search, JSON.stringify(card)]
}

export class CardStore {
  private readonly store: Store
  private clock = 0

  constructor(store: Store) {
    this.store = store
  }

  find(id: string): TaskCard | undefined {
    const row = this.store.get<{ body: string }>('SELECT body FROM cards WHERE id = ?', Number(id))
    return row && cardOf(row)
  }

  get(id: string): TaskCard {
    const card = this.find(id)
    if (!card) throw new WorksError('not-found', `There is no card #${id}.`)
    return card
  }

  idOfUid(uid: string): string | undefined {
    return this.store.get<{ id: number }>('SELECT id FROM cards WHERE uid = ?', uid)?.id.toString()
  }

  /** The highest number ever given, to a deleted card too. */
  lastNumber(): number {
    return this.store.get<{ seq: number }>("SELECT seq FROM sqlite_sequence WHERE name = 'cards'")?.seq ?? 0
  }

  reserveUpTo(number: number): void {
    this.store.run("UPDATE sqlite_sequence SET seq = max(seq, CAST(? AS INTEGER)) WHERE name = 'cards'", number)
  }

  /** Call it inside the transaction that chose the card's number. */
  add(card: TaskCard): TaskCard {
    this.store.run(
      `INSERT INTO cards (id, uid, rank, ${DERIVED.join()}) VALUES (?, ?, ?${', ?'.repeat(DERIVED.length)})`,
      Number(card.id),
      card.uid,
      -this.tick(),
      ...derivedOf(card),
    )
    this.link(card)
    this.store.touch('board', `column:${card.status}`)
    return card
  }

  /** Lays what `change` gives over the card as it is stored now. */
  update(id: string, change: (card: TaskCard) => Partial<TaskCard>): TaskCard {
    return this.store.transaction(() => {
      const before = this.get(id)
      const card = { ...before, ...change(before), updatedAt: new Date().toISOString() }
      this.store.run(`UPDATE cards SET ${DERIVED.join(' = ?, ')} = ? WHERE id = ?`, ...derivedOf(card), Number(id))
      if (card.revision !== before.revision) this.link(card)

      const topics = new Set([`card:${id}`, `column:${before.status}`, `column:${card.status}`])
      const hasMoved = card.status !== before.status || card.queued !== before.queued
      if (hasMoved) this.place(id, card.queued && card.rounds === 0 ? 'back' : 'front')
      if (hasMoved || card.archived !== before.archived || needsPerson(card) !== needsPerson(before))
        topics.add('board')
      if (card.cwd !== before.cwd) topics.add('board')
      if (stateAsPrerequisite(card) !== stateAsPrerequisite(before) || card.title !== before.title) {
        for (const dependent of this.dependents(id))
          topics.add(`card:${dependent.id}`).add(`column:${dependent.status}`)
      }
      this.store.touch(...topics)
      return card
    })
  }

  /** What `action` would change. A refusal is thrown, with its reason. */
  moveFor(card: TaskCard, action: Action) {
    const move = transition({ ...card, isBlocked: this.blockers(card).length > 0 }, action)
    if (typeof move === 'string') throw new WorksError('conflict', REFUSALS[move])
    return move
  }

  /** The only way that a card's standing changes. A failure and live progress belong to the column that it leaves. */
  act(id: string, action: Action, change?: (card: TaskCard) => Partial<TaskCard>): TaskCard {
    return this.update(id, card => {
      const move = this.moveFor(card, action)
      return { ...move, ...(move.status && { failure: undefined, progress: undefined }), ...change?.(card) }
    })
  }

  /** A card at the front of its column has a negative rank. In the queue, that also lets it pass a full review column. */
  place(id: string, end: 'front' | 'back'): void {
    this.store.run('UPDATE cards SET rank = ? WHERE id = ?', end === 'front' ? -this.tick() : this.tick(), Number(id))
  }

  delete({ id, status }: TaskCard): void {
    this.store.run('DELETE FROM cards WHERE id = ?', Number(id))
    this.store.touch('board', `card:${id}`, `column:${status}`)
  }

  prerequisites({ dependsOn }: Pick<TaskCard, 'dependsOn'>): Prerequisite[] {
    return dependsOn.map(id => {
      const card = this.find(id)
      return { id, title: card?.title ?? '', state: card ? stateAsPrerequisite(card) : 'deleted' }
    })
  }

  blockers(card: Pick<TaskCard, 'dependsOn'>): Prerequisite[] {
    return this.prerequisites(card).filter(({ state }) => state !== 'done')
  }

  dependents(id: string): TaskCard[] {
    const sql = 'SELECT body FROM prerequisites JOIN cards ON id = card WHERE needs = ?'
    return this.store.all<{ body: string }>(sql, Number(id)).map(cardOf)
  }

  private link({ id, dependsOn, images }: TaskCard): void {
    const { store } = this
    store.run('DELETE FROM prerequisites WHERE card = ?', Number(id))
    store.run('DELETE FROM image_uses WHERE card = ?', Number(id))
    for (const needs of dependsOn) store.run('REPLACE INTO prerequisites VALUES (?, ?)', Number(id), Number(needs))
    for (const image of images) store.run('REPLACE INTO image_uses VALUES (?, ?)', Number(id), image.id)
  }

  /** The time in microseconds, never the same twice. */
  private tick(): number {
    return (this.clock = Math.max(this.clock + 1, Date.now() * 1_000))
  }
}
