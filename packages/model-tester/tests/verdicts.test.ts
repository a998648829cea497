import { networkErrorOf } from '@dsh-works/kit/host/models/wire'
import { describe, expect, it } from 'vitest'
import { diagnose } from '../src/domain/diagnose.ts'
import { probes } from '../src/domain/probes.ts'
import { sampleOf } from '../src/domain/sample.ts'
import { CAUSES, resultTable } from '../src/domain/words.ts'
import { observed, paced } from './stream.ts'

const systemError = (code, message = code) => Object.assign(new Error(message), { code })

it.each([
  ['dns', systemError('ENOTFOUND', 'getaddrinfo ENOTFOUND api.example.invalid')],
  ['dns', systemError('EAI_AGAIN')],
  ['tls', systemError('CERT_HAS_EXPIRED')],
  ['tls', systemError('DEPTH_ZERO_SELF_SIGNED_CERT')],
  ['tls', systemError('UNABLE_TO_VERIFY_LEAF_SIGNATURE')],
  ['tls', systemError('ERR_TLS_CERT_ALTNAME_INVALID')],
  ['refused', new AggregateError([systemError('ECONNREFUSED'), systemError('ECONNREFUSED')])],
  ['network', systemError('UND_ERR_CONNECT_TIMEOUT')],
  ['network', systemError('ECONNRESET')],
])('reads a network error as %s: %s', (cause, error) => {
  const failure = { code: 'TRANSPORT', message: 'Connection error.' }
  const { code, message } = error.errors?.[0] ?? error
  expect(diagnose({ failure, networkError: networkErrorOf(error) }, false)).toEqual({ cause, code, message })
})

it.each([
  ['key', 400, 'API key not valid. Please pass a valid API key.'],
  ['key', 401, '无效的令牌'],
  ['balance', 400, 'Your credit balance is too low to access the API'],
  ['balance', 403, '用户额度不足'],
  ['region', 400, 'User location is not supported for the API use.'],
  ['region', 403, 'This model is not available in your region.'],
  ['not-found', 400, 'Model Not Exist'],
  ['not-found', 503, '当前分组下对于模型 x 无可用渠道'],
  ['parameter', 422, '{"detail":[{"loc":["body","store"],"msg":"Extra inputs are not permitted"}]}'],
  ['parameter', 400, 'Invalid max_tokens value, the valid range is [1, 8192]'],
  ['request', 400, 'We could not store your request'],
  ['server', 500, 'max_tokens broke us'],
  ['balance', 200, 'Insufficient balance'],
  ['unknown', 200, 'Provider finish_reason: content_filter'],
])('reads as %s: HTTP %i %s', (cause, status, message) => {
  expect(diagnose({ failure: { code: 'PI_AI_ERROR', message }, status }, false)).toMatchObject({
    cause,
    httpStatus: status,
  })
})

it('has its own reason for every cause', () => {
  const reasons = Object.values(CAUSES).map(([reason]) => reason)
  expect(new Set(reasons).size).toBe(reasons.length)
})

it.each([
  ['answer', 29_000, 'slow'],
  ['answer', 2_000, 'down'],
  ['reasoning', 2_000, 'slow'],
])('at a limit of 30 s, a model whose last %s came at %i ms is %s', (kind, from, status) => {
  const cutOff = { failure: { code: 'TIME_LIMIT', message: '' }, totalMs: 30_000 }
  expect(sampleOf(observed(paced(kind, 1, 1, { from }), undefined, cutOff)).status).toBe(status)
})

it('does not take blank lines at the limit for a model that is still streaming', () => {
  const cutOff = { failure: { code: 'TIME_LIMIT', message: '' }, totalMs: 30_000 }
  const blanks = paced('answer', 28, 1, { from: 2_000, word: '\n' })
  const causeAfter = said => sampleOf(observed([...said, ...blanks], undefined, cutOff)).failure?.cause
  expect([causeAfter([]), causeAfter(paced('answer', 1, 1))]).toEqual(['timeout', 'stalled'])
})

it('does not take blank lines for the start of the answer', () => {
  const deltas = [...paced('answer', 1, 1, { from: 100, word: '\n\n' }), ...paced('answer', 1, 1, { from: 900 })]
  expect(sampleOf(observed(deltas))).toMatchObject({ firstTokenMs: 100, firstAnswerMs: 900 })
})

describe('throughput', () => {
  const at = rate => observed(paced('answer', 101, rate, { from: 10_000 / rate }), { output: 101 })
  const run = replies => probes.throughput({ repeats: 5, ask: async () => replies.shift() })

  it('gives medians, and the slow end of speed and time alike', async () => {
    const verdict = await run([50, 10, 40, 20, 100].map(at))
    expect(verdict).toMatchObject({
      tokensPerSecond: 40,
      firstTokenMs: 250,
      p95: { tokensPerSecond: 12, firstTokenMs: 900 },
    })
    expect(resultTable([{ provider: 'a', model: 'b', ...verdict }])[1].slice(0, 4)).toEqual([
      'a/b',
      'Available',
      '40.0 (12.0)',
      '250 ms (900 ms)',
    ])
  })

  it('stops at the first failure, and reports it', async () => {
    const limited = observed([], undefined, { failure: { code: 'RATE_LIMIT', message: '' }, status: 429 })
    const replies = [at(50), limited, at(50)]
    expect(await run(replies)).toMatchObject({
      status: 'down',
      failure: { cause: 'rate-limit' },
      samples: [{ status: 'ok' }, {}],
    })
    expect(replies).toHaveLength(1)
  })
})

it('calls a model down, not short of tools, when its key is refused in agent mode', async () => {
  const failure = { code: 'AUTH', message: 'Bad key. Get one at https://example.invalid/tools' }
  expect(await probes.agent({ ask: async () => observed([], undefined, { failure, status: 401 }) })).toMatchObject({
    status: 'down',
    failure: { cause: 'key' },
  })
})
