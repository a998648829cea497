/** Turns the column of expected answers into checks. */
import type { TextCheck } from '@dsh-works/core'
import { refusal } from '@dsh-works/kit/documents/text'
import type { FieldMapping } from '../../api.ts'
import { letterAt } from '../answers/options.ts'
import { type Answered, letterIn, rightOptions } from './choices.ts'
import { quoted, type Table } from './content.ts'
import { areLabels, knownSetOf, labelOf, labelsIn } from './labels.ts'
import type { Notes } from './notes.ts'
import { decimalMarks, disambiguated, isAmbiguous, losesDigits, numberIn } from './expected-numbers.ts'
import { cellText, isRecord } from '@dsh-works/kit/documents/scalars'

type CheckType = NonNullable<FieldMapping['check']>

/** A worked solution that ends as GSM8K's do. */
const FINAL_ANSWER = /(?:^|\s)#### ?(\S.{0,79})$/

/** What a column's answers are read with. */
export interface Reading {
  table: Table
  mapping: FieldMapping
  notes: Notes
}

/** The right answers in a cell: one, a list, or SQuAD's `{ text: [...] }`. Undefined for any other structure. */
export function answersIn(cell: unknown): string[] | undefined {
  const items = [isRecord(cell) && Array.isArray(cell.text) ? cell.text : cell].flat()
  if (items.some(item => isRecord(item) || Array.isArray(item))) return undefined
  return [...new Set(items.map(item => cellText(item).trim()))].filter(Boolean)
}

const finalAnswer = (expected: string): string => FINAL_ANSWER.exec(expected)?.[1] ?? expected

/** Leading zeros mark a code, such as a postcode. */
const isQuantity = (cell: string): boolean => !/^0\d/.test(cell) && numberIn(cell) !== undefined

export function guessCheck(
  { rows }: Table,
  { prompt, expected, choices }: FieldMapping & { expected: string },
): CheckType {
  if (choices?.length) return 'choice'
  if (/^__expected/i.test(expected)) return 'equals'
  const byRow = rows.map(
    ({ cells }) => ((prompt === undefined || cellText(cells[prompt])) && answersIn(cells[expected])) || [],
  )
  const answers = byRow.flat()
  if (answers.length === 0) return 'contains'
  if (answers.every(isQuantity) || answers.some(text => finalAnswer(text) !== text && isQuantity(finalAnswer(text))))
    return 'number'
  // The options are then in the prompt. As a word, "A" would be found in nearly any reply.
  if (answers.every(answer => (letterIn(answer) ?? 'Z') <= 'J')) return 'choice'
  // Several answers in one row are spellings of one thing, which a reply may well use together.
  return byRow.every(row => row.length < 2) && !answers.some(isQuantity) && areLabels(answers) ? 'label' : 'contains'
}

const containing = (value: string): TextCheck => ({ type: 'contains', value, ignoreCase: true, wholeWord: true })

function numberChecks(rows: readonly Answered[], { table, mapping, notes }: Reading): TextCheck[] {
  const answers = rows.map(({ expected }) => finalAnswer(expected))
  const { decimalMark } = mapping
  const marks = decimalMark ? new Set([decimalMark]) : decimalMarks(answers)
  const [mark = '.'] = marks
  const doubtful = rows.find(({ expected }) => isAmbiguous(expected) && finalAnswer(expected) === expected)
  if (doubtful && (marks.size > 1 || (marks.size === 0 && table.semicolons))) {
    const cause = `${quoted(doubtful.expected)} may have decimals or thousands, and the other rows do not settle it.`
    throw refusal(doubtful.where, `${cause} Set decimalMark in the mapping to "." or ",".`)
  }
  const grouped =
    marks.size === 0 && rows.find(({ expected }) => /^\D*\d+,\d{3}\D*$/.test(expected) && isAmbiguous(expected))
  if (grouped) notes.add(`${grouped.where}: the comma in ${quoted(grouped.expected)} is read as a thousands separator.`)
  const long = answers.findIndex(losesDigits)
  if (long >= 0) notes.add(`${rows[long]!.where}: integers too long for a number check are matched as text.`)

  return answers.map((answer, at) => {
    if (losesDigits(answer)) return containing(answer)
    const value = numberIn(disambiguated(answer, marks.size === 1 ? mark : '.'))
    if (value === undefined) throw refusal(rows[at]!.where, `the answer ${quoted(answer)} is not a number.`)
    return { type: 'number', value }
  })
}

/** No reply is likely to repeat more than this word for word. */
const MAX_QUOTABLE_LENGTH = 200

function containsChecks(rows: readonly Answered[], { notes }: Reading): TextCheck[] {
  const answers = rows.map(({ expected }) => finalAnswer(expected))
  const long = rows[answers.findIndex(answer => answer.length > MAX_QUOTABLE_LENGTH)]
  if (long) notes.add(`${long.where}: a reply passes only if it repeats this long answer word for word.`)
  const words = rows.filter((_, at) => !isQuantity(answers[at]!))
  if (words[0] && words.length * 2 < rows.length) {
    notes.add(`${words[0].where}: ${quoted(words[0].expected)} is not a number, so every answer is matched as text.`)
  }
  return answers.map(answer => {
    const options = knownSetOf(answer)
    return options ? { type: 'label', value: labelOf(answer), options } : containing(answer)
  })
}

function labelChecks(rows: readonly Answered[]): TextCheck[] {
  const options = labelsIn(rows.map(({ expected }) => expected))
  return rows.map(({ expected, where }) => {
    if (!options) throw refusal(where, 'a label check needs a column with 2 to 26 different answers.')
    return { type: 'label', value: labelOf(expected), options }
  })
}

/** Each gives one check for each row. They see all rows at once, since one row may settle how to read another. */
export const CHECKS_FOR: Record<CheckType, (rows: readonly Answered[], reading: Reading) => TextCheck[]> = {
  number: numberChecks,
  contains: containsChecks,
  label: labelChecks,
  equals: rows => rows.map(({ expected }) => ({ type: 'equals', value: expected })),
  'starts-with': rows => rows.map(({ expected }) => ({ type: 'starts-with', value: expected })),
  regex: rows => rows.map(({ expected }) => ({ type: 'regex', value: expected })),
  choice: (rows, { table, mapping }) =>
    rightOptions(rows, table.columns, mapping.answerAs).map((position, at) => {
      const { options } = rows[at]!
      return { type: 'choice', value: letterAt(position), ...(options && { options: options.texts }) }
    }),
}
