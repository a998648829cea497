/** One row for each result. */
import { type BenchmarkResult, type BenchmarkRun, costOf } from '@dsh-works/core'
import { csvHeader, csvRows } from '@dsh-works/kit/tables'
import type { RenderedCase } from '../../api.ts'
import type { Report } from './report.ts'
import { checkLines, remarks } from './words.ts'

interface Row {
  result: BenchmarkResult
  testCase: RenderedCase
  target: BenchmarkRun['targets'][number]
}

const COLUMNS: Record<string, (row: Row) => string | number | undefined> = {
  case: ({ result }) => result.caseId,
  target: ({ target }) => target.label,
  model: ({ result }) => result.model,
  repetition: ({ result }) => result.repetition,
  outcome: ({ result }) => result.outcome,
  check_score: ({ result }) => result.score,
  judge_score: ({ result }) => result.judge?.score,
  latency_ms: ({ result }) => result.latencyMs,
  input_tokens: ({ result }) => result.usage?.input,
  output_tokens: ({ result }) => result.usage?.output,
  cache_read_tokens: ({ result }) => result.usage?.cacheRead,
  cache_write_tokens: ({ result }) => result.usage?.cacheWrite,
  cost: ({ result: { usage }, target: { price } }) => usage && price && Number(costOf(usage, price).toPrecision(12)),
  currency: ({ target }) => target.price?.currency,
  prompt: ({ testCase }) => testCase.prompt,
  answer: ({ result }) => result.output,
  checks: ({ testCase, result }) => checkLines(testCase, result).join('\n'),
  judge_reason: ({ result }) => result.judge?.reason,
  remarks: ({ result }) => remarks(result).join('\n'),
}

export const csv: Report = {
  extension: 'csv',
  mediaType: 'text/csv',
  sections: [
    {
      head: () => csvHeader(Object.keys(COLUMNS)),
      rows(run, entries) {
        const rows = entries.flatMap(({ testCase, results }) =>
          results.map(result => ({ result, testCase, target: run.targets[result.target]! })),
        )
        return csvRows(rows.map(row => Object.values(COLUMNS).map(cell => cell(row))))
      },
    },
  ],
  end: '',
}
