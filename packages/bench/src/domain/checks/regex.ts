/** A JavaScript regular expression matches somewhere in the text. */
import { type CheckKind, verdict, withLineFeeds } from './kind.ts'
import { withinTimeLimit } from './time-limit.ts'

// V8 keeps its own bounded cache of compiled expressions, by source and flags.
const compile = ({ value, flags }: { value: string; flags?: string }): RegExp => new RegExp(value, flags)

export const regex: CheckKind<'regex'> = {
  run(check, text) {
    const pattern = compile(check)
    const match = withinTimeLimit('The regular expression', () => pattern.exec(withLineFeeds(text)))
    return verdict(match !== null, match?.[0])
  },
  assertUsable: compile,
}
