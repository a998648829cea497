/** Stored runs, each with the graph and the input that it ran. */
import { type FlowRun, isFlowRunOver, WorksError } from '@dsh-works/core'
import type { Store } from '@dsh-works/kit/host'
import type { RunPlan } from '../domain/engine.ts'
import { StepStore } from './step-store.ts'

export type StoredPlan = Pick<RunPlan, 'bundle' | 'input' | 'pins'>

export interface RunRecord {
  key: number
  /** The host that works on it. Null once it is over. */
  owner: string | null
  /** As stored: until the run is over, its status and usage come from `current`. */
  run: FlowRun
  steps: StepStore
}

interface Row {
  key: number
  owner: string | null
  run: string
}

export const statusOf = ({ run, steps }: RunRecord): FlowRun['status'] =>
  run.status === 'running' ? steps.openStatus() : run.status

/** Until the run is over, this sums all its steps. */
export function current(record: RunRecord): FlowRun {
  const { run, steps } = record
  return isFlowRunOver(run) ? run : { ...run, usage: steps.usage(), status: statusOf(record) }
}

export class RunStore {
  private readonly store: Store

  constructor(store: Store) {
    this.store = store
  }

  get(id: string): RunRecord {
    const row = this.store.get<Row>('SELECT key, owner, run FROM runs WHERE id = ?', id)
    if (!row) throw new WorksError('not-found', `There is no run "${id}".`)
    return this.recordOf(row)
  }

  plan({ key }: RunRecord): StoredPlan {
    return JSON.parse(this.store.get<{ plan: string }>('SELECT plan FROM plans WHERE run = ?', key)!.plan)
  }

  list(flowId: string | undefined, offset: number, limit: number): { total: number; items: FlowRun[] } {
    const [where, ...values] = flowId === undefined ? [''] : ['WHERE flow = ?', flowId]
    const { total } = this.store.get<{ total: number }>(`SELECT count(*) AS total FROM runs ${where}`, ...values)!
    const sql = `SELECT key, owner, run FROM runs ${where} ORDER BY key DESC LIMIT ? OFFSET ?`
    return { total, items: this.store.all<Row>(sql, ...values, limit, offset).map(row => current(this.recordOf(row))) }
  }

  open(): RunRecord[] {
    return this.store
      .all<Row>('SELECT key, owner, run FROM runs WHERE owner IS NOT NULL')
      .map(row => this.recordOf(row))
  }

  /** `seed` adds the steps that the run starts with, in the same transaction. */
  create(run: FlowRun, plan: StoredPlan, owner: string, seed?: (steps: StepStore) => void): RunRecord {
    return this.store.durably(() => {
      this.store.run(
        'INSERT INTO runs VALUES (NULL, ?, ?, ?, ?)',
        run.id,
        run.flowId ?? null,
        owner,
        JSON.stringify(run),
      )
      const record = this.get(run.id)
      this.store.run('INSERT INTO plans VALUES (?, ?)', record.key, JSON.stringify(plan))
      seed?.(record.steps)
      this.announce(run.id)
      return record
    })
  }

  /** Reads, changes and writes as one, so that two hosts cannot undo each other. A result need not be stored `durably`. */
  update(
    id: string,
    change: (record: RunRecord) => Partial<Pick<RunRecord, 'owner' | 'run'>>,
    commit: 'durably' | 'transaction' = 'durably',
  ): RunRecord {
    return this.store[commit](() => {
      const before = this.get(id)
      const record = { ...before, ...change(before) }
      this.store.run(
        'UPDATE runs SET owner = ?, run = ? WHERE key = ?',
        record.owner,
        JSON.stringify(record.run),
        record.key,
      )
      this.announce(id)
      return record
    })
  }

  delete(id: string): void {
    this.store.transaction(() => {
      const { key, run } = this.get(id)
      if (!isFlowRunOver(run)) throw new WorksError('conflict', 'The run is not over. Stop it first.')
      this.store.run('DELETE FROM runs WHERE key = ?', key)
      this.announce(id)
    })
  }

  announce(id: string): void {
    this.store.transaction(() => this.store.touch('runs', `run:${id}`))
  }

  private recordOf({ key, owner, run }: Row): RunRecord {
    return { key, owner, run: JSON.parse(run), steps: new StepStore(this.store, key) }
  }
}
