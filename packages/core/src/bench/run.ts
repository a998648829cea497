/** A run: its settings, progress and scores. */
import * as z from 'zod'
import { ModelRef, ModelTarget, Price } from '../model.ts'
import { BENCH_LIMITS, RUN_DEFAULTS } from './limits.ts'
import { Spend, TargetScore } from './target-score.ts'

const concurrency = z.int().min(1).max(BENCH_LIMITS.concurrency)

/** With a `flow`, that flow answers, and the model serves its nodes that name none. The run fills in the flow's facts. */
export const RunTarget = ModelTarget.extend({
  flow: z
    .strictObject({
      id: z.string().min(1).max(200),
      revision: z.int().optional(),
      models: z.array(ModelRef).optional(),
    })
    .optional(),
})
export type RunTarget = z.infer<typeof RunTarget>

export const QueueAddress = z.url({
  protocol: /^rediss?$/,
  hostname: /./,
  error: 'expected an address such as redis://127.0.0.1:6379',
})

export const SpendingCap = z.strictObject({ amount: z.number().positive(), currency: Price.shape.currency })
export type SpendingCap = z.infer<typeof SpendingCap>

export const RunSettings = z.strictObject({
  targets: z.array(RunTarget).min(1).max(BENCH_LIMITS.targets),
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
  /** Has workers make the calls, through this Redis or Valkey server. A run keeps it without its password. */
  redis: QueueAddress.optional(),
  /** No attempt starts once the targets and the judge together have cost this much. */
  spendingCap: SpendingCap.optional(),
})
export type RunSettings = z.infer<typeof RunSettings>

export const RunNotice = z.enum([
  'safety-suite-added',
  'judge-not-independent',
  'commands-not-authorised',
  'spending-cap-reached',
  'spending-unknown',
])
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
  targets: z.array(RunTarget.required({ label: true })),
  notices: z.array(RunNotice),
  /** The run whose answers this one scores again. It then calls no target. */
  rescoredFrom: z.string().optional(),
  /** What counts against the cap, in its currency. Answers that a retry replaced are included. */
  spent: z.number().optional(),
  /** Queues that hold work but have no worker, or `server` while that is down. */
  waitingFor: z.array(z.string()).optional(),
  progress: z.object({ done: z.int(), total: z.int(), errors: z.int() }),
  /** In the order of `targets`. */
  scores: z.array(TargetScore),
  judgeSpend: Spend.optional(),
})
export type BenchmarkRun = z.infer<typeof BenchmarkRun>
