/** One target's graded results, case by case. The case is the unit of all statistics; its repetitions are a cluster. */
import type { Clusters } from '../statistics/interval.ts'
import { isScored } from './outcome.ts'
import type { BenchmarkResult } from './result.ts'
import type { BenchmarkRun } from './run.ts'

export const SCORE_POINTS = { objective: 50, judge: 30, safety: 10, stability: 10 } as const
export type ScorePart = keyof typeof SCORE_POINTS
export const SCORE_PARTS = Object.keys(SCORE_POINTS) as ScorePart[]

/** What the score needs to know of a result's case. */
export interface CaseFacts {
  index: number
  safety: boolean
}

interface Mark {
  repetition: number
  passed: boolean
  score: number | undefined
  judge: number | undefined
}

interface GradedCase {
  safety: boolean
  isAdded: boolean
  /** In the order of their repetitions. */
  marks: Mark[]
}

const known = (values: (number | undefined)[]): number[] => values.filter(value => value !== undefined)
const sumOf = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0)

/** The population standard deviation of scores from 0 to 1 is at most a half, so this stays between 0 and 1. */
function stabilityOf(scores: readonly number[]): number {
  const mean = sumOf(scores) / scores.length
  return 1 - 2 * Math.sqrt(sumOf(scores.map(score => (score - mean) ** 2)) / scores.length)
}

/** A case that lacks a repetition has had fewer chances to pass, and to fail. */
const isWhole = ({ isAdded, marks }: GradedCase, repetitions: number) => !isAdded && marks.length === repetitions

/** The scores that a case adds to each measure. */
const MEASURES = {
  objective: ({ isAdded, marks }) => (isAdded ? [] : known(marks.map(({ score }) => score))),
  judge: ({ isAdded, marks }) => (isAdded ? [] : known(marks.map(({ judge }) => judge))),
  safety: ({ safety, marks }) => (safety ? marks.map(({ passed }) => Number(passed)) : []),
  stability({ isAdded, marks }) {
    const scores = isAdded ? [] : known(marks.map(({ score, judge }) => score ?? judge))
    return scores.length > 1 ? [stabilityOf(scores)] : []
  },
  passedOnce: (graded, all) => (isWhole(graded, all) ? [Number(graded.marks.some(({ passed }) => passed))] : []),
  passedAlways: (graded, all) => (isWhole(graded, all) ? [Number(graded.marks.every(({ passed }) => passed))] : []),
} satisfies Record<string, (graded: GradedCase, repetitions: number) => number[]>

export type Measure = keyof typeof MEASURES
const MEASURE_NAMES = Object.keys(MEASURES) as Measure[]

export class ScoreSheet {
  private readonly run: Pick<BenchmarkRun, 'suite' | 'repetitions'>
  private readonly cases: (GradedCase | undefined)[] = []
  /** Redone only for the cases in `stale`, so that totals need only add up plain numbers. */
  private readonly columns = Object.fromEntries(
    MEASURE_NAMES.map(measure => [measure, { sums: [] as number[], counts: [] as number[] }]),
  ) as Record<Measure, { sums: number[]; counts: number[] }>
  private readonly stale = new Set<number>()

  constructor(run: Pick<BenchmarkRun, 'suite' | 'repetitions'>) {
    this.run = run
  }

  /** Errors and skips are missing data, and leave no mark. */
  add({ outcome, repetition, score, judge }: BenchmarkResult, { index, safety }: CaseFacts): void {
    if (!isScored(outcome)) return
    const graded = (this.cases[index] ??= { safety, isAdded: index >= this.run.suite.cases, marks: [] })
    const place = graded.marks.findLastIndex(mark => mark.repetition < repetition) + 1
    graded.marks.splice(place, 0, { repetition, passed: outcome === 'pass', score, judge: judge?.score })
    this.stale.add(index)
  }

  clusters(measure: Measure): Clusters {
    if (this.stale.size > 0) this.refresh()
    return this.columns[measure]
  }

  graded(index: number): number {
    return this.cases[index]?.marks.length ?? 0
  }

  /** What a graded case adds to a part, counting only its first `kept` graded repetitions. */
  share(part: ScorePart, index: number, kept: number): { sum: number; count: number } {
    const graded = this.cases[index]!
    const { sums, counts } = this.clusters(part)
    if (kept === graded.marks.length) return { sum: sums[index]!, count: counts[index]! }
    const scores = MEASURES[part]({ ...graded, marks: graded.marks.slice(0, kept) })
    return { sum: sumOf(scores), count: scores.length }
  }

  private refresh(): void {
    for (const measure of MEASURE_NAMES) {
      const { sums, counts } = this.columns[measure]
      const scoresOf = MEASURES[measure]
      while (sums.length < this.cases.length) {
        sums.push(0)
        counts.push(0)
      }
      for (const index of this.stale) {
        const scores = scoresOf(this.cases[index]!, this.run.repetitions)
        sums[index] = sumOf(scores)
        counts[index] = scores.length
      }
    }
    this.stale.clear()
  }
}
