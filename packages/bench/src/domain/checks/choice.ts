/** The final answer is one option of a multiple-choice question. */
import { readChoice } from '../answers/choice.ts'
import { letterAt } from '../answers/options.ts'
import { type CheckKind, unreadable, verdict } from './kind.ts'

export const choice: CheckKind<'choice'> = {
  run({ value, options }, text, context) {
    const { answer, found } = readChoice(text, { ...context, options })
    return answer ? verdict(answer === value, found) : unreadable(found)
  },
  assertUsable({ value, options }) {
    const last = options && letterAt(options.length - 1)
    if (last && value > last)
      throw new Error(`The choice ${value} is not among the options, which run from A to ${last}.`)
  },
}
