/** Finds the cause of a failed request. Providers disagree about statuses, so telling words come before them. */
import type { Observation } from '@dsh-works/kit/host/models/observe'
import type { Cause, Failure } from '../api.ts'

type Seen = Pick<Observation, 'status' | 'networkError'> & { failure: NonNullable<Observation['failure']> }
type Rules = [Cause, RegExp][]

const NETWORK_CODES: Rules = [
  ['dns', /^(?:ENOTFOUND|EAI_\w+)$/],
  ['tls', /CERT|^ERR_(?:TLS|SSL)_|^UNABLE_TO_|^EPROTO$|^INVALID_CA$/],
  ['refused', /^ECONNREFUSED$/],
]

const HOST_CODES: Rules = [
  ['timeout', /^TIME_LIMIT$/],
  ['no-key', /^MISSING_CREDENTIAL$/],
  ['key', /^INVALID_CREDENTIAL$/],
  ['settings', /^(?:NO_ADAPTER|UNKNOWN_MODEL|UNSUPPORTED_\w+)$/],
  ['too-long', /^CONTEXT_WINDOW_EXCEEDED$/],
]

const WORDS: Rules = [
  ['region', /unsupported[ _](?:region|countr)|country, region|(?:in|from) your (?:region|country|location)/i],
  ['region', /(?:location|region|country) is not (?:supported|available|allowed)/i],
  ['region', /(?:地区|区域|国家).{0,12}不(?:支持|可用)|不支持.{0,12}(?:地区|区域|国家)/],
  ['balance', /insufficient[ _](?:\w+[ _])?(?:balance|quota|credit|funds)|exceeded your current quota/i],
  ['balance', /balance is (?:too low|insufficient|not enough)|out of credit|arrearage/i],
  ['balance', /余额不足|额度不足|额度已用尽|欠费/],
  ['key', /(?:invalid|incorrect|expired)[ _](?:x-)?api[ _-]?key|api[ _]key (?:is )?(?:not valid|invalid|expired)/i],
  ['key', /无效的令牌/],
  ['not-chat', /not a chat model|not supported in the v1\/chat|does not support chat|only supported in v1\//i],
  ['not-found', /model[ _]not[ _](?:found|exist)|(?:unknown|invalid|no such) model|model\b.{0,80}\bdoes not exist/i],
  ['not-found', /no available channel|模型不存在|无可用渠道/i],
]

const STATUSES: Record<number, Cause> = {
  401: 'key',
  402: 'balance',
  403: 'forbidden',
  404: 'not-found',
  405: 'not-an-api',
  407: 'network',
  408: 'server',
  413: 'too-long',
  429: 'rate-limit',
  451: 'region',
}

/** For a failure that comes with no status, or inside a stream that began with 200. */
const LAST_RESORT: Record<string, Cause> = {
  AUTH: 'key',
  QUOTA: 'balance',
  RATE_LIMIT: 'rate-limit',
  INVALID_REQUEST: 'request',
  SERVER: 'server',
  TIMEOUT: 'timeout',
  TRANSPORT: 'network',
}

/** Those that DSH's adapters send. The second kind are everyday words too, so they count only in quotes or at the end. */
const PARAMETERS = [
  /\b(?:reasoning_(?:effort|content)|max_\w*tokens|stream_options|(?:enable_)?thinking|prompt_cache_\w+|cache_control|tools|temperature)\b/,
  /\b(?:store|developer|strict)(?=\\?['"`]|$)/,
]

const parameterIn = (message: string) => PARAMETERS.flatMap(pattern => pattern.exec(message) ?? [])[0]

const firstMatch = (rules: Rules, text: string) => rules.find(([, pattern]) => pattern.test(text))?.[0]

/** One adapter passes on the whole JSON body. A gateway's own message may say little, so one with details stays whole. */
function innerMessage(message: string): string {
  try {
    const body = JSON.parse(message.slice(message.indexOf('{')))
    const { message: inner, metadata, details } = body.error ?? body
    return typeof inner === 'string' && !metadata && !details ? inner : message
  } catch {
    return message
  }
}

function causeOfStatus(status: number, message: string): Cause {
  if (status >= 500) return 'server'
  return STATUSES[status] ?? (parameterIn(message) ? 'parameter' : 'request')
}

export function diagnose({ failure, networkError, status = failure.status }: Seen, hasStreamed: boolean): Failure {
  const { code, message } = failure
  const found = { code, message: innerMessage(message), httpStatus: status }
  const known = firstMatch(HOST_CODES, code)
  if (known) return { ...found, cause: known }
  if (networkError && status === undefined) {
    return { ...networkError, cause: firstMatch(NETWORK_CODES, networkError.code) ?? 'network' }
  }

  const isRefusal = status !== undefined && status >= 400
  const cause = firstMatch(WORDS, message) ?? (isRefusal ? causeOfStatus(status, message) : undefined)
  if (cause) return { ...found, cause, parameter: cause === 'parameter' ? parameterIn(message) : undefined }
  if (status !== undefined && /^(?:TRANSPORT|STREAM_CLOSED|MALFORMED_RESPONSE)$/.test(code)) {
    return { ...found, cause: hasStreamed || networkError ? 'cut' : 'not-an-api' }
  }
  return { ...found, cause: LAST_RESORT[code] ?? 'unknown' }
}
