/** A run beside other runs, and what a run would cost. */
import { BENCH_LIMITS, BenchmarkRun, Comparison } from '@dsh-works/core'
import type { Api } from '@dsh-works/kit'
import * as z from 'zod'
import { byId, id, page } from './common.ts'
import { RunRequest } from './runs.ts'

const position = z.int().nonnegative()

/** A target of the run, and the one of the baseline that it is held against. */
const TargetPair = z.strictObject({ target: position, baselineTarget: position })
export type TargetPair = z.infer<typeof TargetPair>

/** `broke`: it passed every time, and no longer does. `fixed`: the reverse. `shifted`: it passes more or less often. */
export const CaseChange = z.enum(['broke', 'fixed', 'shifted'])
export type CaseChange = z.infer<typeof CaseChange>

export const PassCount = z.object({ passed: z.int(), graded: z.int() })
export type PassCount = z.infer<typeof PassCount>

export const RunComparison = z.object({
  /** Cases are shared when their content is the same, whatever their ids. */
  cases: z.object({ shared: z.int(), onlyInRun: z.int(), onlyInBaseline: z.int() }),
  /** With different judges only the checks are compared, though a judge still has a say in which results pass. */
  isSameJudge: z.boolean(),
  pairs: z.array(
    TargetPair.extend({
      /** Null when no shared case is graded on both sides. */
      comparison: Comparison.nullable(),
      changes: z.record(CaseChange, z.int()),
      /** Of the cases that broke, those that now never pass. */
      lost: z.int(),
    }),
  ),
})
export type RunComparison = z.infer<typeof RunComparison>

export const RelatedRun = BenchmarkRun.pick({ id: true, createdAt: true, status: true, suite: true }).extend({
  labels: z.array(z.string()),
  sharedCases: z.int(),
  /** For each target of the run asked about, the same target here. */
  counterparts: z.array(position.nullable()),
})
export type RelatedRun = z.infer<typeof RelatedRun>

const caseRow = z.object({ caseId: z.string(), title: z.string() })

const Range = z.object({ low: z.number(), high: z.number() })
export type Range = z.infer<typeof Range>

/** From the firmest: this model on these cases, this model on other cases, or the length of the prompts alone. */
export const EstimateBasis = z.enum(['same-cases', 'other-cases', 'guess'])
export type EstimateBasis = z.infer<typeof EstimateBasis>

export const EstimateLine = z.object({
  label: z.string(),
  /** Without retries. */
  calls: z.int(),
  /** Each makes calls of its own. */
  sessions: z.int(),
  inputTokens: Range,
  outputTokens: Range,
  cost: Range.extend({ currency: z.string() }).nullable(),
  /** The weakest that any of its cases rests on. */
  basis: EstimateBasis,
})
export type EstimateLine = z.infer<typeof EstimateLine>

export const RunEstimate = z.object({ targets: z.array(EstimateLine), judge: EstimateLine.optional() })
export type RunEstimate = z.infer<typeof RunEstimate>

export const verdictMethods = {
  /** Makes no call and stores nothing. */
  'benchmark.runs/estimate': { request: RunRequest, result: RunEstimate },
  /** Other ended runs that share a case with this one, newest first. */
  'benchmark.runs/related': { request: byId, result: z.array(RelatedRun) },
  /** Without `pairs`, each target meets its counterpart. */
  'benchmark.runs/compare': {
    request: z.strictObject({
      id,
      baseline: id,
      pairs: z.array(TargetPair).min(1).max(BENCH_LIMITS.targets).optional(),
    }),
    result: RunComparison,
  },
  /** The largest changes first. */
  'benchmark.runs/changes': {
    request: TargetPair.extend({ id, baseline: id, change: CaseChange, ...page }),
    result: z.object({
      total: z.int(),
      items: z.array(caseRow.extend({ baselineCaseId: z.string(), before: PassCount, after: PassCount })),
    }),
  },
  /** Each case in this run and the latest before it that have the target, oldest first. Cases that vary come first. */
  'benchmark.runs/trend': {
    request: z.strictObject({ id, target: position, ...page }),
    result: z.object({
      runs: z.array(BenchmarkRun.pick({ id: true, createdAt: true })),
      total: z.int(),
      /** A count is null where the run lacks the case, or graded none of its results. */
      items: z.array(caseRow.extend({ counts: z.array(PassCount.nullable()) })),
    }),
  },
} satisfies Api
