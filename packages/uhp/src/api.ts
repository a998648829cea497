/** The methods behind the settings page and the CLI. The protocol itself is served on a listener of its own. */
import { Catalog, watchMethod } from '@dsh-works/kit'
import * as z from 'zod'
import { HarnessConfig, Source } from './domain/harness.ts'

const nothing = z.strictObject({})
const byId = z.strictObject({ id: z.string() })
const path = z.string().trim().min(1).max(4_000)

export const Address = z.strictObject({
  host: z.string().trim().min(1).max(253),
  /** 0 for any free one. */
  port: z.int().min(0).max(65_535),
  /** PEM files. */
  tls: z.strictObject({ cert: path, key: path }).optional(),
})
export type Address = z.infer<typeof Address>

export const ListenerSettings = Address.extend({ enabled: z.boolean() })
export type ListenerSettings = z.infer<typeof ListenerSettings>

const ListenerState = z.object({
  settings: ListenerSettings,
  /** Where it listens now. */
  url: z.string().optional(),
  /** Why it does not, though it is enabled. */
  problem: z.string().optional(),
})
export type ListenerState = z.infer<typeof ListenerState>

export const Token = z.object({
  id: z.string(),
  /** Tokens of one name are one client: they see the same sessions, so a token can be replaced. */
  name: z.string(),
  /** Its last four characters. */
  hint: z.string(),
  createdAt: z.int(),
  usedAt: z.int().nullable(),
})
export type Token = z.infer<typeof Token>

export const GivenToken = z.string().regex(/^[\x21-\x7e]{8,1000}$/, 'expected 8 or more characters and no spaces')

const HarnessRow = z.object({
  id: z.string(),
  name: z.string(),
  /** The client that made it; null for one of the settings page, which every client may use. */
  client: z.string().nullable(),
  isDefault: z.boolean(),
  defaultModel: z.string(),
  source: Source.optional(),
})
export type HarnessRow = z.infer<typeof HarnessRow>

const HarnessDraft = z.object({
  id: z.string().optional(),
  /** The one that this edit replaces. */
  revision: z.int().optional(),
  config: HarnessConfig,
  source: Source.optional(),
})
export type HarnessDraft = z.infer<typeof HarnessDraft>

const TaskRow = z.object({
  id: z.string(),
  /** The DSH session. */
  sessionId: z.string(),
  title: z.string(),
  client: z.string(),
  status: z.enum(['in_progress', 'completed', 'failed', 'incomplete', 'cancelled']),
  model: z.string(),
  createdAt: z.int(),
  totalTokens: z.int().optional(),
  problem: z.string().optional(),
})
export type TaskRow = z.infer<typeof TaskRow>

export const uhpApi = {
  'uhp/watch': watchMethod,
  'uhp.models/list': { request: nothing, result: Catalog },

  'uhp.listener/get': { request: nothing, result: ListenerState },
  'uhp.listener/set': { request: ListenerSettings, result: ListenerState },
  /** A further listener, which closes unless it is renewed. `token` is accepted on it alone, and never stored. */
  'uhp.listener/lease': {
    request: Address.extend({ token: GivenToken.optional() }),
    result: z.object({ id: z.string(), url: z.string(), renewWithinMs: z.int() }),
  },
  'uhp.listener/renew': { request: byId, result: nothing },
  'uhp.listener/release': { request: byId, result: nothing },

  'uhp.tokens/list': { request: nothing, result: z.array(Token) },
  'uhp.tokens/create': {
    request: z.strictObject({ name: z.string().trim().min(1).max(100) }),
    result: Token.extend({ value: z.string() }),
  },
  'uhp.tokens/revoke': { request: byId, result: nothing },

  'uhp.harnesses/list': { request: nothing, result: z.array(HarnessRow) },
  'uhp.harnesses/get': { request: byId, result: HarnessDraft },
  'uhp.harnesses/save': { request: HarnessDraft, result: z.object({ id: z.string() }) },
  'uhp.harnesses/delete': { request: byId, result: nothing },

  'uhp.tasks/list': {
    request: z.strictObject({ offset: z.int().min(0).default(0), limit: z.int().min(1).max(200).default(50) }),
    result: z.object({ total: z.int(), items: z.array(TaskRow) }),
  },
  'uhp.tasks/cancel': { request: byId, result: nothing },
}

export type UhpApi = typeof uhpApi
