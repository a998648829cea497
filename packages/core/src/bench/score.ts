/** The 100-point score, as a fold over results: adding one costs the same however many came before. */
import type { Price, Usage } from '../model.ts'
import { type Estimate, estimateMean, estimateSum } from '../statistics/interval.ts'
import { addUsage, costOf, NO_USAGE } from '../usage.ts'
import { type CasePair, comparisonOf, decide, type Evidence, pairCount, weigh } from './compare.ts'
import { gradedCount, isScored } from './outcome.ts'
import type { BenchmarkResult, Outcome } from './result.ts'
import type { BenchmarkRun } from './run.ts'
import { type CaseFacts, SCORE_PARTS, SCORE_POINTS, type ScorePart, ScoreSheet } from './score-sheet.ts'
import type { Comparison, Spend, TargetScore, UnrankedReason } from './target-score.ts'

const MAX_ERROR_PERCENT = 10

export type ScoredRun = Pick<BenchmarkRun, 'targets' | 'judge' | 'repetitions' | 'suite'>
export type RunTotals = Pick<BenchmarkRun, 'progress' | 'scores' | 'judgeSpend'>

/** Interpolates between the two nearest ranks. */
export function quantile(sorted: ArrayLike<number>, share: number): number {
  const position = (sorted.length - 1) * share
  const below = sorted[Math.floor(position)]!
  return below + (sorted[Math.ceil(position)]! - below) * (position % 1)
}

class SpendTally {
  private usage: Usage | undefined
  private unreported = 0

  add(usage: Usage | undefined, answered: boolean): void {
    if (usage) this.usage = addUsage(this.usage ?? NO_USAGE, usage)
    else if (answered) this.unreported++
  }

  at(price: Price | undefined): Spend {
    const cost = price && this.usage ? { amount: costOf(this.usage, price), currency: price.currency } : null
    return { usage: this.usage ?? NO_USAGE, unreported: this.unreported, cost }
  }
}

const noCounts = (): Record<Outcome, number> => ({ pass: 0, fail: 0, unreadable: 0, error: 0, skipped: 0 })

class TargetTally {
  done = 0
  effortDropped = 0
  readonly counts = noCounts()
  readonly addedCounts = noCounts()
  readonly spend = new SpendTally()
  readonly latencies: number[] = []
  readonly sheet: ScoreSheet

  constructor(run: ScoredRun) {
    this.sheet = new ScoreSheet(run)
  }

  get errors(): number {
    return this.counts.error + this.addedCounts.error
  }
}

const mapParts = <Value>(read: (part: ScorePart) => Value) =>
  Object.fromEntries(SCORE_PARTS.map(part => [part, read(part)])) as Record<ScorePart, Value>

const limitsOf = (estimate: Estimate | null) => estimate && { low: estimate.low, high: estimate.high }

function passedOf(sheet: ScoreSheet): TargetScore['passed'] {
  const [once, always] = [estimateMean(sheet.clusters('passedOnce')), estimateMean(sheet.clusters('passedAlways'))]
  const cases = sheet.clusters('passedOnce').counts.reduce((sum, count) => sum + count, 0)
  return once && always && { cases, once, always }
}

export class RunTally {
  private readonly run: ScoredRun
  private readonly targets: TargetTally[]
  private readonly judgeSpend = new SpendTally()
  /** By pair of targets. Only finished targets are compared, so an entry never goes stale. */
  private readonly evidence = new Map<string, Evidence | null>()

  constructor(run: ScoredRun) {
    this.run = run
    this.targets = run.targets.map(() => new TargetTally(run))
  }

  add(result: BenchmarkResult, facts: CaseFacts): void {
    const tally = this.targets[result.target]!
    const isAdded = facts.index >= this.run.suite.cases
    tally.done++
    ;(isAdded ? tally.addedCounts : tally.counts)[result.outcome]++
    if (result.effortDropped) tally.effortDropped++
    tally.spend.add(result.usage, result.latencyMs !== undefined)
    this.judgeSpend.add(result.judgeUsage, result.judge !== undefined && result.output !== '')
    tally.sheet.add(result, facts)
    if (isScored(result.outcome) && !isAdded && result.latencyMs !== undefined) tally.latencies.push(result.latencyMs)
  }

  sheetOf(target: number): ScoreSheet {
    return this.targets[target]!.sheet
  }

  totals(): RunTotals {
    const { suite, repetitions, judge } = this.run
    const perTarget = (suite.cases + suite.addedCases) * repetitions
    const scores = this.targets.map((tally, target) => this.score(tally, target, perTarget))
    this.compare(scores.filter(({ unranked }) => !unranked.includes('incomplete')))
    const ranked = scores.filter(({ total }) => total !== null)
    for (const score of ranked) {
      score.rank =
        1 + ranked.filter(other => comparisonOf(scores, other.target, score.target)?.verdict === 'better').length
    }
    const sum = (of: 'done' | 'errors') => this.targets.reduce((count, tally) => count + tally[of], 0)
    return {
      progress: { done: sum('done'), total: perTarget * scores.length, errors: sum('errors') },
      scores,
      judgeSpend: judge && this.judgeSpend.at(judge.price),
    }
  }

  /** Testing again with every result would give chance many more tries at a winner, so unfinished targets wait. */
  private compare(finished: TargetScore[]): void {
    if (finished.length < 2) return
    const { suite, targets } = this.run
    const family = pairCount(targets.length)
    let pairs: CasePair[] | undefined
    const side = (score: TargetScore) => ({ score, sheet: this.sheetOf(score.target) })
    const weighed = finished.flatMap((first, place) =>
      finished.slice(place + 1).flatMap(second => {
        const key = `${first.target}/${second.target}`
        if (!this.evidence.has(key)) {
          pairs ??= Array.from({ length: suite.cases + suite.addedCases }, (_, index) => [index, index])
          this.evidence.set(key, weigh(side(first), side(second), pairs, { family, isSameJudge: true }))
        }
        const evidence = this.evidence.get(key)
        return evidence ? [{ ...evidence, first, target: second.target }] : []
      }),
    )
    for (const { first, ...comparison } of decide(weighed, family)) first.versus.push(comparison)
  }

  private score(tally: TargetTally, target: number, expected: number): TargetScore {
    const { sheet } = tally
    const estimates = mapParts(part => estimateMean(sheet.clusters(part)))
    const parts = mapParts(part => estimates[part]?.mean ?? null)
    const unranked: UnrankedReason[] = []
    if (!this.run.judge) unranked.push('no-judge')
    if (tally.done < expected) unranked.push('incomplete')
    const attempts = gradedCount(tally.counts) + gradedCount(tally.addedCounts) + tally.errors
    if (tally.errors * 100 > attempts * MAX_ERROR_PERCENT) unranked.push('too-many-errors')
    if (this.run.judge && tally.done >= expected) {
      for (const part of SCORE_PARTS) if (parts[part] === null) unranked.push(`${part}-unmeasured`)
    }
    const term = (part: ScorePart) => ({
      weight: SCORE_POINTS[part],
      clusters: sheet.clusters(part),
      estimate: estimates[part]!,
    })
    const total = unranked.length > 0 ? null : estimateSum(SCORE_PARTS.map(term))
    const latencies = Float64Array.from(tally.latencies).sort()
    return {
      target,
      counts: { ...tally.counts },
      addedCounts: { ...tally.addedCounts },
      parts,
      total: total?.mean ?? null,
      intervals: { ...mapParts(part => limitsOf(estimates[part])), total: limitsOf(total) },
      passed: passedOf(sheet),
      versus: [],
      rank: null,
      unranked,
      latencyMs: latencies.length > 0 ? { median: quantile(latencies, 0.5), p95: quantile(latencies, 0.95) } : null,
      spend: tally.spend.at(this.run.targets[target]!.price),
      effortDropped: tally.effortDropped,
    }
  }
}

/** Scores in leaderboard order: ranked targets first, the others by their objective part, then by the judge's. */
export const leaderboard = (scores: readonly TargetScore[]): TargetScore[] =>
  scores.toSorted(
    (a, b) =>
      (a.rank ?? Infinity) - (b.rank ?? Infinity) ||
      (b.total ?? -1) - (a.total ?? -1) ||
      (b.parts.objective ?? -1) - (a.parts.objective ?? -1) ||
      (b.parts.judge ?? -1) - (a.parts.judge ?? -1),
  )

/** With more targets than this, a list of every pair is too long to read. */
const TARGETS_WITH_EVERY_PAIR = 4

/** The comparisons worth reading first, in leaderboard order: every pair of a few targets, or else the leader's. */
export function mainComparisons(scores: readonly TargetScore[]): { a: number; b: number; comparison: Comparison }[] {
  const order = leaderboard(scores.filter(({ unranked }) => !unranked.includes('incomplete'))).map(
    ({ target }) => target,
  )
  return order.slice(0, order.length > TARGETS_WITH_EVERY_PAIR ? 1 : undefined).flatMap((a, place) =>
    order.slice(place + 1).flatMap(b => {
      const comparison = comparisonOf(scores, a, b)
      return comparison ? [{ a, b, comparison }] : []
    }),
  )
}
