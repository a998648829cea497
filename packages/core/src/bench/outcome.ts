/** From checks and a verdict to the outcome of one result. */
import type { Check } from './checks.ts'
import type { CheckResult, Outcome } from './result.ts'
import type { BenchmarkRun } from './run.ts'

/** A judged answer passes only at or above this rubric score. */
export const JUDGE_PASS_MARK = 0.5

/** Whether an outcome says something about the model. Errors and skips do not. */
export const isScored = (outcome: Outcome): boolean => outcome !== 'error' && outcome !== 'skipped'

export const gradedCount = (counts: Record<Outcome, number>): number => counts.pass + counts.fail + counts.unreadable

/** The weighted share of checks passed; undefined for a case without checks. */
export function weightedScore(checks: readonly Check[], results: readonly CheckResult[]): number | undefined {
  let passed = 0
  let total = 0
  checks.forEach(({ weight = 1 }, index) => {
    total += weight
    if (results[index]?.status === 'pass') passed += weight
  })
  return total > 0 ? passed / total : undefined
}

/** A pass needs evidence: with no check and no verdict, there is none. */
export function outcomeOf(results: readonly CheckResult[], judgeScore: number | undefined): Outcome {
  if (results.some(result => result.status === 'unreadable')) return 'unreadable'
  if (results.some(result => result.status === 'fail')) return 'fail'
  if (judgeScore !== undefined) return judgeScore >= JUDGE_PASS_MARK ? 'pass' : 'fail'
  return results.length > 0 ? 'pass' : 'skipped'
}

export const isActive = ({ status }: BenchmarkRun): boolean => status === 'running' || status === 'cancelling'
