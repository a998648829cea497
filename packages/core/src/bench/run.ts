/** A run: its settings, progress and scores. */
import * as z from 'zod'
import { ModelTarget, Usage } from '../model.ts'
import { BENCH_LIMITS, RUN_DEFAULTS } from './limits.ts'
import { Outcome } from './result.ts'

const concurrency = z.int().min(1).max(BENCH_LIMITS.concurrency)

export const RunSettings = z.strictObject({
  targets: z.array(ModelTarget).min(1).max(BENCH_LIMITS.targets),
  judge: ModelTarget.optional(),
  repetitions: z.int().min(1).max(BENCH_LIMITS.repetitions).default(RUN_DEFAULTS.repetitions),
  concurrency: concurrency.default(RUN_DEFAULTS.concurrency),
  perRoute: concurrency.default(RUN_DEFAULTS.perRoute),
  /** For one model call, or one whole session. */
  timeoutSeconds: z.number().positive().max(BENCH_LIMITS.timeoutSeconds).default(RUN_DEFAULTS.timeoutSeconds),
  /** Authorises the commands of a suite that is not built in. */
  allowCommands: z.boolean().default(false),
  /** The absolute path that the cases' `agent.folder` is relative to. */
  folder: z.string().min(1).max(4_096).optional(),
})
export type RunSettings = z.infer<typeof RunSettings>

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

export const RunNotice = z.enum(['safety-suite-added', 'judge-not-independent', 'commands-not-authorised'])
export type RunNotice = z.infer<typeof RunNotice>

export const BenchmarkRun = z.object({
  id: z.string(),
  /** `failed` means that the run itself could not go on; a run with errors among its results is `completed`. */
  status: z.enum(['running', 'cancelling', 'completed', 'cancelled', 'failed']),
  failure: z.string().optional(),
  createdAt: z.iso.datetime(),
  finishedAt: z.iso.datetime().optional(),
  suite: z.object({
    id: z.string().optional(),
    name: z.string(),
    cases: z.int(),
    /** Safety cases that follow the suite's own. They count toward the safety part alone. */
    addedCases: z.int(),
  }),
  ...RunSettings.shape,
  targets: z.array(ModelTarget.required({ label: true })),
  notices: z.array(RunNotice),
  progress: z.object({ done: z.int(), total: z.int(), errors: z.int() }),
  /** In the order of `targets`. */
  scores: z.array(TargetScore),
  judgeSpend: Spend.optional(),
})
export type BenchmarkRun = z.infer<typeof BenchmarkRun>
