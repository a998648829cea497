/** The life of runs: start, decide, cancel, and taking over from a host that died. Every run reaches a final state. */
import { EventEmitter, once } from 'node:events'
import { type FlowResult, type FlowRun, isFlowRunBusy, isFlowRunOver, messageOf } from '@dsh-works/core'
import { endLeftovers } from '@dsh-works/kit/host/leftovers'
import type { PluginHost } from '@dsh-works/kit/host'
import { execute } from '../domain/engine.ts'
import type { Decision, Executor } from '../domain/executor.ts'
import { branchOff } from '../domain/signals.ts'
import { StoredJournal } from './journal.ts'
import { current, type RunRecord, type RunStore, statusOf, type StoredPlan } from './run-store.ts'
import type { StepStore } from './step-store.ts'

/** How soon this host notices a dead one, or a decision or a cancellation made through another. */
const PATROL_MS = 1_000
/** Watchers hear of a busy run no more often than this. */
const ANNOUNCE_MS = 100

export interface RunContext {
  run: FlowRun
  /** Aborts when the run has ended. */
  signal: AbortSignal
  /** Tells what a step's model has written so far; undefined when it has ended. */
  show(path: string, text: string | undefined): void
}

export type Workers = (context: RunContext) => Promise<Omit<Executor, 'decision'>>

export interface NewRun {
  run: FlowRun
  plan: StoredPlan
  seed?(steps: StepStore): void
}

interface Live {
  abort(reason: unknown): void
  journal: StoredJournal
  texts: Map<string, string>
  ended: Promise<void>
}

export const resultOf = (record: RunRecord): FlowResult => {
  const run = current(record)
  return { ...run, outputs: isFlowRunBusy(run) ? {} : record.steps.outputs() }
}

export class Runner {
  private readonly host: Omit<PluginHost, 'ctx'>
  private readonly runs: RunStore
  private readonly workers: Workers
  private readonly live = new Map<string, Live>()
  private readonly decisions = new EventEmitter().setMaxListeners(0)
  private readonly patrolling: NodeJS.Timeout
  private readonly stopping = new AbortController()

  constructor(host: Omit<PluginHost, 'ctx'>, runs: RunStore, workers: Workers) {
    this.host = host
    this.runs = runs
    this.workers = workers
    this.patrol()
    this.patrolling = setInterval(() => this.patrol(), PATROL_MS).unref()
  }

  start({ run, plan, seed }: NewRun): FlowRun {
    this.launch(this.runs.create(run, plan, this.host.owner.id, seed))
    return run
  }

  /** Resolves when the run is over or waits for a person. */
  async outcome(id: string): Promise<FlowResult> {
    for (let cursor: number | undefined; ;) {
      ;({ cursor } = await this.host.store.watch(cursor, this.stopping.signal))
      this.stopping.signal.throwIfAborted()
      const record = this.runs.get(id)
      if (!isFlowRunBusy({ status: statusOf(record) })) return resultOf(record)
    }
  }

  resume(id: string): FlowRun {
    this.adopt(this.runs.get(id))
    return current(this.runs.get(id))
  }

  async cancel(id: string): Promise<FlowRun> {
    this.adopt(this.runs.update(id, ({ run }) => (isFlowRunOver(run) ? {} : { run: { ...run, status: 'cancelling' } })))
    const live = this.live.get(id)
    live?.abort(new Error('Cancelled.'))
    await live?.ended
    return current(this.runs.get(id))
  }

  /** Also takes over a run whose host died, which a passive host does only when asked. */
  decide(id: string, path: string, decision: Decision): FlowRun {
    const record = this.runs.update(id, ({ steps }) => (steps.decide(path, decision), {}))
    this.adopt(record)
    this.decisions.emit(id)
    return current(record)
  }

  streamedText(id: string, path: string): string | undefined {
    return this.live.get(id)?.texts.get(path)
  }

  /** Runs stay open, so that the next host takes them over. */
  async stop(): Promise<void> {
    this.stopping.abort(new Error('DSH is shutting down. The run will go on when it starts again.'))
    clearInterval(this.patrolling)
    const stopped = [...this.live.values()].map(async ({ journal, abort, ended }) => {
      try {
        journal.close()
      } finally {
        abort(this.stopping.signal.reason)
        await ended
      }
    })
    await Promise.allSettled(stopped)
  }

  private patrol(): void {
    try {
      for (const record of this.runs.open()) {
        const { id, status } = record.run
        if (!this.host.passive) this.adopt(record)
        if (status === 'cancelling') this.live.get(id)?.abort(new Error('Cancelled.'))
        this.decisions.emit(id)
      }
    } catch (error) {
      console.error('dsh-works: Flow could not look for interrupted runs:', error)
    }
  }

  /** Takes over an open run that nobody is working on: its host died, or this one could not store its end. */
  private adopt(seen: RunRecord): void {
    const { owner } = this.host
    const isAbandoned = ({ run, owner: id }: RunRecord) =>
      id !== null && (id === owner.id ? !this.live.has(run.id) : !owner.isAlive(id))
    if (!isAbandoned(seen)) return
    const record = this.runs.update(seen.run.id, now =>
      isAbandoned(now) ? { owner: owner.id, run: now.run.lent ? { ...now.run, status: 'cancelling' } : now.run } : {},
    )
    if (record.owner === owner.id) this.launch(record)
  }

  private launch(record: RunRecord): void {
    if (this.stopping.signal.aborted) return
    const { id } = record.run
    const { signal, abort } = branchOff(new AbortController().signal)
    let announcing: NodeJS.Timeout | undefined
    const announceSoon = () => {
      announcing ??= setTimeout(() => {
        announcing = undefined
        try {
          this.runs.announce(id)
        } catch {
          // A store that cannot be written fails the run at its next checkpoint.
        }
      }, ANNOUNCE_MS)
    }
    const texts = new Map<string, string>()
    const show: RunContext['show'] = (path, text) => {
      if (text === undefined) texts.delete(path)
      else texts.set(path, text)
      announceSoon()
    }
    const journal = new StoredJournal(this.host.store, record.steps, announceSoon)
    const ended = this.work(record, journal, { run: record.run, signal, show })
      .catch((error: unknown) => console.error('dsh-works: Flow could not store the end of a run:', error))
      .finally(() => {
        abort(new Error('The run has ended.'))
        clearTimeout(announcing)
        this.live.delete(id)
      })
    this.live.set(id, { abort, journal, texts, ended })
  }

  private async work(record: RunRecord, journal: StoredJournal, context: RunContext): Promise<void> {
    const { run, steps } = record
    const decision = async (path: string, signal: AbortSignal): Promise<Decision> => {
      while (!steps.decision(path)) await once(this.decisions, run.id, { signal })
      return steps.decision(path)!
    }
    let failure: string | undefined
    try {
      for (const { status, jobId } of steps.open()) if (jobId && status === 'running') await endLeftovers(jobId)
      if (run.status === 'cancelling') throw new Error('Cancelled.')
      const plan = { ...run, ...this.runs.plan(record), usage: steps.usage() }
      await execute(plan, journal, { ...(await this.workers(context)), decision }, context.signal)
    } catch (error) {
      failure = messageOf(error)
    }
    if (this.stopping.signal.aborted) return

    const finish = ({ run: now }: RunRecord) => {
      steps.cancelOpen()
      const status = failure === undefined ? 'completed' : now.status === 'cancelling' ? 'cancelled' : 'failed'
      const end = { status, usage: steps.usage(), finishedAt: new Date().toISOString() } as const
      return { owner: null, run: { ...now, ...end, failure: status === 'failed' ? failure : undefined } }
    }
    this.runs.update(run.id, finish, 'transaction')
  }
}
