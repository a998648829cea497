/** The built-in suites and the imported ones. */
import { createHash } from 'node:crypto'
import { type BenchmarkSuite, WorksError } from '@dsh-works/core'
import type { Store } from '@dsh-works/kit/host'
import type { SuiteSummary } from '../api.ts'
import { summarizeSuite } from '../domain/suite.ts'
import { builtInSuites } from '../suites/index.ts'

export const isBuiltIn = (id: string): boolean => Object.hasOwn(builtInSuites, id)

export const slugOf = (name: string): string =>
  name
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
    ?.join('-')
    .slice(0, 40) ?? 'suite'

export class SuiteStore {
  private readonly store: Store

  constructor(store: Store) {
    this.store = store
  }

  /** Built-in suites first, then the imported ones from the newest. */
  list(): SuiteSummary[] {
    const imported = this.store.all<{ summary: string }>('SELECT summary FROM suites ORDER BY seq DESC')
    return [
      ...Object.entries(builtInSuites).map(([id, suite]) => ({ id, builtIn: true, ...summarizeSuite(suite) })),
      ...imported.map(row => JSON.parse(row.summary) as SuiteSummary),
    ]
  }

  get(id: string): BenchmarkSuite {
    if (isBuiltIn(id)) return builtInSuites[id]!
    const row = this.store.get<{ body: string }>('SELECT body FROM suites WHERE id = ?', id)
    if (!row) throw new WorksError('not-found', `There is no suite "${id}".`)
    return JSON.parse(row.body) as BenchmarkSuite
  }

  /** The id follows from the content, so an import never replaces another suite and never doubles one. */
  add(suite: BenchmarkSuite): SuiteSummary {
    const body = JSON.stringify(suite)
    const id = `${slugOf(suite.name)}-${createHash('sha256').update(body).digest('hex').slice(0, 10)}`
    const summary = { id, builtIn: false, ...summarizeSuite(suite) }
    this.store.durably(() => {
      this.store.run(
        'INSERT OR IGNORE INTO suites (id, summary, body) VALUES (?, ?, ?)',
        id,
        JSON.stringify(summary),
        body,
      )
      this.store.touch('suites')
    })
    return summary
  }

  delete(id: string): void {
    if (isBuiltIn(id)) throw new WorksError('conflict', 'A built-in suite cannot be deleted.')
    this.store.durably(() => {
      if (this.store.run('DELETE FROM suites WHERE id = ?', id) === 0) {
        throw new WorksError('not-found', `There is no suite "${id}".`)
      }
      this.store.touch('suites')
    })
  }
}
