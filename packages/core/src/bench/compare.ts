/** Paired comparisons: two targets on the same cases, in one run or in two. */
import { FALSE_WINNER_RATE, growthToSettle, holm, signFlipTest } from '../statistics/paired-test.ts'
import { SCORE_PARTS, SCORE_POINTS, type ScorePart, type ScoreSheet } from './score-sheet.ts'
import type { Basis, Comparison, TargetScore } from './target-score.ts'

/** Differences in points below this are rounding noise. */
const LEVEL = 1e-12

const POINTS: Record<Basis, Partial<Record<ScorePart, number>>> = {
  total: SCORE_POINTS,
  objective: { objective: 100 },
  judge: { judge: 100 },
}

/** The positions that one case has on the two sides. */
export type CasePair = readonly [number, number]

export interface Side {
  sheet: ScoreSheet
  score: Pick<TargetScore, 'total'>
}

/** A comparison before it is known how many others are made with it. */
export type Evidence = Omit<Comparison, 'verdict'>

/** Each case's part in the difference, in points. Undefined when the sides have nothing in common on some part. */
function differencesOn(basis: Basis, a: ScoreSheet, b: ScoreSheet, pairs: readonly CasePair[]) {
  const byCase = new Float64Array(pairs.length)
  const isPaired = new Uint8Array(pairs.length)
  for (const part of SCORE_PARTS) {
    const points = POINTS[basis][part]
    if (points === undefined) continue
    const gaps = new Float64Array(pairs.length)
    let count = 0
    pairs.forEach(([inA, inB], at) => {
      // Means of unequally many repetitions differ in shape, which the test would take for a lean.
      const kept = Math.min(a.graded(inA), b.graded(inB))
      if (kept === 0) return
      const [ofA, ofB] = [a.share(part, inA, kept), b.share(part, inB, kept)]
      if (ofA.count === 0 || ofA.count !== ofB.count) return
      gaps[at] = ofA.sum - ofB.sum
      isPaired[at] = 1
      count += ofA.count
    })
    if (count === 0) return undefined
    gaps.forEach((gap, at) => (byCase[at]! += (gap * points) / count))
  }
  return byCase.filter((_, at) => isPaired[at])
}

const roundedUp = (count: number): number => {
  const unit = 10 ** Math.max(0, Math.floor(Math.log10(count)) - 1)
  return Math.ceil(count / unit) * unit
}

/**
 * Compares totals where both sides have one, else checks, else the judge's scores. Null when nothing is graded on both.
 * `family` is the number of comparisons that are made together.
 */
export function weigh(
  a: Side,
  b: Side,
  pairs: readonly CasePair[],
  { family, isSameJudge }: { family: number; isSameJudge: boolean },
): Evidence | null {
  const hasTotals = a.score.total !== null && b.score.total !== null
  const bases: Basis[] = !isSameJudge ? ['objective'] : [...(hasTotals ? ['total' as const] : []), 'objective', 'judge']
  for (const basis of bases) {
    const all = differencesOn(basis, a.sheet, b.sheet, pairs)
    if (!all) continue
    const differences = Array.from(all.filter(difference => Math.abs(difference) > LEVEL))
    const ahead = differences.filter(difference => difference > 0).length
    const growth = growthToSettle(differences, family)
    return {
      basis,
      difference: growth === null ? 0 : differences.reduce((sum, difference) => sum + difference, 0),
      cases: all.length,
      ahead,
      behind: differences.length - ahead,
      leftOut: pairs.filter(([inA, inB]) => a.sheet.graded(inA) === 0 || b.sheet.graded(inB) === 0).length,
      pValue: signFlipTest(differences),
      moreCases: growth && roundedUp(Math.max(1, all.length * (growth - 1))),
    }
  }
  return null
}

/** Verdicts such that, among equals, the chance of any winner in the whole `family` is at most 5%. */
export function decide<Item extends Evidence>(items: readonly Item[], family: number): (Item & Comparison)[] {
  const pValues = items.map(({ pValue }) => pValue)
  return holm(pValues, family).map((pValue, at) => {
    const item = items[at]!
    if (pValue > FALSE_WINNER_RATE) return { ...item, pValue, verdict: 'too-close' }
    return { ...item, pValue, verdict: item.difference > 0 ? 'better' : 'worse', moreCases: null }
  })
}

export const pairCount = (targets: number): number => (targets * (targets - 1)) / 2

const OPPOSITES = { better: 'worse', worse: 'better', 'too-close': 'too-close' } as const

/** A run's own verdict on target `a` against target `b`. */
export function comparisonOf(scores: readonly TargetScore[], a: number, b: number): Comparison | undefined {
  const stored = scores[Math.min(a, b)]!.versus.find(({ target }) => target === Math.max(a, b))
  if (!stored) return undefined
  const { target: _target, ...comparison } = stored
  if (a < b) return comparison
  const { verdict, difference, ahead, behind } = comparison
  return { ...comparison, verdict: OPPOSITES[verdict], difference: 0 - difference, ahead: behind, behind: ahead }
}
