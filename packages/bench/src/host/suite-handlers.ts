/** The methods of `benchmark.suites`. */
import { type Context, createRedactor, type Handlers } from '@dsh-works/kit/host'
import type { suiteMethods } from '../api.ts'
import {
  FIRST_CASE,
  outlineOf,
  readCase,
  revisionOf,
  tryCase,
  withCase,
  withHeading,
  withoutCase,
  withRevision,
} from '../domain/editing.ts'
import { importFile, previewFile } from '../domain/import/index.ts'
import { commandsOf, renderCase } from '../domain/suite.ts'
import { exportSuite } from './suite-export.ts'
import type { SuiteStore } from './suite-store.ts'

export const suiteHandlers = (ctx: Context, suites: SuiteStore): Handlers<typeof suiteMethods> => ({
  'benchmark.suites/list': () => suites.list(),
  'benchmark.suites/cases': ({ id, offset, limit }) => {
    const { cases } = suites.get(id)
    return { total: cases.length, items: cases.slice(offset, offset + limit).map(renderCase) }
  },
  'benchmark.suites/commands': ({ id }) => {
    const suite = suites.get(id)
    return { commands: commandsOf(suite), revision: revisionOf(suite) }
  },
  'benchmark.suites/preview': previewFile,
  'benchmark.suites/import': file => {
    const imported = importFile(file)
    return { ...imported, suite: suites.add(imported.suite) }
  },
  'benchmark.suites/outline': ({ id, search, offset, limit }) => outlineOf(suites.get(id), search, offset, limit),
  'benchmark.suites/case': ({ id, caseId }) => {
    const found = suites.get(id).cases.find(testCase => testCase.id === caseId)
    return found ? withRevision(found) : null
  },
  'benchmark.suites/create': ({ copyOf, ...heading }) =>
    suites.create({
      schemaVersion: 1,
      ...heading,
      cases: copyOf === undefined ? [FIRST_CASE] : suites.get(copyOf).cases,
    }),
  'benchmark.suites/rename': ({ id, was, ...heading }) => suites.change(id, suite => withHeading(suite, heading, was)),
  'benchmark.suites/saveCase': ({ id, case: written, replaces }) => {
    const testCase = readCase(written)
    suites.change(id, suite => withCase(suite, testCase, replaces))
    return withRevision(testCase)
  },
  'benchmark.suites/deleteCase': ({ id, ...expected }) => {
    suites.change(id, suite => withoutCase(suite, expected))
    return {}
  },
  'benchmark.suites/try': ({ case: written, answer }) => tryCase(written, answer),
  'benchmark.suites/export': async ({ id, format, cursor }) =>
    exportSuite(suites.get(id), format, cursor, await createRedactor(ctx)),
  'benchmark.suites/delete': ({ id }) => {
    suites.delete(id)
    return {}
  },
})
