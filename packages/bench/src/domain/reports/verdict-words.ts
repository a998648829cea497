/** Intervals and comparisons in plain English. */
import {
  BENCH_LIMITS,
  type BenchmarkRun,
  type Comparison,
  formatPercent,
  formatPoints,
  leaderboard,
  mainComparisons,
  type TargetScore,
} from '@dsh-works/core'

export const NONE = '—'

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`

/** Limits are rounded outwards. `scale` takes them to points. */
export function formatInterval({ low, high }: { low: number; high: number }, scale = 1): string {
  const tenths = (limit: number) => Number((limit * scale * 10).toFixed(6))
  return `${(Math.floor(tenths(low)) / 10).toFixed(1)}–${(Math.ceil(tenths(high)) / 10).toFixed(1)}`
}

export const formatShareInterval = (limits: { low: number; high: number }): string => `${formatInterval(limits, 100)}%`

export const formatGap = (difference: number): string => formatPoints(Math.abs(difference), 100)

export const formatP = (pValue: number): string =>
  pValue < 0.001 ? 'p < 0.001' : `p = ${(Math.ceil(pValue * 1000) / 1000).toFixed(3)}`

/** What a suite would need to settle it. A number beyond what a suite may hold is of no use. */
export const casesToSettle = ({ moreCases }: Comparison): number | undefined =>
  moreCases !== null && moreCases <= BENCH_LIMITS.cases ? moreCases : undefined

const BASES = { total: 'the total', objective: 'the checks', judge: "the judge's score" }

export function comparisonLine(a: string, b: string, comparison: Comparison): string {
  const { verdict, basis, difference, cases, ahead, behind, leftOut, pValue } = comparison
  const more = casesToSettle(comparison)
  const gap = difference === 0 ? 'Level' : `${formatGap(difference)} points ${difference > 0 ? 'ahead' : 'behind'}`
  return [
    verdict === 'too-close' ? `${a} against ${b}: too close to call.` : `${a} is ${verdict} than ${b}.`,
    `${gap} on ${BASES[basis]}; higher on ${ahead} and lower on ${behind} of ${counted(cases, 'case')} (${formatP(pValue)}).`,
    leftOut > 0 && `Left out, as not graded on both sides: ${counted(leftOut, 'case')}.`,
    verdict === 'too-close' &&
      (more
        ? `If the gap is real, about ${counted(more, 'more case')} would settle it.`
        : 'The gap is too small to say how many more cases would settle it.'),
  ]
    .filter(Boolean)
    .join(' ')
}

export const verdictLines = ({ scores, targets }: BenchmarkRun): string[] =>
  mainComparisons(scores).map(({ a, b, comparison }) =>
    comparisonLine(targets[a]!.label, targets[b]!.label, comparison),
  )

function passedCells({ passed }: TargetScore): string[] {
  if (!passed) return [NONE, NONE, '0']
  const shares = [passed.once, passed.always].map(
    share => `${formatPercent(share.mean)} (${formatShareInterval(share)})`,
  )
  return [...shares, passed.cases.toLocaleString('en')]
}

export const consistencyTable = ({ scores, targets }: BenchmarkRun): string[][] => [
  ['Target', 'Passed at least once', 'Passed every time', 'Fully graded cases'],
  ...leaderboard(scores).map(score => [targets[score.target]!.label, ...passedCells(score)]),
]
