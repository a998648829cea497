/** Sessions, their share links, and the DSH sessions behind them. */
import { newSessionId, type Store } from '@dsh-works/kit/host'
import { notFound } from '../../domain/errors.ts'
import { newId, type Status } from '../../domain/wire.ts'

export interface SessionRecord {
  series: string
  seq: number
  id: string
  client: string
  harnessId: string
  dshId: string
  title: string
  /** That of its last task. */
  status: Status
  createdAt: number
  updatedAt: number
  shareId: string | null
}

const SELECT = `SELECT (SELECT name FROM series) AS series, seq, id, client, harness_id AS harnessId,
  dsh_id AS dshId, title, status, created_at AS createdAt, updated_at AS updatedAt, share_id AS shareId FROM sessions`

export class Sessions {
  private readonly store: Store

  constructor(store: Store) {
    this.store = store
  }

  create(client: string, harnessId: string, title: string): SessionRecord {
    const id = newId('hsess')
    const sql = `INSERT INTO sessions (id, client, harness_id, dsh_id, title, status, created_at, updated_at)
      VALUES (?1, ?2, ?3, ?4, ?5, 'in_progress', ?6, ?6)`
    this.store.run(sql, id, client, harnessId, newSessionId('unattended'), title, Date.now())
    return this.get(id, client)
  }

  get(id: string, client: string): SessionRecord {
    return this.one('id = ? AND client = ?', id, client)
  }

  shared(shareId: string): SessionRecord {
    return this.one('share_id = ?', shareId)
  }

  /** Whoever's it is, and though it is being deleted. */
  any(id: string): SessionRecord | undefined {
    return this.store.get(`${SELECT} WHERE id = ?`, id)
  }

  /** Newest first, by creation, so that work in a session never moves it between pages. */
  page(client: string, { harness, cursor, limit }: { harness?: string; cursor?: number; limit: number }) {
    const sql = `${SELECT} WHERE client = ?1 AND seq < ?2 AND NOT is_deleted AND (?3 IS NULL OR harness_id = ?3)
      ORDER BY seq DESC LIMIT ?4`
    const rows = this.store.all<SessionRecord>(
      sql,
      client,
      cursor || Number.MAX_SAFE_INTEGER,
      harness || null,
      limit + 1,
    )
    return { sessions: rows.slice(0, limit), next: rows.length > limit ? rows[limit - 1]!.seq : undefined }
  }

  setShare(id: string, shareId: string | null): void {
    this.store.durably(() => this.store.run('UPDATE sessions SET share_id = ? WHERE id = ?', shareId, id))
  }

  addAgent(sessionId: string, agentId: string, logFolder: string | undefined): void {
    this.store.run('REPLACE INTO agents VALUES (?, ?, ?)', agentId, sessionId, logFolder ?? null)
  }

  agents(sessionId: string): { id: string; logFolder: string | null }[] {
    return this.store.all('SELECT id, log_folder AS logFolder FROM agents WHERE session_id = ?', sessionId)
  }

  /** It is unreadable from here on. Its row stays until `erase`, so that a crash cannot strand its files. */
  markDeleted(id: string): void {
    this.store.durably(() => this.store.run('UPDATE sessions SET is_deleted = 1 WHERE id = ?', id))
    this.store.touch('tasks')
  }

  markedDeleted(): SessionRecord[] {
    return this.store.all(`${SELECT} WHERE is_deleted`)
  }

  erase(id: string): void {
    this.store.run('DELETE FROM sessions WHERE id = ?', id)
  }

  private one(condition: string, ...values: string[]): SessionRecord {
    const session = this.store.get<SessionRecord>(`${SELECT} WHERE ${condition} AND NOT is_deleted`, ...values)
    if (!session) throw notFound('session')
    return session
  }
}
