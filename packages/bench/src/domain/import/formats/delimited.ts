/** CSV and TSV, as spreadsheets and people save them. */
import { BENCH_LIMITS } from '@dsh-works/core'
import { countLineFeeds, refusal } from '@dsh-works/kit/documents/text'
import { CsvError, parse } from 'csv-parse/sync'
import { assertRowCount, type Format, listed, quoted, type Row } from '../content.ts'
import { isKnownColumn } from '../mapping.ts'

interface Line {
  number: number
  /** Without the empty cells at its end. */
  cells: string[]
}

const DELIMITERS = [',', ';', '\t', '|']
const MAX_TITLE_LINES = 10
/** How much of a file is tried with each delimiter. */
const HEAD_LINES = 30
const HEAD_LENGTH = 100_000

const OPTIONS = { record_delimiter: '\n', relax_quotes: true, relax_column_count: true, ltrim: true }

/** Leaves out empty lines, and stops after `limit` others. */
function readLines(text: string, delimiter: string, limit: number): { lines: Line[]; unclosedAt?: number } {
  const lines: Line[] = []
  const physical = text.split('\n')
  let number = 1
  const keep = (record: string[]): string[] | null => {
    // Stray quotes are tolerated within a line. One that ran on until another row's quote has swallowed rows.
    if (record.some(cell => cell.startsWith('"') && cell.includes('\n')) && !physical[number - 1]!.includes('"""')) {
      throw new CsvError('CSV_QUOTE_NOT_CLOSED', 'Quote not closed')
    }
    const cells = record.map(cell => cell.trimEnd())
    cells.length = cells.findLastIndex(Boolean) + 1
    if (cells.length > 0) lines.push({ number, cells })
    number += record.reduce((sum, cell) => sum + countLineFeeds(cell), 1)
    return cells.length > 0 ? cells : null
  }
  try {
    parse(text, { ...OPTIONS, delimiter, on_record: keep, to: limit })
    return { lines }
  } catch (error) {
    if (error instanceof CsvError) return { lines, unclosedAt: number }
    throw error
  }
}

/** The line with the most column names that we know; failing that, the first that is as full as most. */
function findHeader(lines: readonly Line[]): { index: number; known: number } {
  const head = lines.slice(0, HEAD_LINES)
  const widths = head.map(({ cells }) => cells.length)
  const usual = widths.toSorted((a, b) => a - b)[widths.length >> 1] ?? 0
  const firstFull = widths.findIndex(width => width >= usual)
  // Below the first full line, a single known word is more likely a value.
  const known = head.slice(0, MAX_TITLE_LINES + 1).map(({ cells }, index) => {
    const count = new Set(cells.filter(isKnownColumn)).size
    return count > 1 || index === firstFull ? count : 0
  })
  const most = Math.max(0, ...known)
  const isOneColumn = most === 0 && widths[0] === 1 && isKnownColumn(head[0]!.cells[0]!)
  const index = most > 0 ? known.indexOf(most) : isOneColumn ? 0 : firstFull
  return { index, known: most }
}

/** Known names count for most, unless the lines below them do not fit: then they are words within a cell. */
function plausibility(lines: readonly Line[]): number {
  const { index, known } = findHeader(lines)
  const width = lines[index]?.cells.length ?? 0
  const fitting = lines.slice(index).filter(({ cells }) => cells.length > 1 && cells.length <= width).length
  const below = lines.length - index
  return fitting + (index === 0 || fitting * 2 > below ? known * HEAD_LINES : 0)
}

function guessDelimiter(text: string, usual: string): string {
  const head = text.slice(0, HEAD_LENGTH)
  return [usual, ...DELIMITERS]
    .map(delimiter => ({ delimiter, score: plausibility(readLines(head, delimiter, HEAD_LINES).lines) }))
    .reduce((best, next) => (next.score > best.score ? next : best)).delimiter
}

const MMLU_HEADER = ['question', 'A', 'B', 'C', 'D', 'answer']

/** MMLU's own files have no header. */
const isBareMmlu = (lines: readonly Line[]): boolean =>
  lines.length > 1 && lines.every(({ cells }) => cells.length === MMLU_HEADER.length && /^[A-D]$/.test(cells.at(-1)!))

function columnNames({ number, cells }: Line, filename: string): string[] {
  const names = new Set<string>()
  cells.forEach((cell, index) => {
    const name = cell.trim() || `Column ${index + 1}`
    if (names.has(name)) throw refusal(`${filename}, line ${number}`, `two columns are named ${quoted(name)}.`)
    names.add(name)
  })
  return [...names]
}

export const delimited =
  (usualDelimiter: string): Format =>
  (source, filename) => {
    const { 0: hint = '', 1: declared } = /^"?sep=(.)"?[,;\t]*$/im.exec(source.slice(0, source.indexOf('\n'))) ?? []
    const text = source.slice(hint.length)
    const delimiter = declared ?? guessDelimiter(text, usualDelimiter)
    const { lines, unclosedAt } = readLines(text, delimiter, BENCH_LIMITS.cases + HEAD_LINES + 1)
    if (unclosedAt) throw refusal(`${filename}, line ${unclosedAt}`, 'a quote opens here and does not close.')
    if (isBareMmlu(lines)) lines.unshift({ number: 0, cells: MMLU_HEADER })
    const { index } = findHeader(lines)
    const header = lines[index]
    if (!header) throw refusal(filename, 'the file is empty.')
    assertRowCount(lines.length - index - 1, filename)

    const columns = columnNames(header, filename)
    const skipped = lines.slice(0, index)
    const rows: Row[] = []
    for (const line of lines.slice(index + 1)) {
      const { number, cells } = line
      if (cells.length > columns.length) {
        throw refusal(
          `${filename}, line ${number}`,
          `it has ${cells.length} cells, but the header names ${columns.length}. Put quotes around a cell that holds ${quoted(delimiter)}, or name the column.`,
        )
      }
      if (header.cells.every((name, column) => cells[column] === name)) skipped.push(line)
      else
        rows.push({ place: `line ${number}`, cells: Object.fromEntries(cells.map((cell, at) => [columns[at], cell])) })
    }
    const places = listed(skipped.map(({ number }) => `line ${number}`))
    const warnings = places ? [`Left out as titles or repeated headers: ${places}.`] : []
    // A margin that a spreadsheet left empty is no column.
    const isUsed = (name: string, at: number) => header.cells[at] || rows.some(({ cells }) => cells[name])
    return { table: { columns: columns.filter(isUsed), rows, semicolons: delimiter === ';', warnings } }
  }
