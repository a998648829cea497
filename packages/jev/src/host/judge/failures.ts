/** Says why a request failed, whichever SDK threw. */
import { messageOf } from '@dsh-works/core'
import type { Failure } from '../../api.ts'
import { JudgeError } from './back-end.ts'

const HINTS: Record<number, string> = {
  401: 'The key was not accepted.',
  402: 'The account has no credit.',
  403: 'The key may not use this model, or the service blocks this network.',
  404: 'Check the endpoint and the model.',
  429: 'The rate limit was reached.',
  451: 'The service is not offered in this region.',
}

const rootCause = (error: unknown): unknown => (error instanceof Error && error.cause ? rootCause(error.cause) : error)

export function failureOf(error: unknown): Failure {
  if (error instanceof JudgeError) return { kind: error.kind, message: error.message }
  const { status, statusCode = status } = Object(error) as { status?: number; statusCode?: number }
  if (statusCode !== undefined && statusCode >= 300) {
    // An error page of a proxy says nothing that its status does not.
    const detail = /<(?:html|!doctype)/i.test(messageOf(error)) ? '' : messageOf(error).replace(/^\d{3} /, '')
    return { kind: 'rejected', message: [`HTTP ${statusCode}.`, HINTS[statusCode], detail].filter(Boolean).join(' ') }
  }
  const cause = rootCause(error)
  const code = (Object(cause) as { code?: unknown }).code
  const isNetwork = statusCode === undefined && (typeof code === 'string' || /connect|fetch/i.test(messageOf(error)))
  return isNetwork
    ? { kind: 'unreachable', message: messageOf(cause) || String(code) }
    : { kind: 'malformed', message: 'The reply is not in the format of this back end.' }
}
