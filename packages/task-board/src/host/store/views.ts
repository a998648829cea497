/** Questions about many cards. An unfiltered page reads only the rows that it gives. */
import { foldText, TASK_STATUSES, type TaskCard, type TaskStatus } from '@dsh-works/core'
import type { Store } from '@dsh-works/kit/host'
import type { CardFilter } from '../../api.ts'
import { cardOf, type StoredFace } from './cards.ts'

const ONLY: Record<CardFilter['only'], string> = {
  all: 'archived = 0',
  attention: 'archived = 0 AND attention',
  agent: "archived = 0 AND kind = 'agent'",
  manual: "archived = 0 AND kind = 'manual'",
  archived: 'archived = 1',
}

const COLUMN_ORDER = 'queued DESC, rank'

const IS_QUEUED = "archived = 0 AND status = 'initialized' AND queued = 1"

type Query = CardFilter & { status?: TaskStatus; offset: number; limit: number }

export class CardViews {
  private readonly store: Store

  constructor(store: Store) {
    this.store = store
  }

  column(query: Query) {
    return this.page<StoredFace>(query, 'face', COLUMN_ORDER)
  }

  /** Whole cards, oldest first. */
  list(query: Query) {
    return this.page<TaskCard>(query, 'body', 'id')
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
       ORDER BY ${COLUMN_ORDER} LIMIT 1`,
      among ? JSON.stringify(Array.from(among, Number)) : null,
    )
    return row && { id: String(row.id), isFront: row.rank < 0 }
  }

  folders(): string[] {
    // Leaps through the index from one folder to the next, where DISTINCT would read every card's entry.
    const sql = `WITH RECURSIVE leap (folder) AS (
        SELECT min(cwd) FROM cards
        UNION ALL SELECT (SELECT min(cwd) FROM cards WHERE cwd > folder) FROM leap WHERE folder IS NOT NULL
      ) SELECT folder AS cwd FROM leap WHERE folder IS NOT NULL`
    return this.store.all<{ cwd: string }>(sql).map(row => row.cwd)
  }

  private page<Item>({ only, status, cwd, search, offset, limit }: Query, part: 'face' | 'body', order: string) {
    const conditions = [ONLY[only]]
    const values: string[] = []
    const narrow = (sql: string, ...given: string[]) => {
      conditions.push(sql)
      values.push(...given)
    }
    if (status) narrow('status = ?', status)
    if (cwd) narrow('cwd = ?', cwd)
    for (const word of foldText(search).match(/\S+/g) ?? [])
      narrow('(instr(search, ?) OR +id = CAST(? AS INTEGER))', word, /^#?(\d+)$/.exec(word)?.[1] ?? '0')
    const where = conditions.join(' AND ')
    // The inner query sorts numbers, not texts.
    const ids = `SELECT id FROM cards WHERE ${where} ORDER BY ${order} LIMIT ? OFFSET ?`
    const sql = `SELECT ${part} AS json FROM cards WHERE id IN (${ids}) ORDER BY ${order}`
    const items = this.store
      .all<{ json: string }>(sql, ...values, limit, offset)
      .map(row => JSON.parse(row.json) as Item)
    const isWhole = offset === 0 && items.length < limit
    return { total: isWhole ? items.length : this.count(where, ...values), items }
  }

  private count(where: string, ...values: string[]): number {
    return this.store.get<{ total: number }>(`SELECT count(*) AS total FROM cards WHERE ${where}`, ...values)!.total
  }
}
