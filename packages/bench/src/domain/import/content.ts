/** What every file format is read into, and how its faults are worded. */
import { BENCH_LIMITS } from '@dsh-works/core'
import { refusal } from '@dsh-works/kit/documents/text'

export interface Row {
  /** "line 7", or "item 7" where the parser gives no lines. */
  place: string
  cells: Record<string, unknown>
}

export interface Table {
  columns: string[]
  rows: Row[]
  /** Semicolons between cells suggest, but do not prove, commas for decimals. */
  semicolons?: boolean
  warnings: string[]
}

export type Content = { table: Table } | { suite: unknown } | { promptfoo: Record<string, unknown> }

/** `text` has no byte-order mark, and its lines end in line feeds. */
export type Format = (text: string, filename: string) => Content

/** How the programs that an import writes say that a check, and not the answer, is at fault. */
export const BROKEN_EXIT_CODE = 70

export function assertRowCount(count: number, filename: string): void {
  if (count > BENCH_LIMITS.cases) {
    throw refusal(filename, `a suite holds at most ${BENCH_LIMITS.cases.toLocaleString('en')} cases. Split the file.`)
  }
}

const MAX_LISTED = 8
const MAX_QUOTED_LENGTH = 60

export const quoted = (text: string): string =>
  JSON.stringify(text.length > MAX_QUOTED_LENGTH ? `${text.slice(0, MAX_QUOTED_LENGTH)}…` : text)

export function listed(items: readonly string[]): string {
  const more = items.length - MAX_LISTED
  return items.slice(0, MAX_LISTED).join(', ') + (more > 0 ? ` and ${more} more` : '')
}

export function assertColumns(wanted: readonly string[], columns: readonly string[], filename: string): void {
  const missing = wanted.find(column => !columns.includes(column))
  if (missing !== undefined) {
    throw refusal(filename, `there is no column ${quoted(missing)}. The columns are ${listed(columns.map(quoted))}.`)
  }
}
