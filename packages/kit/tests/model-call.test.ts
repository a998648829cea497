import { expect, it, vi } from 'vitest'
import { callModel } from '../src/host/models/call.ts'

// As on a newer host, whose adapter takes other options.
vi.mock('@deepseek-ai/dsh-llm-deepseek', () => ({
  resolveAdapterOptions: () => ({}),
  DeepSeekAdapter: class {
    constructor(options) {
      this.stream = () => options.resolveAuth()
    }
  },
}))
vi.mock('@deepseek-ai/dsh-launch-environment', () => ({ launchEnvironmentOf: () => ({}) }))

async function callWith(reason, more = {}) {
  const stream = vi.fn(() => [{ type: 'finish', reason }])
  const ctx = { get: name => (name === 'llm' ? { stream, listConfigurableProviders: () => [] } : undefined) }
  const target = { provider: 'deepseek-official', model: 'm' }
  const answer = await callModel(ctx, {
    target,
    prompt: 'And now?',
    timeoutMs: 50_000,
    signal: new AbortController().signal,
    ...more,
  })
  return { answer, requests: stream.mock.calls.flat() }
}

it('sends earlier turns before the prompt', async () => {
  const history = [
    { role: 'user', content: 'Hello' },
    { role: 'assistant', content: 'Hi' },
  ]
  expect((await callWith({ kind: 'stop' }, { history })).requests[0].messages).toMatchObject([
    { role: 'user', content: [{ text: 'Hello' }] },
    {
      role: 'assistant',
      content: [{ text: 'Hi' }],
      source: { kind: 'model', provider: 'deepseek-official', model: 'm' },
    },
    { role: 'user', content: [{ text: 'And now?' }] },
  ])
})

it("reports the provider's rejection of reasoning_effort when the request cannot be sent without it", async () => {
  const failure = { code: 'INVALID_REQUEST', message: 'reasoning_effort is not supported', status: 400 }
  expect((await callWith({ kind: 'error', failure })).answer.failure).toEqual(failure)
})
