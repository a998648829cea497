/** Reads a column of expected numbers. The column as a whole says whether 1.234 and 1,234 have decimals. */
import { findNumerals } from '../answers/numerals.ts'
import { toPlainText } from '../answers/plain-text.ts'
import { fromDecimal, fromNumber, isEqual, toNumber } from '../answers/rational.ts'

const MAX_CELL_LENGTH = 80
const PLAIN = /^-?\d+(?:\.\d+)?$/
/** (7) and 7-. A bracket with a comma in it may be a point, such as (3,5), unless the comma groups thousands. */
const LEDGER_NEGATIVE = /^\((\d+(?:,\d{3})*(?:\.\d+)?)\)$|^([\d.,]+)-$/
const AMBIGUOUS = /(?<![\d.,])[1-9]\d{0,2}([.,])\d{3}(?![\d.,])/

/** A cell that is one number, perhaps with a currency or a percent sign. */
export function numberIn(cell: string): number | undefined {
  if (cell.length > MAX_CELL_LENGTH || !/[\d０-９¼-¾]/.test(cell)) return undefined
  if (PLAIN.test(cell)) return Number(cell)
  const text = toPlainText(cell)
    .text.replace(/^\+|[$€£¥₹] ?| ?[$€£¥₹元]$/g, '')
    .replace(LEDGER_NEGATIVE, '-$1$2')
  const [numeral] = findNumerals(text)
  const isWhole = numeral?.start === 0 && numeral.end === text.length && !numeral.weak
  const value = isWhole && numeral.value ? toNumber(numeral.value) : NaN
  return Number.isFinite(value) ? value : undefined
}

/** Whether an integer is too long for a double to hold. */
export function losesDigits(written: string): boolean {
  const digits = written.replace(/[,\s]/g, '')
  if (!/^-?\d{16,}$/.test(digits)) return false
  return !Number.isFinite(Number(digits)) || !isEqual(fromDecimal(digits), fromNumber(Number(digits)))
}

export const isAmbiguous = (cell: string): boolean => AMBIGUOUS.test(cell)

/** The decimal marks that the unambiguous cells use, or imply by grouping with the other. */
export function decimalMarks(cells: readonly string[]): Set<string> {
  const marks = new Set<string>()
  for (const cell of cells) {
    const found = isAmbiguous(cell) ? undefined : cell.match(/[.,](?=\d)/g)
    if (!found) continue
    const last = found.at(-1)!
    marks.add(found.length > 1 && found[0] === last ? (last === '.' ? ',' : '.') : last)
  }
  return marks
}

/** Rewrites an ambiguous cell so that it is one no longer. */
export const disambiguated = (cell: string, decimalMark: string): string =>
  cell.replace(AMBIGUOUS, (digits, mark: string) => digits.replace(mark, mark === decimalMark ? '.' : ''))
