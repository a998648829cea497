/** The whole text is the value, apart from the space around it. */
import { foldCase } from '../answers/whole-word.ts'
import { type CheckKind, verdict, withLineFeeds } from './kind.ts'

/** Line endings and the composition of accents are invisible to a reader, so they never tell two texts apart. */
export function comparable(text: string, ignoreCase: boolean | undefined): string {
  const plain = withLineFeeds(text).normalize()
  return ignoreCase ? foldCase(plain) : plain
}

export const equals: CheckKind<'equals'> = {
  run({ value, ignoreCase }, text) {
    const answer = text.trim()
    return verdict(comparable(answer, ignoreCase) === comparable(value.trim(), ignoreCase), answer)
  },
}
