import OpenAI from 'openai'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { isRunning, KEYS } from '../support/host.ts'
import {
  bash,
  delegate,
  eventsOf,
  gate,
  HANG,
  play,
  resultsOf,
  startUhp,
  textOf,
  type Uhp,
  write,
} from '../support/uhp.ts'

let uhp: Uhp
let api: Uhp['api']
beforeAll(async () => ({ api } = uhp = await startUhp()))
afterAll(() => uhp.dsh.close())

const after = response => ({ previous_response_id: response.id })
const keyed = (key: string) => ({ headers: { 'idempotency-key': key } })
const withoutIds = value =>
  JSON.parse(JSON.stringify(value, (key, inner) => (/^(?:call_)?id$/.test(key) ? undefined : inner)))

describe('a result', () => {
  it('has the text, the usage that the provider reported, and the default harness and model', async () => {
    const prompt = play({ text: 'Forty-two.', usage: { input: 60, cacheRead: 40, output: 7 } })
    const response = await api.run(prompt, { metadata: { ticket: 'T-1' }, tools: [{ type: 'web_search' }], novelty: 1 })
    const [harness] = (await api.get('/harnesses')).harnesses
    expect(textOf(response)).toBe('Forty-two.')
    expect(response).toMatchObject({
      status: 'completed',
      error: null,
      model: 'deepseek-official/deepseek-v4-flash',
      usage: { input_tokens: 100, output_tokens: 7, total_tokens: 107, cache_read_tokens: 40 },
      metadata: { ticket: 'T-1', harness_id: harness.id, ignored_fields: ['tools', 'novelty'] },
    })
    expect(await api.get(`/responses/${response.id}`)).toEqual(response)
    expect((await api.get(`/responses/${response.id}/input_items`)).data[0].content).toEqual([
      { type: 'input_text', text: prompt },
    ])
    expect(uhp.dsh.model.requests).toHaveLength(1)
  })

  it('has no usage when none was reported, and says when it is only a part', async () => {
    expect((await api.run(play({ text: 'Hi.', usage: null }))).usage).toBeNull()
    const partly = await api.run(
      play({ ...bash('true'), usage: { input: 5, output: 2 } }, { text: 'Hi.', usage: null }),
    )
    expect(partly).toMatchObject({ usage: { total_tokens: 7 }, metadata: { usage_partial: true } })
  })

  it('is the same streamed and blocking, with the events of each item in order', async () => {
    const prompt = play(
      { reasoning: 'Let me look.', text: 'Looking. ', ...bash('echo found') },
      { text: 'It is 找到了 here.', tokensPerSecond: 500 },
    )
    const [blocking, events] = await Promise.all([api.run(prompt), api.stream(prompt)])
    const { response } = events.at(-1)
    expect(withoutIds(response.output)).toEqual(withoutIds(blocking.output))
    expect(response.output.map(item => item.type)).toEqual([
      'reasoning',
      'message',
      'function_call',
      'function_call_output',
      'message',
    ])
    expect(events.map(event => event.sequence_number)).toEqual([...events.keys()])
    expect([events[0].type, events.at(-1).type]).toEqual(['response.created', 'response.completed'])
    for (const [index, item] of response.output.entries()) {
      const own = events.filter(event => event.output_index === index)
      expect(own[0].type).toBe('response.output_item.added')
      expect(own.at(-1)).toMatchObject({ type: 'response.output_item.done', item })
    }
    const deltas = events.filter(event => event.type === 'response.output_text.delta')
    expect(deltas.map(event => event.delta).join('')).toBe('Looking. It is 找到了 here.')
  })

  it('leaves out the text of an attempt that DSH retried', async () => {
    let attempts = 0
    const response = await api.run(
      play(() => (attempts++ === 0 ? { text: 'Half an ans', end: 'cut' } : 'The whole answer.')),
    )
    expect([attempts, response.status, textOf(response)]).toEqual([2, 'completed', 'The whole answer.'])
  })

  it('fails at once on a wrong key and says why, without the key, a path or a host', async () => {
    const message = `Bad key ${KEYS['deepseek-official']} at https://llm.corp.example/v1 via 10.0.0.7:8443, see /home/ops/gw.log`
    const prompt = play({ error: { status: 401, message } })
    const { status, error } = await api.run(prompt)
    expect([status, error.code, uhp.requestsFor(prompt).length]).toEqual(['failed', 'provider_error', 1])
    expect(error.message).toBe(
      "The model provider refused the server's key: Bad key [redacted] at [address] via [address], see [path]",
    )
  })

  it('never repeats a key that the model came across', async () => {
    const events = await api.stream(play(bash(`echo ${KEYS.gateway}`), `It is ${KEYS.gateway} and ${api.token}.`))
    expect(JSON.stringify(events)).not.toMatch(new RegExp(`${KEYS.gateway}|${api.token}`))
    expect(textOf(events.at(-1).response)).toBe('It is [redacted] and [redacted].')
  })
})

describe('models', () => {
  it('are refused when unknown, and never swapped', async () => {
    const prompt = play('No.')
    for (const model of ['gpt-nothing', 'gateway/nothing', 'nowhere/alpha']) {
      expect(await api.refusal('POST', '/responses', { input: prompt, model })).toBe('422 model_unavailable')
    }
    expect(uhp.requestsFor(prompt)).toEqual([])
  })

  it('are available only with a key', async () => {
    const keyless = {
      api: 'openai-completions',
      baseURL: uhp.dsh.model.url,
      apiKeyEnv: 'ABSENT_API_KEY',
      models: [{ id: 'omega' }],
    }
    await uhp.dsh.callHost('settings.update', { ns: 'llm-pi-ai', patch: { providers: { keyless } } })
    const { models } = (await api.get('/models')).backends.dsh
    const available = Object.fromEntries(models.map(model => [model.id, model.available]))
    expect(available).toMatchObject({ 'gateway/alpha': true, 'keyless/omega': false })
    expect(await api.refusal('POST', '/responses', { input: 'Hi', model: 'omega' })).toBe('422 model_unavailable')
  })

  it('cost one extra request a turn behind a gateway that rejects reasoning_effort', async () => {
    const picky = reply => request =>
      'reasoning_effort' in request.body ? { error: { status: 400, message: 'Unknown: reasoning_effort' } } : reply
    const child = play(picky('Helped.'))
    const prompt = play(picky(delegate(child)), picky('Done.'))
    const response = await api.run(prompt)
    expect([textOf(response), response.metadata.reasoning_effort_dropped]).toEqual(['Done.', true])
    const efforts = of => uhp.requestsFor(of).map(({ body }) => body.reasoning_effort)
    expect([efforts(prompt), efforts(child)]).toEqual([['high', undefined, undefined], [undefined]])
    const next = play('Fine.')
    await api.run(next, after(response))
    expect(efforts(next)).toEqual(['high'])
  })
})

describe('a session', () => {
  it('keeps its context and files, takes another model, and forgets instructions after one task', async () => {
    const [one, two] = [play(write('note.txt', 'kept'), 'Written.'), play(bash('cat note.txt'), 'Read.')]
    const first = await api.run(one, { instructions: 'Answer in {{French}}.' })
    const second = await api.run(two, { ...after(first), model: 'messages/beta' })
    expect(second).toMatchObject({
      previous_response_id: first.id,
      model: 'messages/beta',
      metadata: { session_id: first.metadata.session_id },
    })
    expect(resultsOf(second)[0]).toContain('kept')
    const [request] = uhp.requestsFor(two)
    expect(request).toMatchObject({
      api: 'anthropic',
      model: 'beta',
      key: KEYS.messages,
      prompt: expect.stringContaining(one),
    })
    expect(uhp.requestsFor(one)[0].system).toContain('Answer in {{French}}.')
    expect(JSON.stringify(request.body)).not.toContain('French')
    const { turns } = await api.get(`/sessions/${first.metadata.session_id}/turns`)
    expect(turns).toMatchObject([
      { id: first.id, status: 'completed', input: one, output_text: 'Written.' },
      { id: second.id, status: 'completed' },
    ])
  })

  it('has an agent only while a task runs', async () => {
    const agents = async () => (await uhp.dsh.callHost('host.describe')).attachedSessions
    const held = gate()
    const { id } = await uhp.begin(play(delegate(play('Helped.')), held.step), {}, 2)
    const during = await agents()
    held.open()
    await api.ended(id)
    expect([during, await agents()]).toEqual([1, 0])
  })

  it('runs one task at a time, beside other sessions, and stays with its harness', async () => {
    const held = gate()
    const running = await uhp.begin(play(held.step))
    const busy = await api.send('POST', '/responses', { input: 'Hi', ...after(running) })
    expect([busy.status, (await busy.json()).error.code, busy.headers.get('x-should-retry')]).toEqual([
      409,
      'session_busy',
      'false',
    ])
    expect((await api.run('Elsewhere.')).status).toBe('completed')
    held.open()
    await api.ended(running.id)
    const other = await api.harness({ name: 'Other' })
    expect(await api.refusal('POST', '/responses', { input: 'Hi', ...after(running), ...other })).toBe(
      '409 harness_mismatch',
    )
    expect(await api.refusal('POST', '/responses', { input: 'Hi', previous_response_id: 'resp_none' })).toBe(
      '404 response_not_found',
    )
  })

  it('is set up for its task though a person has it open in DSH, and is left as it was', async () => {
    const harness = await api.harness({ system_prompt: 'Be a pirate.', disabled_tools: ['write'] })
    const first = await api.run('Hi.', harness)
    const { sessionId } = await uhp.lastSession()
    async function chat() {
      const text = play('Chatting.')
      await uhp.dsh.callHost('session.prompt', { sessionId, mode: 'queue', content: [{ type: 'text', text }] })
      await expect.poll(() => uhp.requestsFor(text)[0]?.state).toBe('answered')
      await expect
        .poll(async () => (await uhp.dsh.callHost('session.list')).items.some(item => item.running))
        .toBe(false)
      return uhp.requestsFor(text)[0]
    }
    const before = await chat()
    const prompt = play('Arr.')
    expect(textOf(await api.run(prompt, { ...after(first), model: 'gateway/beta', max_output_tokens: 77 }))).toBe(
      'Arr.',
    )
    const [request] = uhp.requestsFor(prompt)
    expect(request).toMatchObject({ model: 'beta', system: expect.stringContaining('Be a pirate.') })
    expect(request.tools).not.toContain('write')
    const later = await chat()
    expect(later.tools).toEqual(before.tools)
    expect(later.system).not.toContain('pirate')
    expect(JSON.stringify(later.body)).not.toMatch(/tokens":77\b/)
  })
})

describe('cancelling', () => {
  it.each(['responses', 'sessions'])(
    'through /%s stops the request, keeps the output and lets the session go on',
    async scope => {
      const prompt = play(HANG)
      const events = eventsOf(await api.send('POST', '/responses', { input: prompt, stream: true }))
      const { response } = (await events.next()).value
      while ((await events.next()).value.type !== 'response.output_text.delta');
      await api.ok('POST', `/${scope}/${scope === 'sessions' ? response.metadata.session_id : response.id}/cancel`)
      const last = (await Array.fromAsync(events)).at(-1)
      expect(last).toMatchObject({ type: 'response.failed', response: { status: 'cancelled', error: null } })
      expect(textOf(last.response)).toBe('So far ')
      await expect.poll(() => uhp.requestsFor(prompt)[0].state).toBe('aborted')
      expect(await api.ok('POST', `/responses/${response.id}/cancel`)).toEqual(last.response)
      expect(textOf(await api.run(play('Still here.'), after(response)))).toBe('Still here.')
    },
  )

  it("ends a subagent and its commands, and a finished task's background job ends too", async () => {
    const child = play(bash('nohup sleep 600 >/dev/null 2>&1 & echo $!'), HANG)
    const { id } = await api.run(play(delegate(child)), { background: true })
    await expect.poll(() => uhp.requestsFor(child).length).toBe(2)
    const pid = Number.parseInt(uhp.requestsFor(child)[1].turns.findLast(turn => turn.role === 'tool').text)
    expect(pid).toBeGreaterThan(1)
    await api.ok('POST', `/responses/${id}/cancel`)
    expect((await api.ended(id)).status).toBe('cancelled')
    await expect.poll(() => [isRunning(pid), uhp.requestsFor(child)[1].state]).toEqual([false, 'aborted'])

    const wait = bash('until [ -s pid ]; do sleep 0.05; done; cat pid')
    const done = await api.run(play(bash('echo $$ > pid; sleep 600', { run_in_background: true }), wait, 'Done.'))
    await expect.poll(() => isRunning(Number.parseInt(resultsOf(done)[1]))).toBe(false)
  })
})

describe('a budget', () => {
  it('of steps stops the task as incomplete, and counts the steps and tokens of subagents', async () => {
    const usage = { input: 10, output: 1 }
    const grandchild = play({ ...bash('true'), usage })
    const child = play({ ...delegate(grandchild), usage })
    const prompt = play({ ...delegate(child), usage }, 'Finished.')
    const response = await api.run(prompt, await api.harness({ max_step: 4 }))
    expect(response).toMatchObject({
      status: 'incomplete',
      incomplete_details: { reason: 'max_step' },
      usage: { total_tokens: 44 },
    })
    expect([prompt, child, grandchild].map(each => uhp.requestsFor(each).length)).toEqual([1, 1, 2])
  })

  it('of time stops it as incomplete', async () => {
    const last = (await api.stream(play(HANG), { timeout_seconds: 1 })).at(-1)
    expect(last).toMatchObject({
      type: 'response.incomplete',
      response: { error: null, incomplete_details: { reason: 'timeout' } },
    })
  })

  it('of output tokens holds for the whole task', async () => {
    const prompt = play({ ...bash('true'), usage: { input: 1, output: 30 } })
    const response = await api.run(prompt, { max_output_tokens: 50 })
    expect(response.incomplete_details).toEqual({ reason: 'max_output_tokens' })
    expect(uhp.requestsFor(prompt).map(({ body }) => body.max_tokens)).toEqual([50, 20])
  })

  it("of the operator's harness is not raised by a request", async () => {
    const { id } = await uhp.call('uhp.harnesses/save', { config: { name: 'Tight', maxStep: 2 } })
    const prompt = play(bash('true'))
    const response = await api.run(prompt, { max_step: 5, metadata: { harness_id: id } })
    expect([response.status, uhp.requestsFor(prompt).length]).toEqual(['incomplete', 2])
    expect(response.metadata.warnings).toEqual([expect.stringContaining('max_step was lowered to 2')])
  })

  it('cannot be lifted', async () => {
    for (const budget of [{ timeout_seconds: 0 }, { timeout_seconds: 1e9 }, { max_step: -1 }]) {
      expect(await api.refusal('POST', '/responses', { input: 'Hi', ...budget })).toBe('400 invalid_input')
    }
  })
})

describe('a client', () => {
  it('that repeats an idempotency key waits for the one execution', async () => {
    const held = gate('Once.')
    const prompt = play(held.step)
    const repeats = [api.run(prompt, {}, keyed('a')), api.run(prompt, {}, keyed('a'))]
    const streamed = api.stream(prompt, {}, keyed('a'))
    await expect.poll(() => uhp.requestsFor(prompt).length).toBe(1)
    held.open()
    const [first, second] = await Promise.all(repeats)
    expect(textOf(first)).toBe('Once.')
    const replayed = await api.stream(prompt, {}, keyed('a'))
    expect([second, (await streamed).at(-1).response, replayed.at(-1).response]).toEqual([first, first, first])
    await api.ok('DELETE', `/responses/${first.id}`)
    expect(await api.refusal('POST', '/responses', { input: prompt }, keyed('a'))).toBe('404 response_not_found')
    expect(uhp.requestsFor(prompt)).toHaveLength(1)
    expect((await (await uhp.clientNamed('other')).run(prompt, {}, keyed('a'))).id).not.toBe(first.id)
  })

  it('whose SDK times out and sends the request again gets the one execution', async () => {
    const held = gate('Once.')
    const input = play(held.step)
    let sendings = 0
    // The first sending is given up once the model has it, as Node's fetch does after five minutes.
    async function impatient(url, init) {
      if (++sendings > 1) return fetch(url, init)
      const giveUp = new AbortController()
      const sent = fetch(url, { ...init, signal: giveUp.signal })
      await expect.poll(() => uhp.requestsFor(input).length).toBe(1)
      giveUp.abort()
      await sent.catch(() => {})
      held.open()
      throw new TypeError('fetch failed')
    }
    const openai = new OpenAI({ baseURL: uhp.base, apiKey: api.token, fetch: impatient })
    const first = await openai.responses.create({ input })
    expect([first.output_text, sendings, uhp.requestsFor(input).length]).toEqual(['Once.', 2, 1])
    // A resend after a refusal must not get the result of a like request that was answered.
    expect((await api.run(input, {}, { headers: { 'x-stainless-retry-count': '1' } })).id).not.toBe(first.id)
  })

  it('that disconnects, or deletes the response, stops no work', async () => {
    const held = gate(write('late.txt', 'late'))
    const events = eventsOf(await api.send('POST', '/responses', { input: play(held.step, 'Done.'), stream: true }))
    const { id, metadata } = (await events.next()).value.response
    await events.return()
    await api.ok('DELETE', `/responses/${id}`)
    expect(await api.refusal('GET', `/responses/${id}`)).toBe('404 response_not_found')
    held.open()
    await expect.poll(async () => (await api.get(`/sessions/${metadata.session_id}`)).status).toBe('completed')
    expect((await api.get(`/sessions/${metadata.session_id}/files`)).files).toMatchObject([{ filename: 'late.txt' }])
  })

  it('that reads nothing stops no work, and can pick the stream up again', async () => {
    const text = 'word '.repeat(400_000)
    const held = gate({ text })
    const { id } = await uhp.begin(play(held.step))
    const unread = await api.send('GET', `/responses/${id}?stream=true`)
    const resumed = await api.send('GET', `/responses/${id}?stream=true`, undefined, {
      headers: { 'last-event-id': '0' },
    })
    held.open()
    expect(textOf(await api.ended(id)) === text).toBe(true)
    const events = await Array.fromAsync(eventsOf(resumed))
    expect([events[0].sequence_number, events[0].type, events.at(-1).type]).toEqual([
      1,
      'response.in_progress',
      'response.completed',
    ])
    await unread.body.cancel()
  })

  it('can ask for a response not to be kept', async () => {
    const response = await api.run(play('Gone.'), { store: false }, keyed('b'))
    expect([response.store, textOf(response)]).toEqual([false, 'Gone.'])
    expect(await api.refusal('GET', `/responses/${response.id}`)).toBe('404 response_not_found')
    expect(await api.run('Again.', {}, keyed('b'))).toEqual(response)
  })

  it("follows its own tasks on a harness's feed, and nobody else's", async () => {
    const [{ id }] = (await api.get('/harnesses')).harnesses
    const feed = eventsOf(await api.send('GET', `/harnesses/${id}/events`))
    await (await uhp.clientNamed('other')).run('Not yours.')
    const response = await api.run('Yours.')
    for await (const event of feed) {
      expect(event.response_id).toBe(response.id)
      if (event.type === 'response.completed') break
    }
  })

  it('is told to come back when 64 tasks run', async () => {
    const held = gate()
    const prompt = play(held.step)
    const running = await Promise.all(Array.from({ length: 64 }, () => api.run(prompt, { background: true })))
    expect(await api.refusal('POST', '/responses', { input: prompt })).toBe('503 harness_unavailable')
    held.open()
    for (const { id } of running) expect((await api.ended(id)).status).toBe('completed')
  })
})

it('serves the stock openai SDK', async () => {
  const openai = new OpenAI({ baseURL: uhp.base, apiKey: api.token })
  expect((await openai.models.list()).data.map(model => model.id)).toContain('gateway/alpha')
  const first = await openai.responses.create({ model: 'gateway/alpha', input: play('One.') })
  expect(first.output_text).toBe('One.')
  const steps = [
    { reasoning: 'Hm.', ...write('a.txt', 'a') },
    { text: 'Two and three.', tokensPerSecond: 500 },
  ]
  const stream = openai.responses.stream({ input: [{ role: 'user', content: play(...steps) }], ...after(first) })
  let streamed = ''
  stream.on('response.output_text.delta', ({ delta }) => (streamed += delta))
  const second = await stream.finalResponse()
  expect([streamed, textOf(second)]).toEqual(['Two and three.', 'Two and three.'])
  expect((await openai.responses.retrieve(second.id)).output_text).toBe('Two and three.')
  const raw = await Array.fromAsync(await openai.responses.create({ input: play('Four.'), stream: true }))
  expect(raw.at(-1).type).toBe('response.completed')
  const slow = await openai.responses.create({ input: play(HANG), background: true })
  await openai.responses.cancel(slow.id)
  expect((await api.ended(slow.id)).status).toBe('cancelled')
  const file = await openai.files.create({ file: new File(['bytes'], 'in.txt'), purpose: 'user_data' })
  expect(await (await openai.files.content(file.id)).text()).toBe('bytes')
  await expect(openai.responses.retrieve('resp_none')).rejects.toMatchObject({
    status: 404,
    code: 'response_not_found',
  })
})
