/** Runs, each with its own copy of the cases. */
import { type BenchmarkRun, type CasePair, isActive, type RunTotals, WorksError } from '@dsh-works/core'
import type { Store } from '@dsh-works/kit/host'
import type { RenderedCase } from '../api.ts'
import { caseDigests } from '../domain/history.ts'
import { ResultStore, type SeededResult } from './result-store.ts'

/** Whether the owner is to make every missing attempt, or only those marked `pending`. */
export type Scope = 'all' | 'pending'

export interface RunRecord {
  /** What cases and results refer to. */
  key: number
  owner: string
  scope: Scope
  /** Where the calls went when a person last set the run going. */
  endpoints: string
  run: BenchmarkRun
}

interface Row {
  seq: number
  status: BenchmarkRun['status']
  owner: string
  scope: Scope
  endpoints: string
  spent: number | null
  body: string
}

const recordOf = ({ seq, status, owner, scope, endpoints, spent, body }: Row): RunRecord => ({
  key: seq,
  owner,
  scope,
  endpoints,
  run: { ...(JSON.parse(body) as BenchmarkRun), status, spent: spent ?? undefined },
})

export class RunStore {
  private readonly store: Store

  constructor(store: Store) {
    this.store = store
  }

  create(
    run: BenchmarkRun,
    cases: RenderedCase[],
    { owner, endpoints }: Pick<RunRecord, 'owner' | 'endpoints'>,
    seeds: readonly SeededResult[],
  ): RunRecord {
    const digests = caseDigests(cases, run.suite.cases)
    return this.store.durably(() => {
      const sql = "INSERT INTO runs (id, status, owner, scope, endpoints, spent, body) VALUES (?, ?, ?, 'all', ?, ?, ?)"
      this.store.run(sql, run.id, run.status, owner, endpoints, run.spendingCap ? 0 : null, JSON.stringify(run))
      const record = this.get(run.id)
      cases.forEach((testCase, position) => {
        const values = [
          record.key,
          position,
          testCase.id,
          testCase.safety ? 1 : 0,
          digests[position]!,
          JSON.stringify(testCase),
        ]
        this.store.run('INSERT INTO cases VALUES (?, ?, ?, ?, ?, ?)', ...values)
      })
      const results = new ResultStore(this.store, record.key)
      for (const { position, result, state } of seeds) results.save(position, result, state)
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
    const { total } = this.store.get<{ total: number }>('SELECT count(*) AS total FROM runs')!
    return { total, items: this.latest(limit, offset).map(({ run }) => run) }
  }

  latest(limit: number, offset = 0): RunRecord[] {
    return this.store.all<Row>('SELECT * FROM runs ORDER BY seq DESC LIMIT ? OFFSET ?', limit, offset).map(recordOf)
  }

  /** The latest ended runs, with keys below `before`, that have any of the suite's own cases. */
  sharing({ key, run }: RunRecord, before: number, limit: number): (RunRecord & { sharedCases: number })[] {
    const rows = this.store.all<Row & { shared: number }>(
      `SELECT runs.*, shared FROM runs JOIN (
         SELECT other.run AS seq, count(*) AS shared FROM cases own CROSS JOIN cases other USING (digest)
         WHERE own.run = ?1 AND own.position < ?2 AND other.run <> ?1 AND other.run < ?3 GROUP BY other.run
       ) USING (seq) WHERE status NOT IN ('running', 'cancelling') ORDER BY seq DESC LIMIT ?4`,
      key,
      run.suite.cases,
      before,
      limit,
    )
    return rows.map(row => ({ ...recordOf(row), sharedCases: row.shared }))
  }

  /** The positions, in each of two runs, of the cases whose content is the same in both. */
  sharedPositions(key: number, otherKey: number): CasePair[] {
    const sql = `SELECT own.position AS here, other.position AS there FROM cases own CROSS JOIN cases other USING (digest)
                 WHERE own.run = ? AND other.run = ? ORDER BY own.position`
    return this.store.all<{ here: number; there: number }>(sql, key, otherKey).map(({ here, there }) => [here, there])
  }

  active(): RunRecord[] {
    return this.store.all<Row>("SELECT * FROM runs WHERE status IN ('running', 'cancelling')").map(recordOf)
  }

  /** Reads and writes in one transaction, so that a cancel from another host is never overwritten. */
  update(id: string, change: (record: RunRecord) => Partial<RunRecord>): RunRecord {
    return this.store.transaction(() => {
      const current = this.get(id)
      const { key, owner, scope, endpoints, run } = { ...current, ...change(current) }
      const sql = 'UPDATE runs SET status = ?, owner = ?, scope = ?, endpoints = ?, spent = ?, body = ? WHERE seq = ?'
      this.store.run(sql, run.status, owner, scope, endpoints, run.spent ?? null, JSON.stringify(run), key)
      this.touch(id)
      return { key, owner, scope, endpoints, run }
    })
  }

  saveTotals(id: string, totals: RunTotals): void {
    this.update(id, ({ run }) => ({ run: { ...run, ...totals } }))
  }

  /** Cheap enough for every answer, so that a crash forgets nothing that was paid. */
  saveSpent(id: string, spent: number): void {
    this.store.run('UPDATE runs SET spent = ? WHERE id = ?', spent, id)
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

  caseAt(key: number, position: number): RenderedCase {
    return this.cases(key, position, position + 1)[0]!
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
