/** A suite on its way out, in pieces small enough not to hold up the host. It is redacted before it is formatted. */
import { type BenchmarkSuite, type Redactor, WorksError } from '@dsh-works/core'
import type { ExportPiece } from '@dsh-works/kit'
import { stringify } from 'yaml'
import { revisionOf } from '../domain/editing.ts'
import { slugOf } from './suite-store.ts'

const CASES_PER_PIECE = 1_000
/** A cursor is a mark of the suite's revision times this, plus the number of the piece. */
const MAX_PIECES = 1_000

/** A document that ends with its `cases` is `opening`, the cases and `closing`, after any other fields. */
const FORMATS = {
  json: {
    write: (value: object) => `${JSON.stringify(value, null, 2)}\n`,
    opening: '{\n  "cases": [',
    between: ',',
    closing: '\n  ]\n}\n',
  },
  yaml: {
    write: (value: object) => stringify(value, { aliasDuplicateObjects: false }),
    opening: 'cases:\n',
    between: '',
    closing: '',
  },
}

export function exportSuite(
  suite: BenchmarkSuite,
  format: keyof typeof FORMATS,
  cursor: number | undefined,
  redactor: Redactor,
): ExportPiece {
  const first = Number.parseInt(revisionOf(suite).slice(0, 8), 16) * MAX_PIECES
  const piece = (cursor ?? first) - first
  const { cases: all, ...heading } = suite
  const [from, to] = [piece * CASES_PER_PIECE, (piece + 1) * CASES_PER_PIECE]
  if (from < 0 || from >= all.length) throw new WorksError('conflict', 'The suite was changed during its export.')

  const { write, opening, between, closing } = FORMATS[format]
  const cases = all.slice(from, to)
  const written = write(redactor.value(piece === 0 ? { ...heading, cases } : { cases }))
  const text = piece === 0 ? written : written.slice(opening.length)
  const isLast = to >= all.length
  const redactions = redactor.count
  return {
    filename: `${slugOf(redactor.value(suite.name))}.${format}`,
    mediaType: `application/${format}`,
    text: isLast ? text : text.slice(0, text.length - closing.length) + between,
    redactions,
    next: isLast ? undefined : first + piece + 1,
  }
}
