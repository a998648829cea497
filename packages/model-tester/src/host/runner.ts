/** The life of runs: start, stop, and taking over from a host that died. */
import { randomUUID } from 'node:crypto'
import { setMaxListeners } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
import type { ModelRef } from '@dsh-works/core'
import { type PluginHost, SharedSlots } from '@dsh-works/kit/host'
import { warmUp } from '@dsh-works/kit/host/models/warm-up'
import { testModel } from './test-model.ts'
import type { Plan, TestStore } from './test-store.ts'

const RECONCILE_INTERVAL_MS = 1_000
/** One adapter that hangs must not keep the other providers from being tested. */
const LOAD_WAIT_MS = 10_000

export class Runner {
  private readonly host: PluginHost
  private readonly tests: TestStore
  private readonly slots = new SharedSlots()
  private readonly live = new Map<string, { controller: AbortController; ended: Promise<void> }>()
  private readonly timer: NodeJS.Timeout
  private isClosing = false

  constructor(host: PluginHost, tests: TestStore) {
    this.host = host
    this.tests = tests
    this.timer = setInterval(() => this.reconcile(), RECONCILE_INTERVAL_MS).unref()
  }

  start(settings: Omit<Plan, 'id'>, models: ModelRef[]): string {
    const plan = { id: randomUUID(), ...settings }
    // A passive host serves one command. Nobody waits for its tests after it, and another host has other keys and routes.
    this.tests.create(plan, models, this.host.owner.id, !this.host.passive)
    this.launch(plan)
    return plan.id
  }

  /** Answers once this host's requests are closed. Another host closes its own within a second. */
  async stop(id?: string): Promise<void> {
    const ids = id ? [this.tests.run(id).id] : this.tests.activeRuns().map(run => run.id)
    for (const each of ids) this.tests.end(each)
    await this.abort(ids)
  }

  /** Pending tests stay in the store, so that the next host takes them over. */
  async close(): Promise<void> {
    this.isClosing = true
    clearInterval(this.timer)
    await this.abort([...this.live.keys()])
  }

  private async abort(ids: string[]): Promise<void> {
    const runs = ids.flatMap(id => this.live.get(id) ?? [])
    for (const { controller } of runs) controller.abort()
    await Promise.all(runs.map(({ ended }) => ended))
  }

  /** Follows what other hosts did to the store: a run that was stopped there, or left behind. */
  private reconcile(): void {
    const { owner, passive } = this.host
    try {
      const active = this.tests.activeRuns()
      for (const [id, { controller }] of this.live) if (!active.some(run => run.id === id)) controller.abort()
      for (const run of active.filter(({ id }) => !this.live.has(id))) {
        // This host's own run is left over only when its end could not be stored. Testing again could go on for ever.
        if (run.owner === owner.id) this.tests.end(run.id)
        if (passive || owner.isAlive(run.owner)) continue
        const plan = this.tests.takeOver(run.id, run.owner, owner.id)
        if (plan) this.launch(plan)
      }
    } catch (error) {
      console.error('dsh-works: the Model tester could not look for interrupted runs:', error)
    }
  }

  private launch(plan: Plan): void {
    if (this.isClosing) return
    const controller = new AbortController()
    setMaxListeners(0, controller.signal)
    const ended = this.work(plan, controller.signal)
      .catch((error: unknown) => {
        if (!controller.signal.aborted) console.error('dsh-works: the Model tester could not store a result:', error)
      })
      .finally(() => {
        // Also frees the run's claim on the shared slots.
        controller.abort()
        this.live.delete(plan.id)
      })
    this.live.set(plan.id, { controller, ended })
  }

  private async work(plan: Plan, signal: AbortSignal): Promise<void> {
    const { ctx } = this.host
    const slot = this.slots.claim('tests', plan.tuning.concurrency, signal)
    const pending = this.tests.pendingOf(plan.id)
    const oneOfEach = new Map(pending.map(test => [test.provider, test])).values()
    const loaded = Promise.allSettled(oneOfEach.map(test => warmUp(ctx, test)))
    await Promise.race([loaded, sleep(LOAD_WAIT_MS, undefined, { signal, ref: false })])
    const outcomes = await Promise.allSettled(
      pending.map(({ position, ...target }) =>
        slot(async () => {
          if (this.tests.begin(plan.id, position))
            this.tests.finish(plan.id, position, await testModel(ctx, plan, target, signal))
        }),
      ),
    )
    const failed = outcomes.find(outcome => outcome.status === 'rejected')
    if (failed) throw failed.reason
  }
}
