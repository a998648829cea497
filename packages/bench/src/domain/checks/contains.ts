/** The value occurs in the text. */
import { wholeWordPositions } from '../answers/whole-word.ts'
import { comparable } from './equals.ts'
import { type CheckKind, verdict } from './kind.ts'

export const contains: CheckKind<'contains'> = {
  run(check, text) {
    const whole = comparable(text, check)
    const part = comparable(check.value, check)
    return verdict(check.wholeWord ? !wholeWordPositions(whole, part).next().done : whole.includes(part))
  },
}
