/** The number of words, which white space separates, lies in a range. */
import { type CheckKind, verdict } from './kind.ts'

export const words: CheckKind<'words'> = {
  run({ min = 0, max = Infinity }, text) {
    const count = text.match(/\S+/g)?.length ?? 0
    return verdict(count >= min && count <= max, String(count))
  },
  assertUsable({ min, max }) {
    if (min === undefined && max === undefined) throw new Error('A count of words needs "min" or "max".')
    if ((min ?? 0) > (max ?? Infinity)) throw new Error('"min" is more than "max".')
  },
}
