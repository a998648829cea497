/** Reads the options of multiple-choice rows, and works out how the expected column points to one of them. */
import { refusal } from '@dsh-works/kit/documents/text'
import type { FieldMapping } from '../../api.ts'
import { letterAt } from '../answers/options.ts'
import { quoted, type Row } from './content.ts'
import { cellText, isRecord } from '@dsh-works/kit/documents/scalars'

export interface Options {
  texts: string[]
  /** The file's own names for the options, where it has any. */
  labels?: string[]
}

/** A row that has an expected answer. `where` names its file and line. */
export interface Answered {
  where: string
  expected: string
  options?: Options
}

const MAX_OPTIONS = 26
const LIST_ITEM = /'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|([^\s,'"][^,]*)/gs
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r' }

const unescaped = (text: string): string =>
  text.replace(/\\(?:u([\da-f]{4})|x([\da-f]{2})|([ntr'"\\/]))/gi, (_, long?: string, short?: string, letter = '') =>
    letter ? (ESCAPES[letter] ?? letter) : String.fromCharCode(parseInt(long ?? short!, 16)),
  )

/** A list in JSON's, Python's or NumPy's notation, or items with a separator between them. */
function splitCell(cell: string): string[] {
  if (cell.startsWith('[') && cell.endsWith(']')) {
    return Array.from(
      cell.slice(1, -1).matchAll(LIST_ITEM),
      ([, single, double, bare]) => bare ?? unescaped(single ?? double!),
    )
  }
  return cell.split(['\n', '|', ';', '；', ',', '，', '、'].find(separator => cell.includes(separator)) ?? '\n')
}

function optionsInCell(cell: unknown): Options {
  if (Array.isArray(cell)) return { texts: cell.map(item => cellText(isRecord(item) ? (item.text ?? item) : item)) }
  if (!isRecord(cell)) return { texts: splitCell(cellText(cell).trim()) }
  if (!Array.isArray(cell.text)) return { texts: Object.values(cell).map(cellText), labels: Object.keys(cell) }
  return { texts: cell.text.map(cellText), labels: Array.isArray(cell.label) ? cell.label.map(cellText) : undefined }
}

const LETTERED = /^\(?([A-Za-z])(?:[.):] |[)、．]|\.(?![A-Za-z]\.))\s*(?=\S)/

/** Undefined for a row without options. */
export function readOptions({ cells }: Row, columns: readonly string[], where: string): Options | undefined {
  const found: Options =
    columns.length === 1 ? optionsInCell(cells[columns[0]!]) : { texts: columns.map(column => cellText(cells[column])) }
  const texts = found.texts.map(text => text.trim())
  texts.length = texts.findLastIndex(Boolean) + 1
  if (texts.length === 0) return undefined
  if (texts.length < 2 || texts.length > MAX_OPTIONS) {
    throw refusal(where, `a question needs from 2 to ${MAX_OPTIONS} options, and this one has ${texts.length}.`)
  }
  if (texts.includes('')) throw refusal(where, `option ${letterAt(texts.indexOf(''))} is empty.`)
  const isLettered = texts.every((text, index) => LETTERED.exec(text)?.[1]!.toUpperCase() === letterAt(index))
  return { ...found, texts: isLettered ? texts.map(text => text.replace(LETTERED, '')) : texts }
}

export const letterIn = (expected: string): string | undefined =>
  /^\(?([a-z])[.)]?$/i.exec(expected.normalize('NFKC'))?.[1]!.toUpperCase()

function byLetter({ expected, options }: Answered): number {
  if (options?.labels?.includes(expected)) return options.labels.indexOf(expected)
  const letter = letterIn(expected)
  if (letter) return letter.charCodeAt(0) - letterAt(0).charCodeAt(0)
  return (
    options?.texts.findIndex((text, index) => expected.replace(LETTERED, '$1 ') === `${letterAt(index)} ${text}`) ?? -1
  )
}

function byText({ expected, options }: Answered): number {
  const texts = options?.texts ?? []
  return texts.includes(expected)
    ? texts.indexOf(expected)
    : texts.findIndex(text => text.toLowerCase() === expected.toLowerCase())
}

const byIndex =
  (base: number) =>
  ({ expected, options }: Answered): number =>
    options && /^\d+(?:\.0+)?$/.test(expected) ? Number(expected) - base : -1

const FROM_ZERO = { id: 'index-from-0', name: 'a position counted from 0', find: byIndex(0) }

/** This layout counts from 0, which a short excerpt may not show. */
const MMLU_COLUMNS = ['question', 'subject', 'choices', 'answer']

const NOTATIONS = [
  { id: 'letter', name: 'a letter', find: byLetter },
  { id: 'text', name: "an option's text", find: byText },
  FROM_ZERO,
  { id: 'index-from-1', name: 'a position counted from 1', find: byIndex(1) },
]

/** The position of each row's right option. One notation has to fit every row, so that one row cannot be misread. */
export function rightOptions(
  rows: readonly Answered[],
  columns: readonly string[],
  answerAs: FieldMapping['answerAs'],
): number[] {
  const readings = NOTATIONS.filter(({ id }) => (answerAs ?? id) === id).map(({ id, name, find }) => {
    const positions = rows.map(find)
    const misfits = rows.filter(
      ({ options }, at) => positions[at]! < 0 || positions[at]! >= (options?.texts.length ?? MAX_OPTIONS),
    )
    return { id, name, positions, misfits }
  })
  const fromZero = readings.find(({ id }) => id === FROM_ZERO.id)
  if (
    fromZero?.misfits.length === 0 &&
    MMLU_COLUMNS.every(name => columns.some(column => column.toLowerCase() === name))
  )
    return fromZero.positions
  const [best, ...others] = readings.toSorted((a, b) => a.misfits.length - b.misfits.length)
  const [misfit] = best!.misfits
  if (misfit) {
    const cause = best!.misfits.length < rows.length ? `, read like the other rows as ${best!.name}` : ''
    throw refusal(misfit.where, `the answer ${quoted(misfit.expected)} is none of the options${cause}.`)
  }
  for (const other of best === readings[0] ? [] : others) {
    const row = other.misfits.length === 0 && rows.find((_, at) => other.positions[at] !== best!.positions[at])
    if (!row) continue
    const readAs = `${best!.name} or ${other.name}`
    throw refusal(
      row.where,
      `the answer ${quoted(row.expected)} may be ${readAs}, and no row settles it. Set answerAs in the mapping to ${best!.id} or ${other.id}.`,
    )
  }
  return best!.positions
}
