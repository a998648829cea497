/** Turns the column of expected answers into checks. */
import type { TextCheck } from '@dsh-works/core'
import { refusal } from '@dsh-works/kit/documents/text'
import type { FieldMapping } from '../../api.ts'
import { letterAt } from '../answers/options.ts'
import { type Answered, letterIn, rightOptions } from './choices.ts'
import { quoted, type Table } from './content.ts'
import { decimalMarks, disambiguated, isAmbiguous, losesDigits, numberIn } from './expected-numbers.ts'
import { cellText } from '@dsh-works/kit/documents/scalars'

type CheckType = NonNullable<FieldMapping['check']>

/** A worked solution that ends as GSM8K's do. */
const FINAL_ANSWER = /(?:^|\s)#### ?(\S.{0,79})$/

/** A list of one answer is that answer. */
export const expectedText = (cell: unknown): string =>
  cellText(Array.isArray(cell) && cell.length < 2 ? cell[0] : cell).trim()

const finalAnswer = (expected: string): string => FINAL_ANSWER.exec(expected)?.[1] ?? expected

/** Leading zeros mark a code, such as a postcode. */
const isQuantity = (cell: string): boolean => !/^0\d/.test(cell) && numberIn(cell) !== undefined

export function guessCheck(
  { rows }: Table,
  { prompt, expected, choices }: FieldMapping & { expected: string },
): CheckType {
  if (choices?.length) return 'choice'
  if (/^__expected/i.test(expected)) return 'equals'
  const answers = rows.flatMap(({ cells }) => (cellText(cells[prompt]) && expectedText(cells[expected])) || [])
  if (answers.length === 0) return 'contains'
  if (answers.every(isQuantity) || answers.some(text => finalAnswer(text) !== text && isQuantity(finalAnswer(text))))
    return 'number'
  // The options are then in the prompt. As a word, "A" would be found in nearly any reply.
  return answers.every(answer => (letterIn(answer) ?? 'Z') <= 'J') ? 'choice' : 'contains'
}

const containing = (value: string): TextCheck => ({ type: 'contains', value, ignoreCase: true, wholeWord: true })

function numberChecks(rows: readonly Answered[], table: Table, warnings: string[]): TextCheck[] {
  const answers = rows.map(({ expected }) => finalAnswer(expected))
  const marks = decimalMarks(answers)
  const [mark = '.'] = marks
  const doubtful = rows.find(({ expected }) => isAmbiguous(expected) && finalAnswer(expected) === expected)
  if (doubtful && (marks.size > 1 || (marks.size === 0 && table.semicolons))) {
    const cause = `${quoted(doubtful.expected)} may have decimals or thousands, and the other rows do not settle it.`
    throw refusal(doubtful.where, `${cause} Leave out the thousands separator, or add a 0 to the decimals.`)
  }
  const grouped =
    marks.size === 0 && rows.find(({ expected }) => /^\D*\d+,\d{3}\D*$/.test(expected) && isAmbiguous(expected))
  if (grouped)
    warnings.push(`${grouped.where}: the comma in ${quoted(grouped.expected)} is read as a thousands separator.`)
  const long = answers.findIndex(losesDigits)
  if (long >= 0) warnings.push(`${rows[long]!.where}: integers too long for a number check are matched as text.`)

  return answers.map((answer, at) => {
    if (losesDigits(answer)) return containing(answer)
    const value = numberIn(disambiguated(answer, marks.size === 1 ? mark : '.'))
    if (value === undefined) throw refusal(rows[at]!.where, `the answer ${quoted(answer)} is not a number.`)
    return { type: 'number', value }
  })
}

/** No reply is likely to repeat more than this word for word. */
const MAX_QUOTABLE_LENGTH = 200

function containsChecks(rows: readonly Answered[], _table: Table, warnings: string[]): TextCheck[] {
  const answers = rows.map(({ expected }) => finalAnswer(expected))
  const long = rows[answers.findIndex(answer => answer.length > MAX_QUOTABLE_LENGTH)]
  if (long) warnings.push(`${long.where}: a reply passes only if it repeats this long answer word for word.`)
  const words = rows.filter((_, at) => !isQuantity(answers[at]!))
  if (words[0] && words.length * 2 < rows.length) {
    warnings.push(
      `${words[0].where}: ${quoted(words[0].expected)} is not a number, so every answer is matched as text.`,
    )
  }
  return answers.map(containing)
}

/** Each gives one check for each row. They see all rows at once, since one row may settle how to read another. */
export const CHECKS_FOR: Record<
  CheckType,
  (rows: readonly Answered[], table: Table, warnings: string[]) => TextCheck[]
> = {
  number: numberChecks,
  contains: containsChecks,
  equals: rows => rows.map(({ expected }) => ({ type: 'equals', value: expected })),
  regex: rows => rows.map(({ expected }) => ({ type: 'regex', value: expected })),
  choice: (rows, { columns }) =>
    rightOptions(rows, columns).map((position, at) => {
      const { options } = rows[at]!
      return { type: 'choice', value: letterAt(position), ...(options && { options: options.texts }) }
    }),
}
