/** The methods of `benchmark.suites`. */
import { type Context, createRedactor, type Handlers } from '@dsh-works/kit/host'
import type { suiteMethods } from '../api.ts'
import { importFile, previewFile } from '../domain/import/index.ts'
import { commandsOf, renderCase } from '../domain/suite.ts'
import { exportSuite } from './export.ts'
import type { SuiteStore } from './suite-store.ts'

export const suiteHandlers = (ctx: Context, suites: SuiteStore): Handlers<typeof suiteMethods> => ({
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
})
