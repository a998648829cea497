/** Connects Bench's methods to its stores and its runner. */
import { type BenchmarkSuite, type Outcome, WorksError } from '@dsh-works/core'
import {
  addRoute,
  createRedactor,
  describeModel,
  type Handlers,
  listCatalog,
  type PluginHost,
  type RunningPlugin,
} from '@dsh-works/kit/host'
import type { BenchApi, GridRow } from '../api.ts'
import { importFile, previewFile } from '../domain/import/index.ts'
import { planRun } from '../domain/plan.ts'
import { caseTitle } from '../domain/reports/words.ts'
import { commandsOf, renderCase } from '../domain/suite.ts'
import { exportRun, exportSuite } from './export.ts'
import { ResultStore } from './result-store.ts'
import { type RunRecord, RunStore } from './run-store.ts'
import { Runner } from './runner.ts'
import { isBuiltIn, SuiteStore } from './suite-store.ts'

export { migrations } from './migrations.ts'

export function start(host: PluginHost): RunningPlugin<BenchApi> {
  const { ctx, store } = host
  const suites = new SuiteStore(store)
  const runs = new RunStore(store)
  const runner = new Runner(host, runs)
  const resultsOf = ({ key }: RunRecord) => new ResultStore(store, key)
  const caseAt = ({ key }: RunRecord, position: number) => runs.cases(key, position, position + 1)[0]!

  function gridRow(record: RunRecord, position: number): GridRow {
    const testCase = caseAt(record, position)
    const outcomes = record.run.targets.map(() => Array<Outcome | null>(record.run.repetitions).fill(null))
    for (const { target, repetition, outcome } of resultsOf(record).outcomesAt(position)) {
      outcomes[target]![repetition - 1] = outcome
    }
    return { caseId: testCase.id, title: caseTitle(testCase), safety: testCase.safety === true, outcomes }
  }

  const handlers: Handlers<BenchApi> = {
    'benchmark/watch': ({ cursor }, signal) => store.watch(cursor, signal),

    'benchmark.models/list': () => listCatalog(ctx),
    'benchmark.models/describe': model => describeModel(ctx, model),
    'benchmark.models/addRoute': async route => ({ id: await addRoute(ctx, route) }),

    'benchmark.suites/list': () => suites.list(),
    'benchmark.suites/cases': ({ id, offset, limit }) => {
      const { cases } = suites.get(id)
      return { total: cases.length, items: cases.slice(offset, offset + limit).map(renderCase) }
    },
    'benchmark.suites/commands': ({ id }) => commandsOf(suites.get(id)),
    'benchmark.suites/preview': previewFile,
    'benchmark.suites/import': file => {
      const imported = importFile(file)
      return { ...imported, suite: suites.add(imported.suite) }
    },
    'benchmark.suites/export': async ({ id, format }) => exportSuite(suites.get(id), format, await createRedactor(ctx)),
    'benchmark.suites/delete': ({ id }) => {
      suites.delete(id)
      return {}
    },

    'benchmark.runs/start': async ({ suiteId, file, ...settings }) => {
      if (!suiteId === !file) throw new WorksError('invalid', 'Give either a suiteId or a file.')
      const imported = file && importFile(file)
      const suite: BenchmarkSuite = imported?.suite ?? suites.get(suiteId!)
      settings.allowCommands ||= suiteId !== undefined && isBuiltIn(suiteId)
      const run = await runner.start(planRun({ ...suite, id: suiteId }, settings, suites.get('safety')))
      return { ...run, imported: imported && { ...imported, commands: commandsOf(suite) } }
    },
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
      return { case: caseAt(record, position), results: resultsOf(record).finished(position, position + 1) }
    },
    'benchmark.runs/cancel': ({ id }) => runner.cancel(id),
    'benchmark.runs/retry': ({ id }) => runner.retry(id),
    'benchmark.runs/resume': ({ id }) => runner.resume(id),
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
  return { handlers, stop: () => runner.stop() }
}
