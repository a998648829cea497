/** A JavaScript regular expression matches somewhere in the text. */
import { type CheckKind, verdict, withLineFeeds } from './kind.ts'
import { withinTimeLimit } from '@dsh-works/kit/json/time-limit'

// V8 keeps its own bounded cache of compiled expressions, by source and flags.
const compile = ({ value, flags }: { value: string; flags?: string }): RegExp => new RegExp(value, flags)

/**
 * Without a repeated group or a back-reference, the start and each quantifier can stop at every position, and each
 * bar at most doubles the paths. Escaped and bracketed characters are counted too, which only raises the bound.
 */
function worstCaseSteps(source: string, text: string): number {
  if (/\)[*+{]|\\[1-9k]/.test(source)) return Infinity
  const count = (characters: RegExp) => source.match(characters)?.length ?? 0
  return source.length * (text.length + 1) ** (1 + count(/[*+{]/g)) * 2 ** count(/[|?]/g)
}

export const regex: CheckKind<'regex'> = {
  run(check, answer) {
    const text = check.exact ? answer : withLineFeeds(answer)
    const steps = worstCaseSteps(check.value, text)
    const match = withinTimeLimit('The regular expression', steps, () => compile(check).exec(text))
    return verdict(match !== null, match?.[0])
  },
  assertUsable: compile,
}
