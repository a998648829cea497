/** The protocol's error model: which status and type each code has, and what a message may say. */
import type * as z from 'zod'

const STATUSES = {
  unsupported_protocol_version: 400,
  invalid_input: 400,
  missing_credential: 401,
  invalid_credential: 401,
  insufficient_scope: 403,
  harness_not_found: 404,
  response_not_found: 404,
  session_not_found: 404,
  file_not_found: 404,
  dshworks_not_found: 404,
  harness_mismatch: 409,
  session_busy: 409,
  dshworks_conflict: 409,
  file_too_large: 413,
  model_unavailable: 422,
  unsupported_base: 422,
  quota_exhausted: 429,
  dshworks_internal: 500,
  preview_unavailable: 501,
  harness_unavailable: 503,
} as const

const TYPES: Record<number, string> = { 401: 'authentication_error', 403: 'permission_error', 429: 'rate_limit_error' }

export interface ErrorBody {
  type: string
  code: string
  message: string
  param: string | null
  detail: object | null
}

/** The failure of a request. That of a task is a `taskError` inside a response. */
export class Refusal extends Error {
  readonly status
  readonly body: ErrorBody

  constructor(code: keyof typeof STATUSES, message: string, more: Partial<Pick<ErrorBody, 'param' | 'detail'>> = {}) {
    super(message)
    this.status = STATUSES[code]
    const type = TYPES[this.status] ?? (this.status >= 500 ? 'server_error' : 'invalid_request_error')
    this.body = { type, code, message, param: null, detail: null, ...more }
  }
}

/** The id is not repeated: it is the caller's text, and may be anything. */
export const notFound = (kind: 'harness' | 'response' | 'session' | 'file', param: string | null = null): Refusal =>
  new Refusal(`${kind}_not_found`, `There is no such ${kind}.`, { param })

export const invalid = (param: string | null, problem: string): Refusal =>
  new Refusal('invalid_input', param ? `${param}: ${problem}` : problem, { param })

export const tooLarge = (what: string, maxBytes: number): Refusal =>
  new Refusal('file_too_large', `${what} is larger than the limit of ${maxBytes / 1024 / 1024} MB.`, {
    detail: { max_bytes: maxBytes },
  })

export function parseRequest<Schema extends z.ZodType>(schema: Schema, value: unknown, at?: string): z.output<Schema> {
  const parsed = schema.safeParse(value)
  if (parsed.success) return parsed.data
  const { path, message } = parsed.error.issues[0]!
  throw invalid([...(at ? [at] : []), ...path].join('.') || null, message)
}

export const taskError = (code: 'harness_error' | 'provider_error', message: string, detail?: object): ErrorBody => ({
  type: 'harness_error',
  code,
  message,
  param: null,
  detail: detail ?? null,
})

const MAX_MESSAGE_CHARS = 500
const ADDRESS_SHAPES = [
  /\b[a-z][a-z\d+]*:\/\/\S+/,
  /\[[\da-f:]+\](?::\d+)?/,
  /\b\d{1,3}(?:\.\d{1,3}){3}(?::\d+)?/,
  /\b(?:[a-z\d-]+\.)+[a-z]{2,}\b(?::\d+)?/,
  /\b[a-z][\w-]*:\d{2,5}\b/,
  /(?<=ENOTFOUND |EAI_AGAIN )\S+/,
]
const ADDRESS = new RegExp(ADDRESS_SHAPES.map(shape => shape.source).join('|'), 'gi')

/** A provider's own words, without addresses or a stack. Keys and paths are the redactor's job. */
export const withoutAddresses = (message: string): string =>
  message
    .slice(0, MAX_MESSAGE_CHARS)
    .replace(/\n\s*(?:at |Traceback|File ")[^]*/, '')
    .replace(ADDRESS, '[address]')
    .replace(/\s+/g, ' ')
    .trim()
