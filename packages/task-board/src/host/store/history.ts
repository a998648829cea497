/** What happened to a card: its rounds and its log. */
import { addUsage, type TaskCard, type TaskRound, type Usage } from '@dsh-works/core'
import type { Store } from '@dsh-works/kit/host'
import type { LogEntry } from '../../api.ts'

interface Range {
  offset: number
  limit: number
}

export const EVERYTHING: Range = { offset: 0, limit: -1 }

export class HistoryStore {
  private readonly store: Store

  constructor(store: Store) {
    this.store = store
  }

  note(id: string, event: LogEntry['event'], detail?: string, at = new Date().toISOString()): void {
    this.store.run('INSERT INTO log (card, body) VALUES (?, ?)', Number(id), JSON.stringify({ at, event, detail }))
    this.store.touch(`card:${id}`)
  }

  /** Gives the card's totals, which always derive from the stored rounds. */
  saveRound(id: string, round: TaskRound): Pick<TaskCard, 'rounds' | 'usage' | 'durationMs'> {
    const values = [round.number, round.durationMs, round.usage ? JSON.stringify(round.usage) : null]
    this.store.run('REPLACE INTO rounds VALUES (?, ?, ?, ?, ?)', Number(id), ...values, JSON.stringify(round))
    const sql = 'SELECT duration, usage FROM rounds WHERE card = ?'
    const rows = this.store.all<{ duration: number; usage: string | null }>(sql, Number(id))
    const usages = rows.flatMap(({ usage }) => (usage ? [JSON.parse(usage) as Usage] : []))
    return {
      rounds: rows.length,
      usage: usages.length > 0 ? usages.reduce(addUsage) : undefined,
      durationMs: rows.reduce((sum, { duration }) => sum + duration, 0),
    }
  }

  rounds(id: string, range: Range) {
    return this.newestFirst<TaskRound>('rounds', 'number', id, range)
  }

  log(id: string, range: Range) {
    return this.newestFirst<LogEntry>('log', 'seq', id, range)
  }

  private newestFirst<Item>(table: string, order: string, id: string, { offset, limit }: Range) {
    const from = `FROM ${table} WHERE card = ?`
    const sql = `SELECT body ${from} ORDER BY ${order} DESC LIMIT ? OFFSET ?`
    return {
      total: this.store.get<{ total: number }>(`SELECT count(*) AS total ${from}`, Number(id))!.total,
      items: this.store.all<{ body: string }>(sql, Number(id), limit, offset).map(row => JSON.parse(row.body) as Item),
    }
  }
}
