/** Results on their way out. Data is redacted before it is formatted, so no escaping can hide a secret. */
import type { ModelRef, Redactor } from '@dsh-works/core'
import type { ExportPiece } from '@dsh-works/kit'
import { csvHeader, csvRows, markdownTable } from '@dsh-works/kit/tables'
import type { TestResult } from '../api.ts'
import type { Mode } from '../domain/modes.ts'
import { remarkOn, resultTable } from '../domain/words.ts'
import type { TestStore } from './test-store.ts'

const MODELS_PER_PIECE = 50

const COLUMNS: Record<string, (result: TestResult) => string | number | null | undefined> = {
  tested_at: result => result.testedAt,
  provider: result => result.provider,
  model: result => result.model,
  mode: result => result.mode,
  status: result => result.status,
  tokens_per_second: result => result.tokensPerSecond,
  first_token_ms: result => result.firstTokenMs,
  first_answer_ms: result => result.firstAnswerMs,
  total_ms: result => result.totalMs,
  p95_tokens_per_second: result => result.p95?.tokensPerSecond,
  p95_first_token_ms: result => result.p95?.firstTokenMs,
  p95_first_answer_ms: result => result.p95?.firstAnswerMs,
  p95_total_ms: result => result.p95?.totalMs,
  requests: result => result.samples.length,
  output_tokens: result => result.outputTokens,
  cause: result => result.failure?.cause ?? result.noSpeed,
  error_code: result => result.failure?.code,
  http_status: result => result.failure?.httpStatus,
  note: remarkOn,
}

function markdown(results: TestResult[]): string {
  const extras = [
    ['Mode', 'Tested (UTC)', 'Note'],
    ...results.map(result => [result.mode, result.testedAt.slice(0, 16).replace('T', ' '), remarkOn(result)]),
  ]
  return markdownTable(resultTable(results).map((row, at) => [...row, ...extras[at]!]))
}

interface ExportRequest {
  mode: Mode
  format: 'markdown' | 'csv' | 'history-csv'
  cursor?: number
}

/** Only the history can be large, so only that comes in pieces. The cursor counts models. */
export function exportResults(
  tests: TestStore,
  models: ModelRef[],
  request: ExportRequest,
  redactor: Redactor,
): ExportPiece {
  const { mode, format, cursor = 0 } = request
  const isHistory = format === 'history-csv'
  const end = isHistory ? cursor + MODELS_PER_PIECE : models.length
  const results = models
    .slice(cursor, end)
    .flatMap(model => tests.history(mode, model, isHistory ? undefined : 1))
    // Neither is exported, so a secret in them must not count as a redaction.
    .map(({ samples, reply: _reply, ...result }) => ({ ...redactor.value(result), samples, reply: '' }))
  const name = `model-tests-${mode}${isHistory ? '-history' : ''}-${new Date().toISOString().slice(0, 10)}`
  const piece = { redactions: redactor.count, next: end < models.length ? end : undefined }
  if (format === 'markdown')
    return { ...piece, filename: `${name}.md`, mediaType: 'text/markdown', text: markdown(results) }
  const rows = csvRows(results.map(result => Object.values(COLUMNS).map(cell => cell(result) ?? undefined)))
  return {
    ...piece,
    filename: `${name}.csv`,
    mediaType: 'text/csv',
    text: (cursor === 0 ? csvHeader(Object.keys(COLUMNS)) : '') + rows,
  }
}
