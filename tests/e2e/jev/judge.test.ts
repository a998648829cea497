/** The back ends through their SDKs, what a failing judge costs, and what leaves the machine. */
import { once } from 'node:events'
import { readdirSync, readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { KEYS } from '../support/host.ts'
import { respond, sensibly } from '../support/jev-judge.ts'
import { bash, idleStep, inTurn, JUDGE_KEY, startJev, tool } from '../support/jev.ts'
import { storeOf } from '../support/plugin-check.ts'

let jev
beforeAll(async () => {
  jev = await startJev()
})
afterAll(() => jev.close())

const test = () => jev.call('jev.judge/test', {})
const SERVICES = [
  ['jev', '/v1/systemone', 'jev-latest', ['noul', 'choice', 'score']],
  ['luna', '/decisions', 'gpt-6-luna', ['predicate', 'choice', 'score']],
  ['openrouter-jev', '/api/alpha/decisions', 'typesafe/jev-1.14', ['noul', 'choice', 'score']],
  ['openrouter-luna', '/api/alpha/decisions', 'openai/gpt-6-luna-decisions', ['noul', 'choice', 'score']],
]

it('has all twelve features off after install', () => {
  expect(Object.values(jev.initial.features).map(({ mode }) => mode)).toEqual(Array(12).fill('off'))
  expect(jev.initial).toMatchObject({
    judge: { backEnd: 'none' },
    limits: { deadlineMs: 2_000, chatDeadlineMs: 8_000 },
  })
})

describe.each(SERVICES)('the back end %s', (backEnd, path, model, types) => {
  async function use(changes = {}, feature?) {
    await jev.call('jev.judge/setKey', { backEnd, key: JUDGE_KEY })
    await jev.use(feature, 'on', { judge: { backEnd, endpoint: jev.judge.url }, ...changes })
  }

  it('asks and reads all three kinds of question', async () => {
    await use()
    expect(await test()).toMatchObject({
      judge: model,
      sensible: true,
      requests: 1,
      tokens: { input: 300, output: 20 },
    })
    const [request] = jev.judge.requests
    expect(request).toMatchObject({ path, body: { model }, headers: { authorization: `Bearer ${JUDGE_KEY}` } })
    expect(request.questions.map(({ type }) => type)).toEqual(types)
  })

  it.each([
    [
      'a wrong key',
      respond(401, `{"error":{"code":401,"message":"Bad key ${JUDGE_KEY}"}}`),
      'rejected',
      /^HTTP 401\. The key was not accepted/,
    ],
    ['a region block', respond(451, '<html>Blocked</html>', 'text/html'), 'rejected', /not offered in this region\.$/],
    ['an outage', respond(503, '{}'), 'rejected', /^HTTP 503/],
    ['a cut connection', response => response.destroy(), 'unreachable', /./],
    ['prose', respond(200, 'Yes!', 'text/plain'), 'malformed', /./],
    ['broken JSON', respond(200, '{"answers":'), 'malformed', /./],
    ['no answers', respond(200, 'null'), 'malformed', /./],
  ])('names %s, after one request', async (_, fault, kind, message) => {
    await use()
    jev.judge.fault = fault
    const { failure } = await test()
    expect(failure).toEqual({ kind, message: expect.stringMatching(message) })
    expect(failure.message).not.toContain(JUDGE_KEY)
    expect(jev.judge.requests).toHaveLength(1)
  })

  it('lets the turn end at the deadline, and closes the request', async () => {
    await use({ limits: { deadlineMs: 500 }, decide: () => new Promise(() => {}) }, 'completion')
    const session = await jev.open()
    await session.run(`Ask ${backEnd}`)
    expect((await session.entries())[0].judgment.failure.kind).toBe('timeout')
    await expect.poll(() => jev.judge.requests.every(({ isClosed }) => isClosed)).toBe(true)
  })
})

it('takes a refusal, or a value out of range, as the loss of that answer alone', async () => {
  const decide = question => (question.kind === 'score' ? 'refusal' : sensibly(question))
  await jev.use(undefined, 'on', { judge: { backEnd: 'luna', endpoint: jev.judge.url }, decide })
  expect((await test()).failure).toEqual({ kind: 'refused', message: 'It refused 1 of 3 questions.' })
  await jev.use(undefined, 'on', { decide: question => (question.kind === 'yes-no' ? 7 : sensibly(question)) })
  expect((await test()).failure).toEqual({
    kind: 'malformed',
    message: 'It gave no usable answer to 1 of 3 questions.',
  })
})

describe('a chat model as the judge', () => {
  const judge = { backEnd: 'chat', model: { provider: 'gateway', model: 'judge' } }

  it('is read through prose and fences, and acts in a session', async () => {
    await jev.use('completion', 'on', {
      judge,
      script: () => 'Here:\n```json\n{"q1":"yes","q2":"Passed","q3":"2"}\n```',
    })
    expect(await test()).toMatchObject({ judge: 'gateway/judge', sensible: true })
    jev.model.script = ({ model }) => (model === 'judge' ? '{"q1":"unsupported"}' : 'It works.')
    expect((await (await jev.open()).run('Fix it')).prompt).toContain('not shown by the recorded steps')
  })

  it("is DSH's default model unless one is chosen, with thinking off", async () => {
    await jev.use(undefined, 'on', { judge: { backEnd: 'chat' }, script: () => 'I would rather not.' })
    expect(await test()).toMatchObject({
      judge: expect.stringMatching(/^deepseek-official\//),
      failure: { kind: 'malformed' },
    })
    expect(jev.model.requests[0].body.thinking).toEqual({ type: 'disabled' })
  })

  it('cannot grant approvals', async () => {
    await expect(jev.use('approval', 'on', { judge })).rejects.toThrow(/calibrated/)
  })
})

it('stops asking a judge that keeps failing, and asks again after the pause', async () => {
  await jev.use('completion', 'down', { limits: { pauseSeconds: 3_600 } })
  const session = await jev.open()
  for (const number of [1, 2, 3, 4, 5]) await session.run(`Task ${number}`)
  expect(jev.judge.requests).toHaveLength(3)
  expect((await session.entries()).map(({ judgment }) => judgment.failure.kind).slice(2)).toEqual([
    'rejected',
    'paused',
    'paused',
  ])
  expect((await jev.call('jev.ledger/totals', {})).pausedUntil).toBeGreaterThan(Date.now())

  await jev.use('completion', 'down', { limits: { failures: 1, pauseSeconds: 1 }, decide: () => 'complete' })
  await session.run('Task 6')
  jev.judge.fault = undefined
  await expect.poll(async () => (await jev.call('jev.ledger/totals', {})).pausedUntil).toBeUndefined()
  await session.run('Task 7')
  expect((await session.notes()).at(-1)).toBe('left complete')
})

it('answers a repeated question from the cache', async () => {
  const glob = tool('glob', { pattern: '*.md' })
  await jev.use('files', 'on', { script: inTurn(glob, glob), decide: ({ text }) => (text.includes('c.md') ? 1 : 0) })
  const session = await jev.open(Object.fromEntries([...'abcde'].map(name => [`${name}.md`, ''])))
  await session.run('Find the notes')
  expect((await session.entries()).map(({ judgment: { requests, cached } }) => [requests, cached])).toEqual([
    [1, 0],
    [0, 5],
  ])
})

it('sends and stores no key, and sends no local path', async () => {
  const secrets = [JUDGE_KEY, KEYS.gateway, 'ghp_0123456789abcdefghijABCDEFGHIJ']
  await jev.use('completion', 'on', {
    decide: () => 'omission',
    script: inTurn(bash('cat .env; pwd; echo ~/notes /opt/private/tool')),
  })
  const session = await jev.open({ '.env': secrets.join('\n') })
  await session.run(`Use ${secrets[0]} here. Then use ${secrets[1]} there.`)
  const [{ raw, state }] = jev.judge.requests
  for (const text of [...secrets, session.cwd, `${homedir()}/`, '/opt/private']) expect(raw).not.toContain(text)
  expect(state.steps).toContain('$WORKSPACE\n~/notes [path]')

  expect(await session.notes()).toEqual(['acted another-attempt'])
  const folder = dirname(storeOf(jev.dsh, 'jev'))
  const stored = readdirSync(folder)
    .filter(name => name.startsWith('jev.'))
    .map(name => readFileSync(join(folder, name), 'latin1'))
  for (const secret of secrets) expect(stored.join()).not.toContain(secret)
})

it('does not send a key that was set up for OpenAI itself to another endpoint', async () => {
  await jev.call('jev.judge/setKey', { backEnd: 'luna', key: null })
  await jev.dsh.callHost('credentials.set', { ref: 'OPENAI_API_KEY', value: 'shared-key-0123456789' })
  expect((await jev.call('jev.judge/keys', {})).luna).toBe('shared')
  await jev.use(undefined, 'on', { judge: { backEnd: 'luna', endpoint: jev.judge.url } })
  expect((await test()).failure.kind).toBe('no-key')
  expect(jev.judge.requests).toEqual([])
})

it('leaves an unattended session and its subagents alone', async () => {
  const features = Object.fromEntries(Object.keys(jev.initial.features).map(id => [id, { mode: 'on' }]))
  const steps = [tool('subagent', { description: 'Help', prompt: 'CHILD task', run_in_background: false }), idleStep(1)]
  await jev.use(undefined, 'on', {
    features,
    script: ({ turns, step }) => (turns[0].text.includes('CHILD') ? [idleStep(0)] : steps)[step] ?? 'Done.',
  })
  const session = await jev.open({}, { sessionId: 'unattended-test' })
  await session.run('Do it')
  expect(jev.model.requests).toHaveLength(5)
  expect(jev.judge.requests).toEqual([])
  await expect(jev.call('jev.stages/analyse', { sessionId: session.sessionId })).rejects.toThrow(/unattended/)
})

it('refuses settings that are stale or out of range, and changes nothing', async () => {
  const before = await jev.call('jev.settings/get', {})
  await expect(jev.call('jev.settings/update', { revision: before.revision - 1 })).rejects.toMatchObject({
    code: 'conflict',
  })
  await expect(jev.update({ features: { approval: { confidence: 0.1 } } })).rejects.toThrow(
    /features\.approval\.confidence/,
  )
  await expect(jev.update({ judge: { backEnd: 'jev', endpoint: 'http://me:pass@127.0.0.1' } })).rejects.toThrow(
    /no user name/,
  )
  expect(await jev.call('jev.settings/get', {})).toEqual(before)
})

it('goes through HTTPS_PROXY with every SDK, except to a host in NO_PROXY', async () => {
  const tunnels = []
  const proxy = createServer().on('connect', ({ url }, socket) => {
    tunnels.push(url)
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n')
  })
  await once(proxy.listen(0, '127.0.0.1'), 'listening')
  const address = `http://127.0.0.1:${proxy.address().port}`
  const { port } = new URL(jev.judge.url)
  await jev.dsh.stop()
  Object.assign(jev.dsh.boot.env, { HTTPS_PROXY: address, HTTP_PROXY: address, NO_PROXY: '127.0.0.1' })
  for (const name of ['https_proxy', 'http_proxy', 'no_proxy']) delete jev.dsh.boot.env[name]
  await jev.dsh.start()
  for (const [backEnd] of SERVICES) {
    await jev.call('jev.judge/setKey', { backEnd, key: JUDGE_KEY })
    await jev.use(undefined, 'on', { judge: { backEnd, endpoint: `https://localhost:${port}` } })
    expect((await test()).failure.kind).toBe('unreachable')
    await jev.use(undefined, 'on', { judge: { backEnd, endpoint: jev.judge.url } })
    expect((await test()).sensible).toBe(true)
  }
  proxy.close()
  expect(tunnels).toEqual(Array(4).fill(`localhost:${port}`))
})
