/** Questions about many cards. An unfiltered page reads only the rows that it gives. */
import { TASK_STATUSES, type TaskCard, type TaskStatus } from '@dsh-works/core'
import type { Store } from '@dsh-works/kit/host'
import type { CardFilter } from '../../api.ts'
import { foldText } from '../../domain/text.ts'
import { cardOf } from './cards.ts'

const ONLY: Record<CardFilter['only'], string> = {
  all: 'archived = 0',
  attention: 'archived = 0 AND attention',
  agent: "archived = 0 AND kind = 'agent'",
  manual: "archived = 0 AND kind = 'manual'",
  archived: 'archived = 1',
}

const ORDERS = { column: 'queued DESC, rank', age: 'id' }

const HAS_EVERY_WORD = `NOT EXISTS (SELECT 1 FROM json_each(?) AS word
  WHERE NOT instr(search, word.value) AND ltrim(word.value, '#') != CAST(cards.id AS TEXT))`

const IS_QUEUED = "archived = 0 AND status = 'initialized' AND queued = 1"

type Query = CardFilter & { status?: TaskStatus; offset: number; limit: number }

export class CardViews {
  private readonly store: Store

  constructor(store: Store) {
    this.store = store
  }

  page({ only, status, cwd, search, offset, limit }: Query, order: keyof typeof ORDERS) {
    const words = foldText(search).split(/\s+/).filter(Boolean)
    const conditions = Object.entries({
      'status = ?': status,
      'cwd = ?': cwd,
      [HAS_EVERY_WORD]: words.length > 0 ? JSON.stringify(words) : undefined,
    }).filter(([, value]) => value !== undefined)
    const where = [ONLY[only], ...conditions.map(([sql]) => sql)].join(' AND ')
    const values = conditions.map(([, value]) => value!)
    // The inner query sorts numbers, not bodies.
    const ids = `SELECT id FROM cards WHERE ${where} ORDER BY ${ORDERS[order]} LIMIT ? OFFSET ?`
    const sql = `SELECT body FROM cards WHERE id IN (${ids}) ORDER BY ${ORDERS[order]}`
    const items = this.store.all<{ body: string }>(sql, ...values, limit, offset).map(cardOf)
    const isWhole = offset === 0 && items.length < limit
    return { total: isWhole ? items.length : this.count(where, ...values), items }
  }

  /** All cards after this number, archived ones too. */
  after(id: number, limit: number): TaskCard[] {
    return this.store
      .all<{ body: string }>('SELECT body FROM cards WHERE id > ? ORDER BY id LIMIT ?', id, limit)
      .map(cardOf)
  }

  totals() {
    const counts = TASK_STATUSES.map(status => [status, this.count('archived = 0 AND status = ?', status)])
    return {
      counts: Object.fromEntries(counts) as Record<TaskStatus, number>,
      archived: this.count(ONLY.archived),
      queued: this.count(IS_QUEUED),
      attention: this.count('attention'),
    }
  }

  /** A card in review that a person moved there by hand holds no agent up. */
  agentCardsInReview(): number {
    return this.count(`${ONLY.agent} AND status = 'review'`)
  }

  /** The first queued card whose prerequisites are all done, from `among` if that is given. */
  nextInQueue(among: Iterable<string> | undefined): { id: string; isFront: boolean } | undefined {
    const row = this.store.get<{ id: number; rank: number }>(
      `SELECT id, rank FROM cards WHERE ${IS_QUEUED} AND owner IS NULL
         AND (?1 IS NULL OR id IN (SELECT value FROM json_each(?1)))
         AND NOT EXISTS (SELECT 1 FROM prerequisites LEFT JOIN cards AS needed ON needed.id = needs
                         WHERE card = cards.id AND needed.done IS NOT 1)
       ORDER BY ${ORDERS.column} LIMIT 1`,
      among ? JSON.stringify(Array.from(among, Number)) : null,
    )
    return row && { id: String(row.id), isFront: row.rank < 0 }
  }

  folders(): string[] {
    const sql = 'SELECT DISTINCT cwd FROM cards WHERE cwd IS NOT NULL ORDER BY cwd'
    return this.store.all<{ cwd: string }>(sql).map(row => row.cwd)
  }

  private count(where: string, ...values: string[]): number {
    return this.store.get<{ total: number }>(`SELECT count(*) AS total FROM cards WHERE ${where}`, ...values)!.total
  }
}
