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

const share = z.number().nullable()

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
  rank: z.int().nullable(),
  unranked: z.array(UnrankedReason),
  latencyMs: z.object({ median: z.number(), p95: z.number() }).nullable(),
  spend: Spend,
  /** Answers made without `reasoning_effort`, because the route rejected it. */
  effortDropped: z.int(),
})
export type TargetScore = z.infer<typeof TargetScore>
