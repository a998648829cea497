/** The methods of `benchmark.runs`. */
import { type BenchmarkSuite, isActive, type Outcome, WorksError } from '@dsh-works/core'
import { createRedactor, type Handlers, type PluginHost } from '@dsh-works/kit/host'
import type { GridRow, RescoreRequest, runMethods, RunRequest, verdictMethods } from '../api.ts'
import { revisionOf } from '../domain/editing.ts'
import { importFile } from '../domain/import/index.ts'
import { caseCount, planRun, renderSuite } from '../domain/plan.ts'
import { caseTitle } from '../domain/reports/words.ts'
import { commandsOf } from '../domain/suite.ts'
import { estimateRun } from './estimator.ts'
import { exportRun } from './export.ts'
import { pinFlow } from './flow-target.ts'
import { History } from './history.ts'
import { seedsFor } from './rescore.ts'
import { ResultStore } from './result-store.ts'
import type { RunRecord, RunStore } from './run-store.ts'
import type { Runner } from './runner.ts'
import { isBuiltIn, type SuiteStore } from './suite-store.ts'

export function runHandlers(
  { ctx, store }: PluginHost,
  suites: SuiteStore,
  runs: RunStore,
  runner: Runner,
): Handlers<typeof runMethods & typeof verdictMethods> {
  const resultsOf = ({ key }: RunRecord) => new ResultStore(store, key)
  const history = new History(store, runs)

  const safetyCases = () => renderSuite(suites.get('safety')).cases

  /** A built-in suite's commands need no leave. */
  function suiteOf(request: Pick<RunRequest, 'suiteId' | 'suiteRevision' | 'file' | 'allowCommands'>) {
    const { suiteId, suiteRevision, file, allowCommands } = request
    if (!suiteId === !file) throw new WorksError('invalid', 'Give either a suiteId or a file.')
    const imported = file && importFile(file)
    const suite: BenchmarkSuite = imported?.suite ?? suites.get(suiteId!)
    if (suiteRevision !== undefined && suiteRevision !== revisionOf(suite)) {
      throw new WorksError('conflict', 'The suite was changed after its commands were shown. Look at them again.')
    }
    return {
      suite: { ...suite, id: suiteId },
      imported: imported && { ...imported, commands: commandsOf(suite) },
      allowCommands: allowCommands || (suiteId !== undefined && isBuiltIn(suiteId)),
    }
  }

  async function resolve(request: RunRequest) {
    const { suiteId: _suiteId, suiteRevision: _revision, file: _file, ...settings } = request
    const { suite, imported, allowCommands } = suiteOf(request)
    const targets = await Promise.all(settings.targets.map(target => pinFlow(ctx, target)))
    return { suite, imported, settings: { ...settings, targets, allowCommands } }
  }

  async function rescore(request: RescoreRequest) {
    const record = runs.get(request.id)
    const { run } = record
    if (isActive(run)) throw new WorksError('conflict', 'The run is still going.')
    const cases = runs.cases(record.key, 0, caseCount(run))
    const given = request.suiteId || request.file ? suiteOf(request) : undefined
    const { targets, repetitions, concurrency, perRoute, timeoutSeconds } = run
    const plan = planRun(
      given ? renderSuite(given.suite) : { ...run.suite, cases: cases.slice(0, run.suite.cases) },
      {
        targets,
        repetitions,
        concurrency,
        perRoute,
        timeoutSeconds,
        judge: request.judge === null ? undefined : (request.judge ?? run.judge),
        // Leave for one suite's commands is not leave for another's.
        allowCommands: given ? given.allowCommands : request.allowCommands || run.allowCommands,
        spendingCap: request.spendingCap,
        rescoredFrom: run.id,
      },
      cases.slice(run.suite.cases),
    )
    const seeds = await seedsFor(plan, { run, cases }, resultsOf(record))
    return { ...(await runner.start(plan, seeds)), imported: given?.imported }
  }

  function gridRow(record: RunRecord, position: number): GridRow {
    const testCase = runs.caseAt(record.key, position)
    const outcomes = record.run.targets.map(() => Array<Outcome | null>(record.run.repetitions).fill(null))
    for (const { target, repetition, outcome } of resultsOf(record).outcomesAt(position)) {
      outcomes[target]![repetition - 1] = outcome
    }
    return { caseId: testCase.id, title: caseTitle(testCase), safety: testCase.safety === true, outcomes }
  }

  return {
    'benchmark.runs/start': async request => {
      const { imported, suite, settings } = await resolve(request)
      return { ...(await runner.start(planRun(renderSuite(suite), settings, safetyCases()))), imported }
    },
    'benchmark.runs/rescore': rescore,
    'benchmark.runs/estimate': async request => {
      const { suite, settings } = await resolve(request)
      return estimateRun({ store, runs }, suite, settings, safetyCases())
    },
    'benchmark.runs/related': ({ id }) => history.related(id),
    'benchmark.runs/compare': ({ id, baseline, pairs }) => history.compare(id, baseline, pairs),
    'benchmark.runs/changes': request => history.changes(request),
    'benchmark.runs/trend': request => history.trend(request),
    'benchmark.runs/get': ({ id }) => runs.get(id).run,
    'benchmark.runs/list': ({ offset, limit }) => runs.list(offset, limit),
    'benchmark.runs/grid': ({ id, filter, search, offset, limit }) => {
      const record = runs.get(id)
      const positions = resultsOf(record).find(filter, search.trim())
      return { total: positions.length, items: positions.slice(offset, offset + limit).map(at => gridRow(record, at)) }
    },
    'benchmark.runs/results': ({ id, caseId }) => {
      const record = runs.get(id)
      const position = runs.positionOf(record.key, caseId)
      return { case: runs.caseAt(record.key, position), results: resultsOf(record).finished(position, position + 1) }
    },
    'benchmark.runs/cancel': ({ id }) => runner.cancel(id),
    'benchmark.runs/retry': ({ id, spendingCap }) => runner.retry(id, spendingCap),
    'benchmark.runs/resume': ({ id, spendingCap }) => runner.resume(id, spendingCap),
    'benchmark.runs/delete': ({ id }) => {
      runs.delete(id)
      return {}
    },
    'benchmark.runs/export': async ({ id, format, cursor = 0 }) => {
      const record = runs.get(id)
      const { run, key } = record
      const read = (from: number, to: number) => ({
        cases: runs.cases(key, from, to),
        results: resultsOf(record).finished(from, to),
      })
      return exportRun({ run, read }, format, cursor, await createRedactor(ctx, run.folder ? [run.folder] : []))
    },
  }
}
