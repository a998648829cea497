/** The final answer is one of a few labels, such as yes or no. */
import { readLabel } from '../answers/choice.ts'
import { foldCase } from '../answers/whole-word.ts'
import { type CheckKind, unreadable, verdict } from './kind.ts'

export const label: CheckKind<'label'> = {
  run({ value, options }, text, context) {
    const { answer, found } = readLabel(text, options, context)
    return answer ? verdict(foldCase(answer) === foldCase(value), found) : unreadable(found)
  },
  assertUsable({ value, options }) {
    if (!options.map(foldCase).includes(foldCase(value)))
      throw new Error(`The label "${value}" is not among the options.`)
  },
}
