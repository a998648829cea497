/** Runs, each with its own copy of the cases. */
import { type BenchmarkRun, isActive, type RunTotals, WorksError } from '@dsh-works/core'
import type { Store } from '@dsh-works/kit/host'
import type { RenderedCase } from '../api.ts'

/** Whether the owner is to make every missing attempt, or only those marked `pending`. */
export type Scope = 'all' | 'pending'

export interface RunRecord {
  /** What cases and results refer to. */
  key: number
  owner: string
  scope: Scope
  run: BenchmarkRun
}

interface Row {
  seq: number
  status: BenchmarkRun['status']
  owner: string
  scope: Scope
  body: string
}

const recordOf = ({ seq, status, owner, scope, body }: Row): RunRecord => ({
  key: seq,
  owner,
  scope,
  run: { ...(JSON.parse(body) as BenchmarkRun), status },
})

export class RunStore {
  private readonly store: Store

  constructor(store: Store) {
    this.store = store
  }

  create(run: BenchmarkRun, cases: RenderedCase[], owner: string): RunRecord {
    return this.store.durably(() => {
      const sql = "INSERT INTO runs (id, status, owner, scope, body) VALUES (?, ?, ?, 'all', ?)"
      this.store.run(sql, run.id, run.status, owner, JSON.stringify(run))
      const record = this.get(run.id)
      cases.forEach((testCase, position) => {
        const values = [record.key, position, testCase.id, testCase.safety ? 1 : 0, JSON.stringify(testCase)]
        this.store.run('INSERT INTO cases VALUES (?, ?, ?, ?, ?)', ...values)
      })
      this.touch(run.id)
      return record
    })
  }

  get(id: string): RunRecord {
    const row = this.store.get<Row>('SELECT * FROM runs WHERE id = ?', id)
    if (!row) throw new WorksError('not-found', `There is no run "${id}".`)
    return recordOf(row)
  }

  list(offset: number, limit: number): { total: number; items: BenchmarkRun[] } {
    const rows = this.store.all<Row>('SELECT * FROM runs ORDER BY seq DESC LIMIT ? OFFSET ?', limit, offset)
    const { total } = this.store.get<{ total: number }>('SELECT count(*) AS total FROM runs')!
    return { total, items: rows.map(row => recordOf(row).run) }
  }

  active(): RunRecord[] {
    return this.store.all<Row>("SELECT * FROM runs WHERE status IN ('running', 'cancelling')").map(recordOf)
  }

  /** Reads and writes in one transaction, so that a cancel from another host is never overwritten. */
  update(id: string, change: (record: RunRecord) => Partial<RunRecord>): RunRecord {
    return this.store.transaction(() => {
      const current = this.get(id)
      const { key, owner, scope, run } = { ...current, ...change(current) }
      const sql = 'UPDATE runs SET status = ?, owner = ?, scope = ?, body = ? WHERE seq = ?'
      this.store.run(sql, run.status, owner, scope, JSON.stringify(run), key)
      this.touch(id)
      return { key, owner, scope, run }
    })
  }

  saveTotals(id: string, totals: RunTotals): void {
    this.update(id, ({ run }) => ({ run: { ...run, ...totals } }))
  }

  delete(id: string): void {
    this.store.durably(() => {
      const { key, run } = this.get(id)
      if (isActive(run)) throw new WorksError('conflict', 'Stop the run before you delete it.')
      this.store.run('DELETE FROM runs WHERE seq = ?', key)
      this.touch(id)
    })
  }

  /** The cases at positions `from` up to but not including `to`. */
  cases(key: number, from: number, to: number): RenderedCase[] {
    const sql = 'SELECT body FROM cases WHERE run = ? AND position >= ? AND position < ? ORDER BY position'
    return this.store.all<{ body: string }>(sql, key, from, to).map(row => JSON.parse(row.body) as RenderedCase)
  }

  positionOf(key: number, caseId: string): number {
    const row = this.store.get<{ position: number }>('SELECT position FROM cases WHERE run = ? AND id = ?', key, caseId)
    if (!row) throw new WorksError('not-found', `The run has no case "${caseId}".`)
    return row.position
  }

  private touch(id: string): void {
    this.store.touch('runs', `run:${id}`)
  }
}
