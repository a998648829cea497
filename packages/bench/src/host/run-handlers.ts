/** The methods of `benchmark.runs`. */
import { type BenchmarkSuite, type Outcome, WorksError } from '@dsh-works/core'
import { createRedactor, type Handlers, type PluginHost } from '@dsh-works/kit/host'
import type { GridRow, runMethods } from '../api.ts'
import { importFile } from '../domain/import/index.ts'
import { planRun } from '../domain/plan.ts'
import { caseTitle } from '../domain/reports/words.ts'
import { commandsOf } from '../domain/suite.ts'
import { exportRun } from './export.ts'
import { pinFlow } from './flow-target.ts'
import { ResultStore } from './result-store.ts'
import type { RunRecord, RunStore } from './run-store.ts'
import type { Runner } from './runner.ts'
import { isBuiltIn, type SuiteStore } from './suite-store.ts'

export function runHandlers(
  { ctx, store }: PluginHost,
  suites: SuiteStore,
  runs: RunStore,
  runner: Runner,
): Handlers<typeof runMethods> {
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

  return {
    'benchmark.runs/start': async ({ suiteId, file, ...settings }) => {
      if (!suiteId === !file) throw new WorksError('invalid', 'Give either a suiteId or a file.')
      const imported = file && importFile(file)
      const suite: BenchmarkSuite = imported?.suite ?? suites.get(suiteId!)
      settings.allowCommands ||= suiteId !== undefined && isBuiltIn(suiteId)
      settings.targets = await Promise.all(settings.targets.map(target => pinFlow(ctx, target)))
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
}
