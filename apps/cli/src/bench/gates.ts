/** Conditions that a run must meet for the command to exit with 0. A gate vouches only for a run that graded everything. */
import { InvalidArgumentError, Option } from '@commander-js/extra-typings'
import type { RunComparison } from '@dsh-works/bench/api'
import { comparisonLine, counted } from '@dsh-works/bench/words'
import { BENCH_LIMITS, type BenchmarkRun, type TargetScore, WorksError } from '@dsh-works/core'
import { wholeNumber } from '../input.ts'
import type { Bench } from './connect.ts'

export interface Gates {
  minScore?: number
  baseline?: string
  maxBroken?: number
}

interface Finding {
  passed: boolean
  /** Holds no text from a suite or a target, so it needs no redaction. */
  reason: string
}

export interface GateResult extends Finding {
  gate: 'min-score' | 'baseline'
  target: number
}

/** Adding up scores may leave a mean of exactly the minimum a hair below it. */
const ROUNDING = 1e-9

export const minScoreOption = () =>
  new Option(
    '--min-score <points>',
    "exit 1 if a target's total, or objective score without a judge, is under this, of 100",
  ).argParser(text => {
    const points = /^\d+(?:\.\d+)?%?$/.test(text) ? Number.parseFloat(text) : NaN
    // Someone who writes 0.8 means 80, and would get a gate that hardly anything misses.
    if (points > 0 && points <= 1)
      throw new InvalidArgumentError(
        `Scores are out of 100: for a share of ${points}, write ${Number((points * 100).toFixed(6))}.`,
      )
    if (points <= 100) return points
    throw new InvalidArgumentError('Expected points out of 100.')
  })

export const baselineOption = () =>
  new Option('--baseline <run>', 'exit 1 if a target is worse than in this run, or a case broke outright')

export const maxBrokenOption = () =>
  new Option(
    '--max-broken <number>',
    'with --baseline, the cases that may go from always to never passing (0)',
  ).argParser(wholeNumber(0, BENCH_LIMITS.cases))

/** Before the run, so that nothing is spent on a gate that cannot be judged. */
export async function assertGates(bench: Bench, { baseline, maxBroken }: Gates): Promise<void> {
  if (baseline === undefined) {
    if (maxBroken !== undefined) throw new WorksError('invalid', '--max-broken needs --baseline.')
    return
  }
  const { status, scores } = await bench('benchmark.runs/get', { id: baseline })
  if (status !== 'completed')
    throw new WorksError('invalid', `Run ${baseline} cannot be a baseline: it is not complete.`)
  if (scores.some(({ unranked }) => unranked.includes('too-many-errors'))) {
    throw new WorksError('invalid', `Run ${baseline} cannot be a baseline: over 10% of a target's attempts are errors.`)
  }
}

function gapIn({ status }: BenchmarkRun, { counts, addedCounts }: TargetScore): Finding | undefined {
  const [errors, skips] = [counts.error + addedCounts.error, counts.skipped + addedCounts.skipped]
  if (status !== 'completed') return { passed: false, reason: 'The run is not complete.' }
  if (errors > 0) return { passed: false, reason: `${counted(errors, 'attempt')} ended in an error.` }
  return skips > 0 ? { passed: false, reason: `The run skipped ${counted(skips, 'attempt')}.` } : undefined
}

function againstMinimum({ judge }: BenchmarkRun, { total, parts, unranked }: TargetScore, minimum: number): Finding {
  const points = judge ? total : parts.objective === null ? null : parts.objective * 100
  if (points === null)
    return { passed: false, reason: `It has no ${judge ? 'total' : 'score'}: ${unranked.join(', ')}.` }
  const passed = points + ROUNDING >= minimum
  // Rounded down, so that a miss never reads as the minimum itself.
  const shown = Math.floor((points + ROUNDING) * 100) / 100
  return { passed, reason: `Its ${judge ? 'total' : 'objective score'} is ${shown}; the minimum is ${minimum}.` }
}

function againstBaseline({ pairs, cases }: RunComparison, target: number, maxBroken: number): Finding {
  const pair = pairs.find(other => other.target === target)
  if (!pair) return { passed: false, reason: 'The baseline has no target with its settings, label or model.' }
  const { comparison, lost } = pair
  if (!comparison) return { passed: false, reason: 'No case with the same content is scored in both runs.' }
  const reason = [
    comparisonLine('This run', 'the baseline', comparison),
    lost > 0 && `${counted(lost, 'case')} went from always to never passing; --max-broken is ${maxBroken}.`,
    cases.onlyInRun > 0 && `Not in the baseline, or changed since: ${counted(cases.onlyInRun, 'case')}.`,
  ]
  return { passed: comparison.verdict !== 'worse' && lost <= maxBroken, reason: reason.filter(Boolean).join(' ') }
}

export function judgeGates(
  run: BenchmarkRun,
  { minScore, maxBroken = 0 }: Gates,
  compared: RunComparison | undefined,
): GateResult[] {
  return run.scores.flatMap(score => {
    const { target } = score
    const gap = gapIn(run, score)
    const results: GateResult[] = []
    if (minScore !== undefined)
      results.push({ gate: 'min-score', target, ...(gap ?? againstMinimum(run, score, minScore)) })
    if (compared) results.push({ gate: 'baseline', target, ...(gap ?? againstBaseline(compared, target, maxBroken)) })
    return results
  })
}
