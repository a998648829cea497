/** Runs on their way out. Data is redacted before it is formatted, so no escaping can hide a secret. */
import { type BenchmarkResult, type BenchmarkRun, type Redactor, WorksError } from '@dsh-works/core'
import type { ExportPiece } from '@dsh-works/kit'
import type { RenderedCase, ReportFormat } from '../api.ts'
import { pagesOf } from '../domain/plan.ts'
import { reports } from '../domain/reports/index.ts'
import { slugOf } from './suite-store.ts'

export interface RunSource {
  run: BenchmarkRun
  read(from: number, to: number): { cases: RenderedCase[]; results: BenchmarkResult[] }
}

/** A report goes over the run's pages once for each of its sections. The cursor counts those pieces. */
export function exportRun(source: RunSource, format: ReportFormat, cursor: number, redactor: Redactor): ExportPiece {
  const { extension, mediaType, sections, end } = reports[format]
  const pages = pagesOf(source.run)
  const section = sections[Math.floor(cursor / pages.length)]
  if (!section) throw new WorksError('invalid', `The export has no piece ${cursor}.`)
  const { from, to } = pages[cursor % pages.length]!
  const { cases, results } = source.read(from, to)

  const run = redactor.value(source.run)
  // Grouped before redaction, which may make two ids alike.
  const byCase = Map.groupBy(results, result => result.caseId)
  const entries = cases.map(testCase => redactor.value({ testCase, results: byCase.get(testCase.id) ?? [] }))
  const isLast = cursor === sections.length * pages.length - 1
  return {
    filename: `bench-${slugOf(run.suite.name)}-${run.id}.${extension}`,
    mediaType,
    text: (from === 0 ? section.head(run) : '') + section.rows(run, entries, from === 0) + (isLast ? end : ''),
    redactions: redactor.count,
    next: isLast ? undefined : cursor + 1,
  }
}
