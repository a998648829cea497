/** Responses with their input and output, and the idempotency keys that lead to them. */
import type { Store } from '@dsh-works/kit/host'
import type { TaskRow } from '../../api.ts'
import { notFound } from '../../domain/errors.ts'
import { IDEMPOTENCY_MS } from '../../domain/limits.ts'
import type { OutputItem, ResponseHead, TaskResponse } from '../../domain/wire.ts'

export interface Running {
  id: string
  sessionId: string
  owner: string
  isCancelled: number
}

const RUNNING =
  'SELECT id, session_id AS sessionId, owner, is_cancelled AS isCancelled FROM responses WHERE owner IS NOT NULL'
const READABLE = 'responses r JOIN sessions s ON s.id = r.session_id WHERE r.erase_at IS NULL AND NOT s.is_deleted'

export class Responses {
  private readonly store: Store

  constructor(store: Store) {
    this.store = store
  }

  add(head: ResponseHead, owner: string, input: { title: string; prompt: string; items: object[] }): void {
    const sql = 'INSERT INTO responses (id, session_id, owner, title, head) VALUES (?, ?, ?, ?, ?)'
    this.store.run(sql, head.id, head.metadata.session_id, owner, input.title, JSON.stringify(head))
    this.store.run('INSERT INTO inputs VALUES (?, ?, ?)', head.id, input.prompt, JSON.stringify(input.items))
    this.announce(head)
  }

  /** Refuses a response that `client` may not know of. */
  sessionOf(id: string, client: string, param?: string): string {
    const row = this.store.get<{ id: string }>(`SELECT s.id FROM ${READABLE} AND r.id = ? AND s.client = ?`, id, client)
    if (!row) throw notFound('response', param)
    return row.id
  }

  read(id: string): TaskResponse {
    const row = this.store.get<{ head: string }>('SELECT head FROM responses WHERE id = ?', id)
    if (!row) throw notFound('response')
    const items = this.store.all<{ item: string }>(
      'SELECT item FROM outputs WHERE response_id = ? ORDER BY position',
      id,
    )
    return { ...JSON.parse(row.head), output: items.map(({ item }) => JSON.parse(item)) }
  }

  inputItems(id: string): object[] {
    return JSON.parse(this.store.get<{ items: string }>('SELECT items FROM inputs WHERE response_id = ?', id)!.items)
  }

  turns(sessionId: string): { id: string; prompt: string }[] {
    const prompt = '(SELECT prompt FROM inputs WHERE response_id = r.id) AS prompt'
    return this.store.all(`SELECT r.id, ${prompt} FROM ${READABLE} AND s.id = ? ORDER BY r.seq`, sessionId)
  }

  /** Writes `items` from position `from` on. */
  checkpoint(head: ResponseHead, items: readonly OutputItem[], from: number): void {
    this.store.transaction(() => {
      for (let at = from; at < items.length; at++) {
        this.store.run('REPLACE INTO outputs VALUES (?, ?, ?)', head.id, at, JSON.stringify(items[at]))
      }
      this.store.run('UPDATE responses SET head = ? WHERE id = ?', JSON.stringify(head), head.id)
    })
  }

  finish(head: ResponseHead, items: readonly OutputItem[], from: number): void {
    this.store.transaction(() => {
      this.checkpoint(head, items, from)
      this.store.run('UPDATE responses SET owner = NULL WHERE id = ?', head.id)
      this.announce(head)
      if (head.store) return this.sweep()
      // A retry with the same key must still get its result.
      const key = this.store.get<{ at: number }>(
        'SELECT expires_at AS at FROM idempotency WHERE response_id = ?',
        head.id,
      )
      this.delete(head.id, key?.at)
    })
  }

  /** A task that still runs goes on, and is erased when it has ended. */
  delete(id: string, eraseAt = 0): void {
    this.store.run('UPDATE responses SET erase_at = min(coalesce(erase_at, ?1), ?1) WHERE id = ?2', eraseAt, id)
    this.sweep()
    this.store.touch('tasks')
  }

  running(): Running[] {
    return this.store.all(RUNNING)
  }

  runningIn(sessionId: string): Running | undefined {
    return this.store.get(`${RUNNING} AND session_id = ?`, sessionId)
  }

  stillRunning(id: string): Running | undefined {
    return this.store.get(`${RUNNING} AND id = ?`, id)
  }

  /** False when another host was quicker. */
  takeOver({ id, owner }: Running, heir: string): boolean {
    return this.store.run('UPDATE responses SET owner = ? WHERE id = ? AND owner = ?', heir, id, owner) > 0
  }

  askToCancel(id: string): void {
    this.store.run('UPDATE responses SET is_cancelled = 1 WHERE id = ? AND owner IS NOT NULL', id)
  }

  idByKey(client: string, key: string): string | undefined {
    return this.store.get<{ id: string }>(
      'SELECT response_id AS id FROM idempotency WHERE client = ? AND key = ?',
      client,
      key,
    )?.id
  }

  rememberKey(client: string, key: string, id: string, longestRunMs: number): void {
    this.store.run(
      'INSERT INTO idempotency VALUES (?, ?, ?, ?)',
      client,
      key,
      id,
      Date.now() + longestRunMs + IDEMPOTENCY_MS,
    )
  }

  recent(offset: number, limit: number): { total: number; items: TaskRow[] } {
    const sql = `SELECT r.head, r.title, s.client, s.dsh_id AS sessionId FROM ${READABLE} ORDER BY r.seq DESC LIMIT ? OFFSET ?`
    const rows = this.store.all<Pick<TaskRow, 'title' | 'client' | 'sessionId'> & { head: string }>(sql, limit, offset)
    const items = rows.map(({ head, ...row }) => {
      const { id, status, model, created_at, usage, error } = JSON.parse(head) as ResponseHead
      return {
        ...row,
        id,
        status,
        model,
        createdAt: created_at * 1000,
        totalTokens: usage?.total_tokens,
        problem: error?.message,
      }
    })
    return { total: this.store.get<{ n: number }>(`SELECT count(*) AS n FROM ${READABLE}`)!.n, items }
  }

  private sweep(): void {
    this.store.run('DELETE FROM responses WHERE erase_at <= ? AND owner IS NULL', Date.now())
    this.store.run('DELETE FROM idempotency WHERE expires_at <= ?', Date.now())
  }

  private announce({ status, metadata }: ResponseHead): void {
    this.store.run(
      'UPDATE sessions SET status = ?, updated_at = ? WHERE id = ?',
      status,
      Date.now(),
      metadata.session_id,
    )
    this.store.touch('tasks')
  }
}
