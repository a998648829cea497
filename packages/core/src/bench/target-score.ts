/** What a run reports of one target. */
import * as z from 'zod'
import { Usage } from '../model.ts'
import { Outcome } from './result.ts'

export const Spend = z.object({
  usage: Usage,
  /** Answers whose provider reported no usage. With any, tokens and cost are lower bounds. */
  unreported: z.int(),
  /** Null without a price, or when no usage at all was reported. */
  cost: z.object({ amount: z.number(), currency: z.string() }).nullable(),
})
export type Spend = z.infer<typeof Spend>

export const UnrankedReason = z.enum([
  'no-judge',
  'incomplete',
  'too-many-errors',
  'objective-unmeasured',
  'judge-unmeasured',
  'safety-unmeasured',
  'stability-unmeasured',
])
export type UnrankedReason = z.infer<typeof UnrankedReason>

/** What two targets are compared on. Each is in points out of 100. */
export const Basis = z.enum(['total', 'objective', 'judge'])
export type Basis = z.infer<typeof Basis>

/** How one target stands against another, on the cases that both had graded. */
export const Comparison = z.object({
  verdict: z.enum(['better', 'worse', 'too-close']),
  basis: Basis,
  /** In points; above 0 when the first is ahead. */
  difference: z.number(),
  /** The cases compared, and those of them on which the first is ahead and behind. */
  cases: z.int(),
  ahead: z.int(),
  behind: z.int(),
  /** Cases that one side or both had no graded result for. */
  leftOut: z.int(),
  /** Two-sided, and adjusted for the other comparisons of the run. */
  pValue: z.number(),
  /** About how many more cases like these would settle it. Null once it is settled, and when the scores are level. */
  moreCases: z.number().nullable(),
})
export type Comparison = z.infer<typeof Comparison>

const share = z.number().nullable()
const limits = z.object({ low: z.number(), high: z.number() })
const interval = limits.nullable()
const caseShare = limits.extend({ mean: z.number() })

export const TargetScore = z.object({
  /** The position in the run's `targets`. */
  target: z.int(),
  /** Results of the suite's own cases. */
  counts: z.record(Outcome, z.int()),
  /** Results of the safety cases that the run added. */
  addedCounts: z.record(Outcome, z.int()),
  /** Each from 0 to 1; null when not measured. */
  parts: z.object({ objective: share, judge: share, safety: share, stability: share }),
  /** Out of 100; null, like `rank`, whenever `unranked` gives a reason. */
  total: z.number().nullable(),
  /** 95% confidence intervals, each on the scale of its figure and null when that is. */
  intervals: z.object({ objective: interval, judge: interval, safety: interval, stability: interval, total: interval }),
  /** Of the `cases` that had every repetition graded, the shares that passed at least `once` and `always`. */
  passed: z.object({ cases: z.int(), once: caseShare, always: caseShare }).nullable(),
  /** Against each later target, once both have made all their attempts. */
  versus: z.array(Comparison.extend({ target: z.int() })),
  /** One more than the number of targets whose total is shown to be better. */
  rank: z.int().nullable(),
  unranked: z.array(UnrankedReason),
  latencyMs: z.object({ median: z.number(), p95: z.number() }).nullable(),
  spend: Spend,
  /** Answers made without `reasoning_effort`, because the route rejected it. */
  effortDropped: z.int(),
})
export type TargetScore = z.infer<typeof TargetScore>
