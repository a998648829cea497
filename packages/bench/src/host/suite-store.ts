/** The built-in suites and the user's own. */
import { hash, randomUUID } from 'node:crypto'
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

const idOf = ({ name }: BenchmarkSuite, digest: string): string => `${slugOf(name)}-${digest.slice(0, 10)}`

export class SuiteStore {
  private readonly store: Store

  constructor(store: Store) {
    this.store = store
  }

  /** Built-in suites first, then the others from the newest. */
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

  /** The id follows from the content, so an import never doubles a suite. One that was edited since is left as it is. */
  add(suite: BenchmarkSuite): SuiteSummary {
    const body = JSON.stringify(suite)
    return this.store.durably(() => {
      for (let seed = body; ;) {
        const id = idOf(suite, (seed = hash('sha256', seed)))
        const row = this.store.get<{ same: number }>('SELECT body = ? AS same FROM suites WHERE id = ?', body, id)
        if (!row || row.same) return this.write(id, suite, body)
      }
    })
  }

  create(suite: BenchmarkSuite): SuiteSummary {
    return this.store.durably(() => this.write(idOf(suite, hash('sha256', randomUUID())), suite))
  }

  /** Reads and writes in one transaction, so `change` sees what any other host has saved. */
  change(id: string, change: (suite: BenchmarkSuite) => BenchmarkSuite): SuiteSummary {
    if (isBuiltIn(id)) throw new WorksError('conflict', 'A built-in suite cannot be changed. Make a copy first.')
    return this.store.durably(() => this.write(id, change(this.get(id))))
  }

  private write(id: string, suite: BenchmarkSuite, body = JSON.stringify(suite)): SuiteSummary {
    const summary = { id, builtIn: false, ...summarizeSuite(suite) }
    this.store.run(
      `INSERT INTO suites (id, summary, body) VALUES (?, ?, ?)
       ON CONFLICT (id) DO UPDATE SET summary = excluded.summary, body = excluded.body`,
      id,
      JSON.stringify(summary),
      body,
    )
    this.store.touch('suites')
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
