/** What the tester sends, and what it reads from the answer, through each of DSH's adapters. */
import { parseModelName } from '@dsh-works/core'
import { defaultTuning } from '@dsh-works/model-tester/modes'
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest'
import { KEYS, startDsh } from '../support/host.ts'
import { testerOf, WIRES, words } from '../support/model-tester.ts'

let dsh, tester
beforeAll(async () => {
  dsh = await startDsh(['model-tester'])
  tester = testerOf(dsh)
})
afterAll(() => dsh.close())
beforeEach(() => void (dsh.model.requests.length = 0))

const testAll = (script, settings = {}) => {
  dsh.model.script = script
  return tester.test(WIRES, settings)
}
const forEachWire = expected => WIRES.map(name => ({ ...parseModelName(name), ...expected }))
/** Wide enough for a busy machine, and far too narrow for the mistakes in question. `npm run perf` has the accuracy. */
const about = rate => expect.toSatisfy(value => value > rate * 0.8 && value < rate * 1.25, `about ${rate}`)

describe('the request', () => {
  it('is one streaming request to each model, with its own key and nothing forced', async () => {
    const results = await testAll(({ body }) =>
      body.stream !== true || body.reasoning_effort === 'none' ? { error: { status: 400 } } : 'Hello there.',
    )
    expect(results).toMatchObject(forEachWire({ available: true, status: 'ok', reply: 'Hello there.' }))
    expect(dsh.model.requests.map(({ key }) => key).sort()).toEqual(Object.values(KEYS))
    for (const request of dsh.model.requests) {
      expect(request).toMatchObject({
        system: '',
        tools: [],
        turns: [{ role: 'user', text: defaultTuning('quick').prompt }],
      })
      expect(request.body.temperature).toBeUndefined()
      // Only the adapters' own limits, which chat has too.
      expect(request.body.max_tokens ?? request.body.max_completion_tokens ?? Infinity).toBeGreaterThan(4_000)
    }
    const gateway = dsh.model.requests.find(({ key }) => key === KEYS.gateway)
    expect(gateway.body).not.toHaveProperty('reasoning_effort')
  })

  it('takes a prompt from the saved settings or the call, and refuses a stale edit', async () => {
    const saved = await tester.call('modelTester/settings', { mode: 'quick' })
    expect(saved).toMatchObject({ concurrency: 3, timeoutSeconds: 30 })
    const edited = await tester.call('modelTester/saveSettings', { ...saved, prompt: '你好 {{ x }}' })
    await expect(tester.call('modelTester/saveSettings', saved)).rejects.toMatchObject({ code: 'conflict' })
    await tester.test([WIRES[0]])
    await tester.test([WIRES[0]], { prompt: 'Once only' })
    await tester.call('modelTester/saveSettings', { ...saved, revision: edited.revision })
    expect(dsh.model.requests.map(({ prompt }) => prompt)).toEqual(['你好 {{ x }}', 'Once only'])
  })
})

describe('speed', () => {
  it('counts streamed reasoning, and times the first token apart from the first of the answer', async () => {
    const results = await testAll(() => ({
      reasoning: words(470),
      text: words(40),
      tokensPerSecond: 100,
      delayMs: 200,
    }))
    expect(results).toMatchObject(forEachWire({ tokensPerSecond: about(100), outputTokens: 510 }))
    for (const { firstTokenMs, firstAnswerMs, totalMs } of results) {
      expect(firstTokenMs).toBeGreaterThan(150)
      expect(firstAnswerMs - firstTokenMs).toEqual(about(4_700))
      expect(totalMs).toBeGreaterThan(firstAnswerMs)
    }
  })

  it('leaves out the tokens of the first chunk', async () => {
    const results = await testAll(() => ({ text: words(200), tokensPerSecond: 50, tokensPerChunk: 100 }))
    expect(results).toMatchObject(forEachWire({ tokensPerSecond: about(50) }))
  })

  it('takes out unstreamed reasoning where the adapter passes on its count, and gives no speed elsewhere', async () => {
    const usage = { input: 9, output: 600, reasoning: 500 }
    const none = { available: true, tokensPerSecond: null, noSpeed: 'hidden-reasoning' }
    expect(await testAll(() => ({ text: words(100), tokensPerSecond: 50, usage }))).toMatchObject([
      { tokensPerSecond: about(50) },
      none,
      none,
    ])
  })

  it.each([
    ['no-usage', { text: words(20), tokensPerSecond: 100, usage: null }],
    ['at-once', { text: words(200), delayMs: 100 }],
  ])('is absent, with the reason %s', async (noSpeed, reply) => {
    expect(await testAll(() => reply)).toMatchObject(forEachWire({ available: true, tokensPerSecond: null, noSpeed }))
  })
})

describe('the time limit', () => {
  const states = () => dsh.model.requests.map(({ state }) => state)

  it('finds a model that is still streaming slow, and closes its request', async () => {
    const results = await testAll(() => ({ text: words(1_000), tokensPerSecond: 10 }), { timeoutSeconds: 2 })
    expect(results).toMatchObject(
      forEachWire({ status: 'slow', available: true, noSpeed: 'cut-off', firstTokenMs: expect.any(Number) }),
    )
    await expect.poll(states).toEqual(['aborted', 'aborted', 'aborted'])
  })

  it('finds a silent one down', async () => {
    const results = await testAll(() => ({ text: 'Late', delayMs: 60_000 }), { timeoutSeconds: 2 })
    expect(results).toMatchObject(forEachWire({ available: false, firstTokenMs: null, failure: { cause: 'timeout' } }))
    await expect.poll(states).toEqual(['aborted', 'aborted', 'aborted'])
  })
})

describe('throughput mode', () => {
  it('repeats a long answer, and gives the median and the slow end', async () => {
    const delays = [0, 1_500, 0]
    dsh.model.script = () => ({ text: words(100), tokensPerSecond: 100, delayMs: delays.shift() })
    const [result] = await tester.test([WIRES[1]], { mode: 'throughput', repeats: 3 })
    expect(dsh.model.requests.map(({ prompt }) => prompt)).toEqual(Array(3).fill(defaultTuning('throughput').prompt))
    const firsts = result.samples.map(sample => sample.firstTokenMs).sort((a, b) => a - b)
    expect(result).toMatchObject({ tokensPerSecond: about(100), firstTokenMs: firsts[1], outputTokens: 300 })
    expect(result.p95.firstTokenMs).toBeGreaterThan(1_300)
  })
})

describe('agent readiness', () => {
  const toolCalls = [{ name: 'get_locker_code', arguments: { order: 'blue kettle' } }]
  const works = ({ step, turns }) =>
    step === 0 ? { reasoning: 'I need the tool.', toolCalls } : `It is ${turns.at(-1).text}.`

  it('answers the tool call, with the reasoning sent back as an agent sends it', async () => {
    expect(await testAll(works, { mode: 'agent' })).toMatchObject(forEachWire({ status: 'ok', samples: [{}, {}] }))
    const followUps = dsh.model.requests.filter(({ step }) => step === 1)
    expect(followUps).toHaveLength(3)
    for (const { tools, turns, body } of followUps) {
      expect(tools).toEqual(['get_locker_code'])
      expect(turns.map(({ role }) => role)).toEqual(['user', 'assistant', 'tool'])
      expect(JSON.stringify(body)).toMatch(/"(?:reasoning_content|thinking)":"I need the tool\."/)
      expect(new Set(JSON.stringify(body).match(/call_\w{8}/g)).size).toBe(1)
    }
  })

  it.each([
    ['tools-rejected', () => ({ error: { status: 400, message: 'This model does not support tools' } })],
    ['no-tool-call', () => 'It is 1234.'],
    ['bad-tool-call', () => ({ toolCalls: [{ name: 'get_locker_code', arguments: {} }] })],
    [
      'follow-up-rejected',
      request => (request.step === 0 ? works(request) : { error: { status: 400, message: 'Unknown role' } }),
    ],
    ['result-ignored', request => (request.step === 0 ? works(request) : 'I got no result.')],
  ])('reports %s', async (cause, script) => {
    expect(await testAll(script, { mode: 'agent' })).toMatchObject(
      forEachWire({ status: 'chat-only', available: false, failure: { cause } }),
    )
  })
})
