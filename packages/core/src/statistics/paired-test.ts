/** Whether paired differences lean one way by more than chance. Between equals, each is as likely to have either sign. */
import { normalCut, normalTail } from './normal.ts'

/** The accepted chance of naming any winner among equals. */
export const FALSE_WINNER_RATE = 0.05
const WANTED_POWER = 0.8
/** So many of the largest differences are tried with every sign. */
const ENUMERATED = 10
const ROUNDING = 1e-9

function sumsOf(values: Iterable<number>): { sum: number; squares: number } {
  let [sum, squares] = [0, 0]
  for (const value of values) {
    sum += value
    squares += value * value
  }
  return { sum, squares }
}

/**
 * The two-sided sign-flip test, of differences other than 0. It is exact for up to ten. The sum of any smaller ones is
 * taken as normal, with a continuity correction, so a few heavy cases among many light ones do not mislead it.
 */
export function signFlipTest(differences: readonly number[]): number {
  const observed = Math.abs(sumsOf(differences).sum) * (1 - ROUNDING)
  const sizes = Float64Array.from(differences).map(Math.abs).sort()
  const rest = sizes.subarray(0, Math.max(0, sizes.length - ENUMERATED))
  const spread = Math.sqrt(sumsOf(rest).squares)
  const correction = spread / Math.sqrt(rest.length)

  let chances = new Map([[0, 1]])
  for (const size of sizes.subarray(rest.length)) {
    const next = new Map<number, number>()
    for (const [sum, chance] of chances) {
      for (const moved of [sum + size, sum - size]) next.set(moved, (next.get(moved) ?? 0) + chance / 2)
    }
    chances = next
  }
  let tail = 0
  for (const [sum, chance] of chances) {
    tail += chance * (rest.length > 0 ? normalTail((observed - sum - correction) / spread) : Number(sum >= observed))
  }
  return Math.min(1, 2 * tail)
}

/** Holm's adjustment, for `pValues` out of `family` tests. Those not made count as having found nothing. */
export function holm(pValues: readonly number[], family: number): number[] {
  const adjusted = [...pValues]
  let highest = 0
  const order = [...pValues.keys()].sort((a, b) => pValues[a]! - pValues[b]!)
  for (const [place, at] of order.entries()) {
    adjusted[at] = highest = Math.min(1, Math.max(highest, pValues[at]! * (family - place)))
  }
  return adjusted
}

/** By what factor the sample must grow to show a lean like this one four times in five; null when there is no lean. */
export function growthToSettle(differences: readonly number[], family: number): number | null {
  const { sum, squares } = sumsOf(differences)
  if (sum * sum <= squares * ROUNDING ** 2) return null
  const wanted = normalCut(FALSE_WINNER_RATE / 2 / family) + normalCut(1 - WANTED_POWER)
  return (wanted ** 2 * squares) / sum ** 2
}
