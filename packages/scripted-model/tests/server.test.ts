import { afterAll, beforeAll, expect, it } from 'vitest'
import { startScriptedModel } from '../src/index.ts'

let model
beforeAll(async () => void (model = await startScriptedModel(() => '')))
afterAll(() => model.close())

const post = (path, body) =>
  fetch(model.url + path, {
    method: 'POST',
    headers: { 'x-api-key': 'k' },
    body: JSON.stringify({ model: 'm', ...body }),
  })
const events = async response =>
  [...(await response.text()).matchAll(/^data: (\{.*)$/gm)].map(match => JSON.parse(match[1]))
const full = {
  reasoning: 'Let me think',
  text: 'One two three',
  toolCalls: [{ name: 'add', arguments: { a: 1 } }],
  usage: { input: 6, cacheRead: 4, output: 9 },
}

it('streams chat completions in chunks of the size asked for', async () => {
  model.script = () => ({ ...full, tokensPerSecond: 1_000, tokensPerChunk: 2 })
  const chunks = await events(await post('/v1/chat/completions', { stream: true }))
  expect(chunks.slice(1, -2).map(chunk => chunk.choices[0].delta)).toMatchObject([
    { reasoning_content: 'Let me ' },
    { reasoning_content: 'think' },
    { content: 'One two ' },
    { content: 'three' },
    { tool_calls: [{ function: { name: 'add', arguments: '{"a":1}' } }] },
  ])
  expect(chunks.slice(-2)).toMatchObject([
    { choices: [{ finish_reason: 'tool_calls' }] },
    { usage: { prompt_tokens: 10, completion_tokens: 9, prompt_tokens_details: { cached_tokens: 4 } } },
  ])
})

it('streams Messages as blocks that each open and close', async () => {
  model.script = () => full
  const sent = await events(await post('/v1/messages', { stream: true }))
  expect(sent.map(event => event.content_block?.type ?? event.delta?.type ?? event.type).join(' ')).toBe(
    'message_start thinking thinking_delta signature_delta content_block_stop text text_delta content_block_stop ' +
      'tool_use input_json_delta content_block_stop message_delta message_stop',
  )
  expect(sent.at(-2)).toMatchObject({
    delta: { stop_reason: 'tool_use' },
    usage: { input_tokens: 6, cache_read_input_tokens: 4 },
  })
})

it('answers whole when not asked to stream, and records the conversation', async () => {
  model.script = () => 'Three words here'
  const messages = [
    { role: 'user', content: 'Add' },
    { role: 'assistant', content: [{ type: 'tool_use' }] },
    { role: 'user', content: [{ type: 'tool_result', content: '2' }] },
  ]
  const reply = await (await post('/v1/messages', { system: 'Be brief', messages, tools: [{ name: 'add' }] })).json()
  expect(reply).toMatchObject({ content: [{ text: 'Three words here' }], usage: { input_tokens: 4, output_tokens: 3 } })
  expect(model.requests.at(-1)).toMatchObject({
    key: 'k',
    system: 'Be brief',
    prompt: 'Add',
    step: 1,
    tools: ['add'],
    turns: [{}, {}, { role: 'tool', text: '2' }],
  })
})

it("sends errors in each protocol's shape, and can cut a stream", async () => {
  model.script = () => ({ error: { status: 429, message: 'Slow down', headers: { 'retry-after': '3' } } })
  const limited = await post('/v1/messages')
  expect([limited.status, limited.headers.get('retry-after')]).toEqual([429, '3'])
  expect(await limited.json()).toEqual({ type: 'error', error: { type: 'rate_limit_error', message: 'Slow down' } })
  expect(await (await post('/chat/completions')).json()).toMatchObject({ error: { message: 'Slow down' } })

  model.script = () => ({ text: 'Half', end: 'cut' })
  await expect(post('/chat/completions', { stream: true }).then(events)).rejects.toThrow('terminated')
})
