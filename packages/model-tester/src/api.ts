/** The Model tester's methods. `watch` reports the topics `models`, `results` and `settings`. */
import { ModelRef } from '@dsh-works/core'
import { type Api, ExportPiece, watchMethod } from '@dsh-works/kit'
import * as z from 'zod'
import { LIMITS, MODES } from './domain/modes.ts'

const nothing = z.strictObject({})
const mode = z.enum(MODES).default('quick')
const id = z.string().min(1).max(200)
const figure = z.number().nullable()

export const Cause = z.enum([
  'key',
  'no-key',
  'forbidden',
  'balance',
  'region',
  'rate-limit',
  'dns',
  'tls',
  'refused',
  'network',
  'cut',
  'parameter',
  'not-found',
  'not-chat',
  'too-long',
  'request',
  'server',
  'not-an-api',
  'timeout',
  'stalled',
  'empty',
  'settings',
  'tools-rejected',
  'no-tool-call',
  'bad-tool-call',
  'follow-up-rejected',
  'result-ignored',
  'unknown',
])
export type Cause = z.infer<typeof Cause>

export const Failure = z.object({
  cause: Cause,
  /** DSH's code, or the network's where that says more. */
  code: z.string(),
  /** What the provider or the network said. */
  message: z.string(),
  httpStatus: z.int().optional(),
  /** The one that was rejected. */
  parameter: z.string().optional(),
})
export type Failure = z.infer<typeof Failure>

/** Why a reply has no speed. */
export const NoSpeed = z.enum(['no-usage', 'at-once', 'hidden-reasoning', 'usage-too-low', 'host-busy', 'cut-off'])
export type NoSpeed = z.infer<typeof NoSpeed>

export const Figures = z.object({
  tokensPerSecond: figure,
  /** Of any kind, reasoning included. */
  firstTokenMs: figure,
  firstAnswerMs: figure,
  totalMs: z.number(),
})
export type Figures = z.infer<typeof Figures>

/** One request. */
export const Sample = Figures.extend({
  /** `slow` was still streaming at the time limit. `chat-only` failed at the tool call or its follow-up. */
  status: z.enum(['ok', 'slow', 'chat-only', 'down']),
  outputTokens: figure,
  noSpeed: NoSpeed.optional(),
  failure: Failure.optional(),
})
export type Sample = z.infer<typeof Sample>

/** One test. In throughput mode the figures are medians. */
export const Verdict = Sample.extend({
  /** The slow end, so for speed the rate that 95% of the requests reached. */
  p95: Figures.optional(),
  samples: z.array(Sample),
  /** The start of the last reply. */
  reply: z.string(),
})
export type Verdict = z.infer<typeof Verdict>

export const TestResult = z.object({
  ...ModelRef.shape,
  mode: z.enum(MODES),
  /** Whether the status is `ok` or `slow`. */
  available: z.boolean(),
  ...Verdict.shape,
  testedAt: z.string(),
})
export type TestResult = z.infer<typeof TestResult>

const Tuning = z.strictObject({
  prompt: z.string().trim().min(1).max(LIMITS.promptChars),
  /** For each request. */
  timeoutSeconds: z.int().min(1).max(LIMITS.timeoutSeconds),
  concurrency: z.int().min(1).max(LIMITS.concurrency),
  /** In throughput mode. */
  repeats: z.int().min(1).max(LIMITS.repeats),
})
export type Tuning = z.infer<typeof Tuning>
const Settings = Tuning.extend({ revision: z.int().nonnegative() })
export type Settings = z.infer<typeof Settings>

export const Hidden = z.enum(['no-key', 'inactive', 'not-set-up', 'vision'])
export type Hidden = z.infer<typeof Hidden>
const listed = z.object({ id: z.string(), name: z.string(), hidden: Hidden.optional() })
export const Provider = listed.extend({ models: z.array(listed), problem: z.string().optional() })
export type Provider = z.infer<typeof Provider>

const View = z.strictObject({
  mode,
  search: z.string().max(200).default(''),
  showHidden: z.boolean().default(false),
  /** Without one, models are grouped by provider. */
  sort: z
    .strictObject({
      by: z.enum(['status', 'tokensPerSecond', 'firstTokenMs', 'totalMs']),
      worstFirst: z.boolean().default(false),
    })
    .optional(),
})
export type View = z.infer<typeof View>

const Point = Sample.pick({ status: true, tokensPerSecond: true })
export type Point = z.infer<typeof Point>

const ModelRow = listed.extend({
  kind: z.literal('model'),
  provider: z.string(),
  pending: z.enum(['queued', 'running']).optional(),
  latest: TestResult.optional(),
  /** Oldest first. */
  history: z.array(Point),
})
export type ModelRow = z.infer<typeof ModelRow>
export const Row = z.discriminatedUnion('kind', [listed.extend({ kind: z.literal('provider') }), ModelRow])
export type Row = z.infer<typeof Row>

export const Run = z.object({
  id,
  total: z.int(),
  /** Tests still to come. With none, a run that has fewer results than `total` was stopped. */
  pending: z.int(),
  /** In the order in which the models were named. */
  results: z.array(TestResult),
})
export type Run = z.infer<typeof Run>

export const modelTesterApi = {
  'modelTester/watch': watchMethod,
  'modelTester/models': {
    request: nothing,
    result: z.object({ providers: z.array(Provider), defaultModel: ModelRef.optional() }),
  },
  /** Whatever is not given comes from the mode's settings. */
  'modelTester/start': {
    request: Tuning.partial().extend({
      mode,
      models: z.array(ModelRef).min(1).max(LIMITS.modelsPerRun),
      confirmed: z.boolean().default(false),
    }),
    result: Run,
  },
  'modelTester/run': { request: z.strictObject({ id }), result: Run },
  /** One run, or all. Results so far are kept, and a test that was cut short leaves none. */
  'modelTester/stop': { request: z.strictObject({ id: id.optional() }), result: nothing },
  /** Over the runs that are going on. */
  'modelTester/progress': { request: nothing, result: z.object({ done: z.int(), total: z.int() }) },
  'modelTester/rows': {
    request: View.extend({ offset: z.int().nonnegative().default(0), limit: z.int().min(1).max(500).default(100) }),
    result: z.object({ total: z.int(), items: z.array(Row), statuses: z.partialRecord(Sample.shape.status, z.int()) }),
  },
  /** Newest first. */
  'modelTester/history': { request: ModelRef.extend({ mode }), result: z.array(TestResult) },
  'modelTester/export': {
    request: View.extend({
      format: z.enum(['markdown', 'csv', 'history-csv']),
      cursor: z.int().nonnegative().optional(),
    }),
    result: ExportPiece,
  },
  'modelTester/settings': { request: z.strictObject({ mode }), result: Settings },
  'modelTester/saveSettings': { request: Settings.extend({ mode }), result: Settings },
} satisfies Api

export type ModelTesterApi = typeof modelTesterApi
