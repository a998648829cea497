/** Each way in which a model can be down reads as itself, through each of DSH's adapters. */
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { parse } from 'csv-parse/sync'
import { afterAll, beforeAll, beforeEach, expect, it, onTestFinished } from 'vitest'
import { KEYS, startDsh } from '../support/host.ts'
import { addProvider, testerOf, WIRES } from '../support/model-tester.ts'
import { storeOf } from '../support/plugin-check.ts'

let dsh, tester
beforeAll(async () => {
  dsh = await startDsh(['model-tester'])
  tester = testerOf(dsh)
})
afterAll(() => dsh.close())
beforeEach(() => void (dsh.model.requests.length = 0))

const down = (failure, wires = WIRES) =>
  wires.map(() => ({ available: false, status: 'down', tokensPerSecond: null, failure }))

it.each([
  [401, '', { cause: 'key', code: 'AUTH' }],
  [402, 'Insufficient Balance', { cause: 'balance' }],
  [429, 'You exceeded your current quota, please check your plan', { cause: 'balance' }],
  [403, 'Country, region, or territory not supported', { cause: 'region' }],
  [451, 'Unavailable', { cause: 'region' }],
  [403, 'Not allowed', { cause: 'forbidden' }],
  [429, 'Slow down', { cause: 'rate-limit', code: 'RATE_LIMIT' }],
  [400, "Unsupported parameter: 'reasoning_effort'", { cause: 'parameter', parameter: 'reasoning_effort' }],
  [503, 'Busy', { cause: 'server', code: 'SERVER' }],
])('reads HTTP %i "%s" as %j, from one request', async (status, message, failure) => {
  dsh.model.script = () => ({ error: { status, message } })
  expect(await tester.test(WIRES)).toMatchObject(
    down({ ...failure, httpStatus: status, message: message || expect.any(String) }),
  )
  expect(dsh.model.requests).toHaveLength(WIRES.length)
})

it.each([
  ['empty', { text: '' }],
  ['empty', { text: ' \n' }],
  ['empty', { reasoning: 'Thinking only' }],
  ['cut', { text: 'Half an', end: 'cut' }],
])('reads a reply as %s: %j', async (cause, reply) => {
  dsh.model.script = () => reply
  expect(await tester.test(WIRES)).toMatchObject(down({ cause }))
})

it('gives each model its own result and status when they differ at the same time', async () => {
  const statuses = { alpha: 404, judge: 401 }
  dsh.model.script = ({ model }) => (statuses[model] ? { error: { status: statuses[model] }, delayMs: 50 } : 'Fine.')
  for (const provider of ['deepseek-official', 'gateway']) {
    expect(await tester.test(['alpha', 'beta', 'judge'].map(model => `${provider}/${model}`))).toMatchObject([
      { available: false, failure: { cause: 'not-found', httpStatus: 404 } },
      { available: true },
      { available: false, failure: { cause: 'key', httpStatus: 401 } },
    ])
  }
})

/** Points both adapters at `baseURL` for the rest of the test, and tests a model of each. */
async function testAt(baseURL) {
  const pointDeepSeek = url => dsh.callHost('settings.update', { ns: 'llm-deepseek', patch: { baseURL: url } })
  await pointDeepSeek(baseURL)
  onTestFinished(() => pointDeepSeek(dsh.model.url))
  await addProvider(dsh, 'elsewhere', ['alpha'], { baseURL })
  return tester.test([WIRES[0], 'elsewhere/alpha'])
}

async function listen(handler) {
  const server = createServer(handler)
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void server.close().closeAllConnections())
  return { server, address: `127.0.0.1:${server.address().port}` }
}

const BOTH = WIRES.slice(0, 2)

it('tells a refused connection', async () => {
  const { server, address } = await listen(() => {})
  await once(server.close(), 'close')
  const results = await testAt(`http://${address}`)
  expect(results).toMatchObject(down({ cause: 'refused', code: 'ECONNREFUSED' }, BOTH))
  expect(results[0].failure).not.toHaveProperty('httpStatus')
})

it('tells a failed TLS handshake', async () => {
  const { address } = await listen(() => {})
  expect(await testAt(`https://${address}`)).toMatchObject(
    down({ cause: 'tls', code: expect.stringMatching(/^ERR_SSL_/) }, BOTH),
  )
})

it('tells a web page from a model', async () => {
  const { address } = await listen((_request, response) =>
    response.setHeader('content-type', 'text/html').end('<h1>Welcome</h1>'),
  )
  expect(await testAt(`http://${address}`)).toMatchObject(down({ cause: 'not-an-api', httpStatus: 200 }, BOTH))
})

it('keeps a quoted key out of the store, and local paths and formulas out of the exports', async () => {
  dsh.model.script = ({ key }) => ({
    error: { status: 401, message: `Bad key ${key} in /home/someone/keys | <b>x</b>` },
  })
  await addProvider(dsh, 'odd', ['=1+1'])
  await tester.test([...WIRES, 'odd/=1+1'], { prompt: `Repeat ${KEYS.gateway}` })
  const stored = ['', '-wal'].map(suffix => readFileSync(storeOf(dsh, 'model-tester') + suffix, 'latin1')).join('')
  expect(stored).toContain('Bad key [redacted]')
  for (const key of Object.values(KEYS)) expect(stored).not.toContain(key)

  const markdown = await tester.call('modelTester/export', { format: 'markdown', search: 'flash' })
  expect(markdown.redactions).toBe(1)
  expect(markdown.text.trim().split('\n')).toHaveLength(3)
  expect(markdown.text).toContain(String.raw`Bad key \[redacted\] in \[path\] \| \<b\>x`)
  const csv = await tester.call('modelTester/export', { format: 'csv', search: 'odd' })
  expect(csv.text).not.toContain('someone')
  expect(parse(csv.text, { columns: true, bom: true })).toMatchObject([
    { model: "'=1+1", status: 'down', cause: 'key', http_status: '401', tokens_per_second: '' },
  ])
})
