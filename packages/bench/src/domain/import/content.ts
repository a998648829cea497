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

export type Content = { table: Table } | { suite: unknown }

/** `text` has no byte-order mark, and its lines end in line feeds. */
export type Format = (text: string, filename: string) => Content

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
