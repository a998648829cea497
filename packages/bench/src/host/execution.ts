/** Makes the attempts that a run lacks, within its limits, and keeps its totals up to date. */
import { setImmediate as nextTurn } from 'node:timers/promises'
import { type BenchmarkResult, type BenchmarkRun, type ModelTarget, type Redactor, RunTally } from '@dsh-works/core'
import { type Context, createRedactor, type SharedSlots, type Slot } from '@dsh-works/kit/host'
import { pagesOf } from '../domain/plan.ts'
import { type Attempt, type AttemptContext, runAttempt } from './attempt.ts'
import { Budget } from './budget.ts'
import { localPerformer, type Performer } from './performer.ts'
import { withPassword } from './queue/address.ts'
import type { ResultStore } from './result-store.ts'
import type { RunRecord, RunStore } from './run-store.ts'

const MIN_REPORT_INTERVAL_MS = 200
/** Working out totals may take at most one part in this many of a run's time. */
const REPORT_TIME_SHARE = 50
/** A target that has failed this often, and never answered, is down: retrying each call would only make people wait. */
const FAILURES_OF_A_DEAD_TARGET = 2

export interface Execution {
  ctx: Context
  record: RunRecord
  runs: RunStore
  results: ResultStore
  slots: SharedSlots
  /** Aborted by a cancel or a shutdown. The execution aborts it too: on a failure, and when it ends. */
  controller: AbortController
}

/** The totals of a run, from its rows. */
export async function tallyOf(run: BenchmarkRun, results: ResultStore): Promise<RunTally> {
  const tally = new RunTally(run)
  for (const { from, to } of pagesOf(run)) {
    for (const row of results.between(from, to)) if (row.state === 'done') tally.add(row.result, row)
    await nextTurn()
  }
  return tally
}

/** Read page by page, so that memory does not grow with the suite. */
function* missingAttempts({ record, runs, results }: Execution, provider: string): Generator<Attempt> {
  const { key, run, scope } = record
  const targets = run.targets.flatMap((target, index) => (target.provider === provider ? [index] : []))
  for (const { from, to } of pagesOf(run)) {
    const rows = new Map(
      results.between(from, to).map(row => [`${row.index}/${row.result.target}/${row.result.repetition}`, row]),
    )
    for (const [offset, testCase] of runs.cases(key, from, to).entries()) {
      const position = from + offset
      for (let repetition = 1; repetition <= run.repetitions; repetition++) {
        for (const target of targets) {
          const row = rows.get(`${position}/${target}/${repetition}`)
          if (row && row.state !== 'answered' ? row.state === 'pending' : scope === 'all')
            yield { testCase, position, target, repetition, earlier: row?.result }
        }
      }
    }
  }
}

function attemptContext(
  { record: { run }, results, slots, controller: { signal } }: Execution,
  performer: Performer,
  redactor: Redactor,
  budget: Budget,
): AttemptContext {
  const timeoutMs = run.timeoutSeconds * 1000
  const routeSlots = new Map<string, Slot>()
  const routeSlot = ({ provider }: ModelTarget): Slot => {
    if (!routeSlots.has(provider)) routeSlots.set(provider, slots.claim(`route:${provider}`, run.perRoute, signal))
    return routeSlots.get(provider)!
  }
  const failuresBeforeFirstAnswer = new Map<ModelTarget, number>()
  return {
    run,
    redactor,
    call: call =>
      routeSlot(call.target)(async () => {
        const failures = () => failuresBeforeFirstAnswer.get(call.target) ?? 0
        const answer = await performer.call(
          { ...call, timeoutMs, retryOutages: failures() < FAILURES_OF_A_DEAD_TARGET },
          signal,
        )
        failuresBeforeFirstAnswer.set(call.target, answer.failure ? failures() + 1 : -Infinity)
        budget.charge(call.target, answer)
        return answer
      }),
    act(action, onStart) {
      const start = async () => {
        onStart()
        const done = await performer.act({ ...action, timeoutMs, folder: run.folder }, signal)
        budget.charge(action.target, done.answer)
        return done
      }
      // Commands alone ask nothing of the route.
      return action.output === undefined ? routeSlot(action.target)(start) : start()
    },
    checkpoint: (position, result, state, jobId) => results.save(position, redactor.withoutKeys(result), state, jobId),
  }
}

/** Gives the tally when every attempt was made that the cap allows. Otherwise it rejects, once all work has stopped, with the reason. */
export async function execute(execution: Execution): Promise<RunTally> {
  const { ctx, record, runs } = execution
  const { id, redis } = record.run
  const redactor = await createRedactor(ctx)
  const budget = new Budget(record.run, runs)
  const workWith = (performer: Performer) =>
    makeAttempts(execution, attemptContext(execution, performer, redactor, budget), budget)
  if (!redis) return workWith(localPerformer(ctx))

  let shown = ''
  const showWaiting = (waitingFor: string[]) => {
    if (shown === waitingFor.join() || execution.controller.signal.aborted) return
    shown = waitingFor.join()
    runs.update(id, ({ run }) => ({ run: { ...run, waitingFor } }))
  }
  const { openDispatcher } = await import('./queue/dispatcher.ts')
  const dispatcher = await openDispatcher(await withPassword(ctx, redis), redactor, showWaiting)
  return workWith(dispatcher).finally(dispatcher.close)
}

async function makeAttempts(execution: Execution, context: AttemptContext, budget: Budget): Promise<RunTally> {
  const { record, runs, results, slots, controller } = execution
  const { run } = record
  const { signal } = controller
  const tally = await tallyOf(run, results)
  signal.throwIfAborted()
  const jobSlot = slots.claim('jobs', run.concurrency, signal)

  let isStale = true
  let timer: NodeJS.Timeout | undefined
  function report(): void {
    const startedAt = performance.now()
    try {
      if (isStale) runs.saveTotals(run.id, tally.totals())
      isStale = false
      // Another host can only ask through the store.
      if (runs.get(run.id).run.status === 'cancelling') controller.abort()
    } catch (error) {
      controller.abort(error)
    }
    timer = setTimeout(report, Math.max(MIN_REPORT_INTERVAL_MS, (performance.now() - startedAt) * REPORT_TIME_SHARE))
  }

  function finish({ position, testCase }: Attempt, result: BenchmarkResult): void {
    context.checkpoint(position, result, 'done')
    tally.add(result, { index: position, safety: testCase.safety === true })
    isStale = true
  }

  /** The lanes of a route draw from one list, so a slow route never holds up another. */
  async function lane(attempts: Iterable<Attempt>): Promise<void> {
    for (const attempt of attempts) {
      const result = await jobSlot(async () => budget.admits() && runAttempt(context, attempt))
      if (!result) return
      finish(attempt, result)
      // A skip or a stored answer may make no call, and a long row of them would starve the host.
      if (result.outcome === 'skipped' || attempt.earlier) await nextTurn()
    }
  }

  report()
  const lanes = [...new Set(run.targets.map(({ provider }) => provider))].flatMap(provider => {
    const attempts = missingAttempts(execution, provider)
    // With a judge, one more lane for each slot keeps the route busy while an answer is being judged.
    const count = Math.min(run.concurrency, run.perRoute * (run.judge ? 2 : 1))
    return Array.from({ length: count }, () => lane(attempts).catch((error: unknown) => controller.abort(error)))
  })
  await Promise.all(lanes)
  clearTimeout(timer)
  signal.throwIfAborted()
  return tally
}
