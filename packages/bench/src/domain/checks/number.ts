/** The final answer is a number. */
import { readNumber } from '../answers/number.ts'
import { formsOf } from '../answers/numerals.ts'
import { fromNumber, isWithin } from '../answers/rational.ts'
import { type CheckKind, unreadable, verdict } from './kind.ts'

export const number: CheckKind<'number'> = {
  run({ value, tolerance = 0 }, text, context) {
    const { answer, found } = readNumber(text, context)
    if (!answer) return unreadable(found)
    const matches = formsOf(answer).some(form => isWithin(form, fromNumber(value), fromNumber(tolerance)))
    return verdict(matches, found)
  },
}
