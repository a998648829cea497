/** A plugin's SQLite file, and the feed of what changed in it. Several hosts may have it open at once. */
import { EventEmitter, once } from 'node:events'
import { DatabaseSync, type SQLInputValue, type StatementSync } from 'node:sqlite'
import { messageOf, WorksError } from '@dsh-works/core'

const BUSY_TIMEOUT_MS = 10_000
const WATCH_HOLD_MS = 25_000
/** How soon a watcher sees what another host wrote. */
const WATCH_POLL_MS = 1_000

export class Store {
  private readonly db: DatabaseSync
  private readonly statements = new Map<string, StatementSync>()
  private readonly changes = new EventEmitter().setMaxListeners(0)

  /** `migrations[n]` takes the file from version n to n + 1. A released one is never edited. */
  constructor(path: string, migrations: readonly string[]) {
    let db: DatabaseSync | undefined
    try {
      this.db = db = new DatabaseSync(path, { timeout: BUSY_TIMEOUT_MS })
      this.migrate(migrations)
    } catch (error) {
      db?.close()
      throw new WorksError('unavailable', `${path} cannot be opened, and was left as it is: ${messageOf(error)}`)
    }
  }

  get<Row>(sql: string, ...values: SQLInputValue[]): Row | undefined {
    return this.statement(sql).get(...values) as Row | undefined
  }

  all<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.statement(sql).all(...values) as Row[]
  }

  /** Gives the number of rows changed. */
  run(sql: string, ...values: SQLInputValue[]): number {
    return Number(this.statement(sql).run(...values).changes)
  }

  /** Survives a crash of the process. Inside another transaction, it is part of that one. */
  transaction<Result>(work: () => Result): Result {
    if (this.db.isTransaction) return work()
    this.db.exec('BEGIN IMMEDIATE')
    try {
      const result = work()
      this.db.exec('COMMIT')
      return result
    } finally {
      if (this.db.isTransaction) this.db.exec('ROLLBACK')
    }
  }

  /** A transaction that also survives a power cut: for what a person typed or decided. */
  durably<Result>(work: () => Result): Result {
    this.db.exec('PRAGMA synchronous = FULL')
    try {
      return this.transaction(work)
    } finally {
      this.db.exec('PRAGMA synchronous = NORMAL')
    }
  }

  /** Tells watchers. They wake on a later tick, so never before the surrounding transaction has ended. */
  touch(...topics: string[]): void {
    for (const topic of topics) {
      this.run('REPLACE INTO changes VALUES ((SELECT coalesce(max(seq), 0) + 1 FROM changes), ?)', topic)
    }
    this.changes.emit('touch')
  }

  /** The topics touched since `cursor`. It waits for one, but not for so long that a proxy would drop the request. */
  async watch(cursor: number | undefined, signal: AbortSignal): Promise<{ cursor: number; changed: string[] }> {
    const deadline = Date.now() + WATCH_HOLD_MS
    for (;;) {
      const latest = this.get<{ seq: number }>('SELECT coalesce(max(seq), 0) AS seq FROM changes')!.seq
      if (cursor === undefined) return { cursor: latest, changed: [] }
      if (latest !== cursor || signal.aborted || Date.now() >= deadline) {
        // A cursor from the future belongs to a store that has since been replaced.
        const rows = this.all<{ topic: string }>(
          'SELECT topic FROM changes WHERE seq > ?',
          latest < cursor ? 0 : cursor,
        )
        return { cursor: latest, changed: rows.map(row => row.topic) }
      }
      await once(this.changes, 'touch', { signal: AbortSignal.timeout(WATCH_POLL_MS) }).catch(() => {})
      if (!this.db.isOpen) return { cursor, changed: [] }
    }
  }

  close(): void {
    this.db.close()
    this.changes.emit('touch')
  }

  private statement(sql: string): StatementSync {
    let statement = this.statements.get(sql)
    if (!statement) this.statements.set(sql, (statement = this.db.prepare(sql)))
    return statement
  }

  private migrate(migrations: readonly string[]): void {
    const version = () => this.get<{ user_version: number }>('PRAGMA user_version')!.user_version
    if (version() > migrations.length) throw new Error('a newer release wrote it. Update the plugin.')
    this.db.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON')
    if (version() === migrations.length) return
    this.durably(() => {
      this.db.exec('CREATE TABLE IF NOT EXISTS changes (seq INTEGER PRIMARY KEY, topic TEXT NOT NULL UNIQUE) STRICT')
      // Read again: another host may have migrated while this one waited for the lock.
      for (const migration of migrations.slice(version())) this.db.exec(migration)
      this.db.exec(`PRAGMA user_version = ${migrations.length}`)
    })
  }
}
