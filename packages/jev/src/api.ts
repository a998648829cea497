/** Jev's methods. `watch` reports the topics `settings`, `ledger` and `stages`. */
import { ModelRef } from '@dsh-works/core'
import { type Api, Catalog, watchMethod } from '@dsh-works/kit'
import * as z from 'zod'
import {
  FEATURE_IDS,
  FEATURES,
  type FeatureSettings,
  LIMITS,
  type Limits,
  MODES,
  type Range,
  SERVICE_IDS,
  STAGES,
} from './domain/catalog.ts'
import { ACTIONS, FAILURES, REASONS } from './domain/notes.ts'

const nothing = z.strictObject({})
const page = { offset: z.int().nonnegative().default(0), limit: z.int().min(1).max(500).default(100) }
const sessionId = z.string().min(1).max(200)
const featureId = z.enum(FEATURE_IDS)

const numbers = (ranges: Record<string, Range>) =>
  Object.fromEntries(
    Object.entries(ranges).map(([name, { isWhole, min, max }]) => [
      name,
      (isWhole ? z.int() : z.number()).min(min).max(max).optional(),
    ]),
  )

type FeatureChanges = { [Id in keyof FeatureSettings]?: Partial<FeatureSettings[Id]> }
const FeatureChanges = z.strictObject(
  Object.fromEntries(
    FEATURE_IDS.map(id => [
      id,
      z.strictObject({ mode: z.enum(MODES).optional(), ...numbers(FEATURES[id]) }).optional(),
    ]),
  ),
) as z.ZodType<FeatureChanges, FeatureChanges>

const endpoint = z
  .url({ protocol: /^https?$/, error: 'expected an address that starts with https:// or http://' })
  .max(500)
  .refine(url => !/^\w+:\/\/[^/]*@|[?#]/.test(url), 'an endpoint holds no user name, password or query')

export const JudgeSettings = z.discriminatedUnion('backEnd', [
  z.strictObject({ backEnd: z.literal('none') }),
  /** Without a model, DSH's default one serves. */
  z.strictObject({ backEnd: z.literal('chat'), model: ModelRef.optional() }),
  z.strictObject({
    backEnd: z.enum(SERVICE_IDS),
    endpoint: endpoint.optional(),
    model: z.string().trim().min(1).max(200).optional(),
  }),
])
export type JudgeSettings = z.infer<typeof JudgeSettings>

/** What a user has changed. `judge` is replaced whole; of the others, only what is named changes. */
export const SettingsChanges = z.strictObject({
  judge: JudgeSettings.optional(),
  limits: (z.strictObject(numbers(LIMITS)) as z.ZodType<Partial<Limits>, Partial<Limits>>).optional(),
  features: FeatureChanges.optional(),
})
export type SettingsChanges = z.infer<typeof SettingsChanges>

export const Settings = z.object({
  revision: z.int(),
  judge: JudgeSettings,
  limits: z.custom<Limits>(),
  features: z.custom<FeatureSettings>(),
})
export type Settings = z.infer<typeof Settings>

const service = z.enum(SERVICE_IDS)
/** `shared` is the vendor's usual variable, which goes to the vendor's own endpoint only. */
const KeySource = z.enum(['stored', 'shared', 'none'])

const Failure = z.object({ kind: z.enum(FAILURES), message: z.string() })
export type Failure = z.infer<typeof Failure>

const Cost = z.object({
  requests: z.int(),
  /** Questions that the cache answered. */
  cached: z.int(),
  latencyMs: z.number(),
  /** Absent when the judge reported none. */
  tokens: z.object({ input: z.number(), output: z.number() }).optional(),
})
export type Cost = z.infer<typeof Cost>

export const Entry = z.object({
  id: z.int(),
  at: z.number(),
  feature: featureId,
  sessionId,
  /** `observed`: it would have acted. `failed`: the judge gave no answer, and DSH went on as usual. */
  outcome: z.enum(['acted', 'observed', 'left', 'failed']),
  note: z.object({
    code: z.enum([...ACTIONS, ...REASONS]),
    count: z.number().optional(),
    of: z.number().optional(),
    subject: z.string().optional(),
  }),
  /** Against what DSH alone would have given the model. Negative when a note made the text longer. */
  savedBytes: z.int(),
  judgment: Cost.extend({
    judge: z.string(),
    failure: Failure.optional(),
    questions: z.int(),
    /** At most 20, the highest first. */
    answers: z.array(
      z.object({
        question: z.string(),
        value: z.union([z.number(), z.string()]).optional(),
        confidence: z.number().optional(),
      }),
    ),
  }).optional(),
})
export type Entry = z.infer<typeof Entry>

/** Since the ledger was last cleared, entries that it has dropped included. */
export const Totals = z.object({
  entries: z.int(),
  acted: z.int(),
  failed: z.int(),
  requests: z.int(),
  /** Judgments that made a request, and their time together. */
  asked: z.int(),
  latencyMs: z.number(),
  tokens: z.number(),
  savedBytes: z.int(),
  /** What features in Observe would have saved. */
  observedBytes: z.int(),
})
export type Totals = z.infer<typeof Totals>

export const StageMap = z.object({
  steps: z.int(),
  unlabelled: z.int(),
  stages: z.array(
    z.object({
      kind: z.enum(STAGES).optional(),
      start: z.int(),
      count: z.int(),
      turn: z.int(),
      title: z.string(),
      request: z.string().optional(),
    }),
  ),
  progress: z.object({ done: z.int(), total: z.int() }).optional(),
  /** Why the last analysis left steps without a label. */
  failure: Failure.optional(),
})
export type StageMap = z.infer<typeof StageMap>

export const RecordedStep = z.object({
  /** Of the session event that holds the model's message. */
  seq: z.int(),
  turn: z.int(),
  step: z.int(),
  text: z.string(),
  calls: z.array(
    z.object({ name: z.string(), title: z.string(), arguments: z.string(), result: z.string().optional() }),
  ),
})
export type RecordedStep = z.infer<typeof RecordedStep>

const paged = <Item extends z.ZodType>(item: Item) => z.object({ total: z.int(), items: z.array(item) })
const bySession = z.strictObject({ sessionId })

export const jevApi = {
  'jev/watch': watchMethod,

  'jev.settings/get': { request: nothing, result: Settings },
  'jev.settings/update': { request: SettingsChanges.extend({ revision: z.int() }), result: Settings },

  'jev.judge/models': { request: nothing, result: Catalog },
  'jev.judge/keys': { request: nothing, result: z.record(service, KeySource) },
  /** Null removes the key. */
  'jev.judge/setKey': {
    request: z.strictObject({
      backEnd: service,
      key: z
        .string()
        .trim()
        .max(10_000)
        .regex(/^[!-~]+$/, 'a key holds no spaces and no letters beyond ASCII')
        .nullable(),
    }),
    result: nothing,
  },
  /** Asks the saved judge one question of each kind. `sensible` says whether it got them right. */
  'jev.judge/test': {
    request: nothing,
    result: Cost.extend({
      judge: z.string(),
      failure: Failure.optional(),
      sensible: z.boolean(),
      withinDeadline: z.boolean(),
    }),
  },

  'jev.ledger/list': {
    request: z.strictObject({
      feature: featureId.optional(),
      sessionId: sessionId.optional(),
      outcome: Entry.shape.outcome.optional(),
      ...page,
    }),
    result: paged(Entry),
  },
  /** `pausedUntil` is set while the circuit breaker is open. */
  'jev.ledger/totals': {
    request: z.strictObject({ feature: featureId.optional() }),
    result: Totals.extend({ pausedUntil: z.number().optional() }),
  },
  'jev.ledger/clear': { request: nothing, result: nothing },

  'jev.stages/get': { request: bySession, result: StageMap },
  'jev.stages/steps': { request: bySession.extend(page), result: paged(RecordedStep) },
  /** Labels the steps that have no label yet, in the background. */
  'jev.stages/analyse': { request: bySession, result: nothing },
  'jev.stages/cancel': { request: bySession, result: nothing },
} satisfies Api

export type JevApi = typeof jevApi
