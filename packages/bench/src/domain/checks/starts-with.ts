/** The text begins with the value, apart from the space before it. */
import { comparable } from './equals.ts'
import { type CheckKind, verdict } from './kind.ts'

export const startsWith: CheckKind<'starts-with'> = {
  run(check, text) {
    const [answer, value] = check.exact ? [text, check.value] : [text.trimStart(), check.value.trimStart()]
    return verdict(comparable(answer, check).startsWith(comparable(value, check)), answer)
  },
}
