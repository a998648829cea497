import { describe, expect, it } from 'vitest'
import { retryDelayMs } from '../src/host/models/call.ts'
import { Transcript } from '../src/host/sessions/transcript.ts'
import { renderTemplate } from '../src/template.ts'

it.each([
  [{ code: 'SERVER' }, 0, true, 500],
  [{ code: 'SERVER' }, 3, true, undefined],
  [{ code: 'TRANSPORT' }, 0, false, undefined],
  [{ code: 'RATE_LIMIT' }, 5, false, 30_000],
  [{ code: 'RATE_LIMIT', providerRetryAfterMs: 7_000 }, 0, true, 7_000],
  [{ code: 'RATE_LIMIT', providerRetryAfterMs: 3_600_000 }, 0, true, undefined],
  [{ code: 'AUTH' }, 0, true, undefined],
  [{ code: 'TIME_LIMIT' }, 0, true, undefined],
])('after %j and %i retries (outages retried: %s), a call waits %s ms', (failure, retries, retryOutages, expected) => {
  const delay = retryDelayMs(failure, retries, retryOutages)
  if (expected === undefined) expect(delay).toBeUndefined()
  else expect(delay).toSatisfy(ms => ms >= expected && ms <= expected * 1.2)
})

describe('a transcript', () => {
  const content = [{ type: 'text', text: 'no such file' }]
  const source = { kind: 'tool', callId: 'c1' }
  it.each([
    ['rc.8', { role: 'user', source, content: [{ type: 'tool-result', toolCallId: 'c1', content, isError: true }] }],
    ['0.1.7', { role: 'tool', source, content, isError: true }],
  ])('reads a tool result as DSH %s shapes it', (_version, message) => {
    const transcript = new Transcript()
    transcript.add({ type: 'tool/call', data: { callId: 'c1', name: 'read', arguments: '{}' } })
    transcript.add({ type: 'assistant/attempt', data: {} })
    transcript.add({ type: 'tool/result', data: { message } })
    expect(transcript.toolCalls).toEqual([{ name: 'read', arguments: '{}', result: 'no such file', isError: true }])
  })
})

describe('a template', () => {
  it('writes lists and objects as JSON, and data as it is', () => {
    const variables = { list: [1, 'a'], object: { a: null }, text: '{{ list }} <b>' }
    expect(renderTemplate('{{ list }} {{ object }} {{ text }}', variables)).toBe('[1,"a"] {"a":null} {{ list }} <b>')
  })

  it.each([
    '{{ missing }}',
    '{{ text.constructor }}',
    "{% include 'package.json' %}",
    '{{ text | nope }}',
    '{% for n in (1..999999999) %}x{% endfor %}',
  ])('refuses %s', source =>
    expect(() => renderTemplate(source, { text: 'a' })).toThrow(expect.objectContaining({ code: 'invalid' })),
  )
})
