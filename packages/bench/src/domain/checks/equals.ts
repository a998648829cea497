/** The whole text is the value, apart from the space around it. */
import { foldCase } from '../answers/whole-word.ts'
import { type CheckKind, verdict, withLineFeeds } from './kind.ts'

/** Line endings and the composition of accents are invisible to a reader, so only an exact check tells texts apart by them. */
export function comparable(text: string, { ignoreCase, exact }: { ignoreCase?: boolean; exact?: boolean }): string {
  if (exact) return ignoreCase ? text.toLowerCase() : text
  const plain = withLineFeeds(text).normalize()
  return ignoreCase ? foldCase(plain) : plain
}

export const equals: CheckKind<'equals'> = {
  run(check, text) {
    const [answer, value] = check.exact ? [text, check.value] : [text.trim(), check.value.trim()]
    return verdict(comparable(answer, check) === comparable(value, check), answer)
  },
}
