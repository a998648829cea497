/** The life of runs: start, cancel, retry, and taking over from a host that died. Every run reaches a final state. */
import { randomUUID } from 'node:crypto'
import { setMaxListeners } from 'node:events'
import {
  type BenchmarkRun,
  calledModels,
  isActive,
  messageOf,
  type RunTally,
  type SpendingCap,
  underCap,
  WorksError,
} from '@dsh-works/core'
import { assertCallable, type PluginHost, SharedSlots } from '@dsh-works/kit/host'
import type { RunPlan } from '../domain/plan.ts'
import { endpointsOf } from './endpoints.ts'
import { execute, tallyOf } from './execution.ts'
import { withoutPassword } from './queue/address.ts'
import { ResultStore, type SeededResult } from './result-store.ts'
import type { RunRecord, RunStore } from './run-store.ts'
import { assertFolders, clearAwayJob } from './workspace.ts'

const RECOVERY_INTERVAL_MS = 3_000

export class Runner {
  private readonly host: PluginHost
  private readonly runs: RunStore
  private readonly slots = new SharedSlots()
  private readonly live = new Map<string, { controller: AbortController; ended: Promise<void> }>()
  private readonly recovery: NodeJS.Timeout | undefined
  private isStopping = false

  constructor(host: PluginHost, runs: RunStore) {
    this.host = host
    this.runs = runs
    if (host.passive) return
    this.recover()
    this.recovery = setInterval(() => this.recover(), RECOVERY_INTERVAL_MS).unref()
  }

  async start({ run, cases }: RunPlan, seeds: readonly SeededResult[] = []): Promise<BenchmarkRun> {
    if (run.redis) {
      ;(await (await import('./queue/protocol.ts')).connectRedis(run.redis)).disconnect()
      run = { ...run, redis: await withoutPassword(this.host.ctx, run.redis) }
    }
    await this.assertModels(run)
    if (!run.rescoredFrom) await assertFolders(cases, run.folder)
    const identity = { id: randomUUID().replaceAll('-', '').slice(0, 12), createdAt: new Date().toISOString() }
    const folder = cases.some(({ agent }) => agent?.folder) ? run.folder : undefined
    return this.launch(this.runs.create({ ...identity, ...run, folder }, cases, this.claim(run), seeds))
  }

  /** Answers once the work has stopped, unless another host is doing it. */
  async cancel(id: string): Promise<BenchmarkRun> {
    const record = this.runs.update(id, ({ run }) => (isActive(run) ? { run: { ...run, status: 'cancelling' } } : {}))
    this.adopt(record)
    const live = this.live.get(id)
    live?.controller.abort()
    await live?.ended
    return this.runs.get(id).run
  }

  retry(id: string, cap?: SpendingCap | null): Promise<BenchmarkRun> {
    return this.reopen(id, cap, 'pending', results => results.reopen('errors') > 0 || 'The run has no errors to retry.')
  }

  /** Also takes over a run whose host died, which a passive host does only when asked. */
  async resume(id: string, cap?: SpendingCap | null): Promise<BenchmarkRun> {
    const record = this.runs.get(id)
    if (isActive(record.run) && cap !== undefined)
      throw new WorksError('conflict', 'Stop the run before you change its cap.')
    this.adopt(record, this.claim(record.run))
    if (isActive(record.run)) return record.run
    return this.reopen(
      id,
      cap,
      'all',
      (results, { progress }) =>
        results.reopen('interrupted') > 0 || progress.done < progress.total || 'The run is complete.',
    )
  }

  /** Runs stay marked as running, so that the next host takes them over. */
  async stop(): Promise<void> {
    this.isStopping = true
    clearInterval(this.recovery)
    for (const { controller } of this.live.values()) controller.abort()
    await Promise.all([...this.live.values()].map(({ ended }) => ended))
  }

  /** For a run that a person sets going on this host. */
  private claim(run: RunPlan['run']): Pick<RunRecord, 'owner' | 'endpoints'> {
    return { owner: this.host.owner.id, endpoints: endpointsOf(this.host.ctx, run) }
  }

  private async assertModels(run: RunPlan['run']): Promise<void> {
    // The routes and keys are then the workers'.
    if (run.redis) return
    for (const target of calledModels(run)) await assertCallable(this.host.ctx, target)
  }

  /** `mark` picks the rows to make again, and gives the reason when there is nothing to do. */
  private async reopen(
    id: string,
    cap: SpendingCap | null | undefined,
    scope: RunRecord['scope'],
    mark: (results: ResultStore, run: BenchmarkRun) => true | string,
  ): Promise<BenchmarkRun> {
    await this.assertModels(this.runs.get(id).run)
    const record = this.runs.update(id, ({ key, run }) => {
      const refusal = isActive(run) ? 'The run is still going.' : mark(new ResultStore(this.host.store, key), run)
      if (refusal !== true) throw new WorksError('conflict', refusal)
      return {
        ...this.claim(run),
        scope,
        run: { ...underCap(run, cap), status: 'running', failure: undefined, finishedAt: undefined },
      }
    })
    return this.launch(record)
  }

  private recover(): void {
    try {
      for (const record of this.runs.active()) this.adopt(record)
    } catch (error) {
      console.error('dsh-works: Bench could not look for interrupted runs:', error)
    }
  }

  /** Takes over an active run that nobody is working on: its host died, or this one could not store its end. */
  private adopt(seen: RunRecord, claim: Partial<RunRecord> = {}): void {
    const { owner } = this.host
    const isAbandoned = ({ run, owner: id }: RunRecord) =>
      isActive(run) && (id === owner.id ? !this.live.has(run.id) : !owner.isAlive(id))
    if (!isAbandoned(seen)) return
    const record = this.runs.update(seen.run.id, current => (isAbandoned(current) ? { ...claim, owner: owner.id } : {}))
    if (record.owner === owner.id && isActive(record.run)) this.launch(record)
  }

  private launch(record: RunRecord): BenchmarkRun {
    if (this.isStopping) return record.run
    const controller = new AbortController()
    setMaxListeners(0, controller.signal)
    const ended = this.work(record, controller)
      .catch((error: unknown) => console.error('dsh-works: Bench could not store the end of a run:', error))
      .finally(() => this.live.delete(record.run.id))
    this.live.set(record.run.id, { controller, ended })
    return record.run
  }

  private async work(record: RunRecord, controller: AbortController): Promise<void> {
    const { ctx, store } = this.host
    const results = new ResultStore(store, record.key)
    let tally: RunTally | undefined
    let failure: string | undefined
    try {
      for (const jobId of results.actingJobs()) await clearAwayJob(ctx, jobId)
      results.settle('acting')
      if (record.run.status === 'running') {
        // A host that takes a run over may lack a route or a key that the first one had.
        await this.assertModels(record.run)
        if (record.endpoints !== endpointsOf(ctx, record.run)) {
          throw new Error(
            'Its host ended, and this one sends its providers to other addresses. Resume it on the host that you mean.',
          )
        }
        tally = await execute({ ctx, record, runs: this.runs, results, slots: this.slots, controller })
      }
    } catch (error) {
      failure = messageOf(error)
    }
    // Frees the run's claims on the shared slots.
    controller.abort()
    if (this.isStopping && !tally) return

    results.settle('acting')
    results.settle('pending')
    const totals = (tally ?? (await tallyOf(record.run, results))).totals()
    this.runs.update(record.run.id, ({ run }) => {
      const isFailed = failure !== undefined && run.status !== 'cancelling'
      const isComplete = totals.progress.done === totals.progress.total
      const status = isFailed ? 'failed' : isComplete && tally ? 'completed' : 'cancelled'
      return {
        run: {
          ...run,
          ...totals,
          waitingFor: undefined,
          status,
          failure: isFailed ? failure : undefined,
          finishedAt: new Date().toISOString(),
        },
      }
    })
  }
}
