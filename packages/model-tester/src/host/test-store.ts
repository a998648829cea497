/** Tests that are still to be made, and the bounded history of those that were. */
import { modelName, type ModelRef, WorksError } from '@dsh-works/core'
import type { Store } from '@dsh-works/kit/host'
import type { Point, Run, TestResult, Tuning } from '../api.ts'
import type { Standing } from '../domain/listing.ts'
import { LIMITS, type Mode } from '../domain/modes.ts'

export interface Plan {
  id: string
  mode: Mode
  tuning: Tuning
}

export interface PendingTest extends ModelRef {
  position: number
}

const OF_MODEL = 'mode = ? AND provider = ? AND model = ?'
/** A run with no result left in the history is forgotten once this many have followed it. */
const KEPT_EMPTY_RUNS = 100

const parsed = (rows: { result: string }[]): TestResult[] => rows.map(({ result }) => JSON.parse(result))
const byModel = <Row extends ModelRef>(rows: Row[]) => new Map(rows.map(row => [modelName(row), row]))

export class TestStore {
  private readonly store: Store

  constructor(store: Store) {
    this.store = store
  }

  /** Without its tuning in the store, a run ends with its host. */
  create({ id, mode, tuning }: Plan, models: ModelRef[], owner: string, isResumable: boolean): void {
    const kept = isResumable ? JSON.stringify(tuning) : null
    this.change(store => {
      store.run('INSERT INTO runs VALUES (?, ?, ?, ?, ?)', id, owner, mode, models.length, kept)
      for (const [position, { provider, model }] of models.entries()) {
        store.run(
          'INSERT INTO pending (run, position, provider, model) VALUES (?, ?, ?, ?)',
          id,
          position,
          provider,
          model,
        )
      }
      store.run(
        `DELETE FROM runs WHERE owner IS NULL AND rowid < (SELECT max(rowid) FROM runs) - ?
         AND NOT EXISTS (SELECT 1 FROM results WHERE run = runs.id)`,
        KEPT_EMPTY_RUNS,
      )
    })
  }

  activeRuns(): { id: string; owner: string }[] {
    return this.store.all('SELECT id, owner FROM runs WHERE owner IS NOT NULL')
  }

  /** Undefined when another host took the run first, or when it cannot be resumed and has now ended. */
  takeOver(id: string, from: string, to: string): Plan | undefined {
    return this.change(store => {
      const run = store.get<{ mode: Mode; tuning: string | null }>(
        'UPDATE runs SET owner = ? WHERE id = ? AND owner = ? RETURNING mode, tuning',
        to,
        id,
        from,
      )
      if (!run) return undefined
      if (!run.tuning) return void this.end(id)
      store.run("UPDATE pending SET state = 'queued' WHERE run = ?", id)
      return { id, mode: run.mode, tuning: JSON.parse(run.tuning) }
    })
  }

  pendingOf(run: string): PendingTest[] {
    return this.store.all('SELECT position, provider, model FROM pending WHERE run = ? ORDER BY position', run)
  }

  /** False when the run has been stopped. */
  begin(run: string, position: number): boolean {
    return this.change(
      store => store.run("UPDATE pending SET state = 'running' WHERE run = ? AND position = ?", run, position) > 0,
    )
  }

  finish(run: string, position: number, result: TestResult): void {
    const { mode, provider, model, status, tokensPerSecond, firstTokenMs, totalMs } = result
    this.change(store => {
      if (store.run('DELETE FROM pending WHERE run = ? AND position = ?', run, position) === 0) return
      const values = [run, position, mode, provider, model, status, tokensPerSecond, firstTokenMs, totalMs]
      store.run('INSERT INTO results VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)', ...values, JSON.stringify(result))
      store.run(
        `DELETE FROM results WHERE key IN (SELECT key FROM results WHERE ${OF_MODEL} ORDER BY key DESC LIMIT -1 OFFSET ?)`,
        mode,
        provider,
        model,
        LIMITS.historyPerModel,
      )
      if (!store.get('SELECT 1 FROM pending WHERE run = ?', run)) this.end(run)
    })
  }

  /** Drops the tests that the run has not made. */
  end(run: string): void {
    this.change(store => {
      store.run('DELETE FROM pending WHERE run = ?', run)
      store.run('UPDATE runs SET owner = NULL, tuning = NULL WHERE id = ?', run)
      store.run(
        'DELETE FROM results WHERE key <= (SELECT key FROM results ORDER BY key DESC LIMIT 1 OFFSET ?)',
        LIMITS.historyInAll,
      )
    })
  }

  run(id: string): Run {
    const run = this.store.get<Omit<Run, 'results'>>(
      'SELECT id, total, (SELECT count(*) FROM pending WHERE run = id) AS pending FROM runs WHERE id = ?',
      id,
    )
    if (!run) throw new WorksError('not-found', `There is no run "${id}".`)
    return { ...run, results: parsed(this.store.all('SELECT result FROM results WHERE run = ? ORDER BY position', id)) }
  }

  progress(): { done: number; total: number } {
    const { total, pending } = this.store.get<{ total: number; pending: number }>(
      'SELECT total(total) AS total, (SELECT count(*) FROM pending) AS pending FROM runs WHERE owner IS NOT NULL',
    )!
    return { done: total - pending, total }
  }

  /** By model name. */
  pendingStates(mode: Mode) {
    return byModel(
      this.store.all<ModelRef & { state: 'queued' | 'running' }>(
        'SELECT provider, model, state FROM pending JOIN runs ON run = id WHERE mode = ? ORDER BY state',
        mode,
      ),
    )
  }

  /** How each model did last, by its name. */
  standings(mode: Mode) {
    return byModel(
      this.store.all<ModelRef & Standing>(
        `SELECT provider, model, status, tokensPerSecond, firstTokenMs, totalMs FROM results
         WHERE key IN (SELECT max(key) FROM results WHERE mode = ? GROUP BY provider, model)`,
        mode,
      ),
    )
  }

  /** Newest first. */
  history(mode: Mode, { provider, model }: ModelRef, limit = LIMITS.historyPerModel): TestResult[] {
    return parsed(
      this.store.all(
        `SELECT result FROM results WHERE ${OF_MODEL} ORDER BY key DESC LIMIT ?`,
        mode,
        provider,
        model,
        limit,
      ),
    )
  }

  /** Oldest first. */
  points(mode: Mode, { provider, model }: ModelRef): Point[] {
    return this.store.all(
      `SELECT status, tokensPerSecond FROM results WHERE ${OF_MODEL} ORDER BY key`,
      mode,
      provider,
      model,
    )
  }

  private change<Result>(work: (store: Store) => Result): Result {
    return this.store.transaction(() => {
      this.store.touch('results')
      return work(this.store)
    })
  }
}
