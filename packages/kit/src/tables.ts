/** Tables for spreadsheets and Markdown, in which text stays text. */
import { stringify } from 'csv-stringify/sync'

type Cell = string | number | undefined

/** A text that a spreadsheet would run as a formula gets an apostrophe in front. */
export const csvRows = (rows: Cell[][]): string =>
  stringify(rows, { escape_formulas: true, record_delimiter: 'windows', quoted_match: /[\n\r;\t]/ })

/** Excel reads UTF-8 only after a byte-order mark. */
export const csvHeader = (names: string[]): string => `\uFEFF${csvRows([names])}`

/** On one line, and kept from becoming markup, a link or a mention. */
export const markdownText = (text: string): string =>
  text.replace(/\s+/g, ' ').replace(/[\\`*_[\]<>|~&#!$@]|:(?=\/\/)/g, '\\$&')

export const markdownRow = (cells: string[]): string => `| ${cells.map(markdownText).join(' | ')} |\n`

/** The first row is the header. */
export const markdownTable = ([head = [], ...rows]: string[][]): string =>
  `${markdownRow(head)}${'|---'.repeat(head.length)}|\n${rows.map(markdownRow).join('')}`
