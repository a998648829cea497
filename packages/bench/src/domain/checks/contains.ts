/** The value occurs in the text. */
import { wholeWordPositions } from '../answers/whole-word.ts'
import { comparable } from './equals.ts'
import { type CheckKind, verdict } from './kind.ts'

export const contains: CheckKind<'contains'> = {
  run({ value, ignoreCase, wholeWord }, text) {
    const whole = comparable(text, ignoreCase)
    const part = comparable(value, ignoreCase)
    return verdict(wholeWord ? !wholeWordPositions(whole, part).next().done : whole.includes(part))
  },
}
