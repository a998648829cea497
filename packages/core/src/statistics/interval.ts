/** 95% intervals for means of scores from 0 to 1, where the scores of one cluster are not independent. */
import { normalCut } from './normal.ts'

export interface Interval {
  low: number
  high: number
}

export interface Estimate extends Interval {
  mean: number
}

/** For each cluster, the sum and the number of its scores. Empty clusters count for nothing. */
export interface Clusters {
  sums: readonly number[]
  counts: readonly number[]
}

const Z = normalCut(0.025)
/** Smaller sums of squares are rounding noise. */
const NO_SPREAD = 1e-12

/**
 * Agresti and Coull's limit, for the scores of 0 or `top` that have this mean and variance. For passes and failures
 * `top` is 1, and the limit is theirs. Scores that all agree still leave room for the zeros that a few cases may have
 * missed, where a normal or bootstrap interval would shrink to a point.
 */
function lowerLimit(mean: number, variance: number, size: number): number {
  if (mean <= 0) return 0
  const top = Math.min(1, mean + variance / mean)
  const padded = size + Z * Z
  const centre = ((size * mean) / top + (Z * Z) / 2) / padded
  return top * Math.max(0, centre - Z * Math.sqrt((centre * (1 - centre)) / padded))
}

/** The sum, over clusters, of the product of their residuals on two measures. */
function coSpread(a: Clusters, meanA: number, b: Clusters, meanB: number): number {
  let sum = 0
  for (let at = 0; at < a.sums.length; at++) {
    sum += (a.sums[at]! - meanA * a.counts[at]!) * (b.sums[at]! - meanB * b.counts[at]!)
  }
  return sum
}

/** The mean of all the scores. Its sample size is the number of clusters, or less when their sizes differ (Kish). */
export function estimateMean(clusters: Clusters): Estimate | null {
  const { sums, counts } = clusters
  let [sum, count, squaredCounts] = [0, 0, 0]
  for (let at = 0; at < sums.length; at++) {
    sum += sums[at]!
    count += counts[at]!
    squaredCounts += counts[at]! ** 2
  }
  if (count === 0) return null
  const mean = sum / count
  const size = count ** 2 / squaredCounts
  const variance =
    size > 1 ? (coSpread(clusters, mean, clusters, mean) / squaredCounts) * (size / (size - 1)) : Infinity
  return { mean, low: lowerLimit(mean, variance, size), high: 1 - lowerLimit(1 - mean, variance, size) }
}

export interface Term {
  weight: number
  clusters: Clusters
  estimate: Estimate
}

/** A measure that never varied may yet move with any other. */
function correlation(a: Term, b: Term): number {
  const spread = (x: Term, y: Term) => coSpread(x.clusters, x.estimate.mean, y.clusters, y.estimate.mean)
  const [ofA, ofB] = [spread(a, a), spread(b, b)]
  return ofA < NO_SPREAD || ofB < NO_SPREAD ? 1 : Math.max(0, spread(a, b) / Math.sqrt(ofA * ofB))
}

/** A weighted sum of means over the same clusters. The distances to its terms' limits add as errors do (Zou's MOVER). */
export function estimateSum(terms: readonly Term[]): Estimate {
  const mean = terms.reduce((sum, { weight, estimate }) => sum + weight * estimate.mean, 0)
  const pairs = terms.flatMap(a => terms.map(b => ({ a, b, together: correlation(a, b) })))
  function reach(limit: keyof Interval): number {
    const distance = ({ weight, estimate }: Term) => weight * (estimate[limit] - estimate.mean)
    return Math.sqrt(pairs.reduce((sum, { a, b, together }) => sum + together * distance(a) * distance(b), 0))
  }
  return { mean, low: Math.max(0, mean - reach('low')), high: mean + reach('high') }
}
