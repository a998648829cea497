/** Which models are listed, and the life of a run: limits, Stop, history, and a host that dies. */
import { createClient, exportPieces } from '@dsh-works/kit'
import { bootHost, connect } from '@dsh-works/launcher'
import { parse } from 'csv-parse/sync'
import { afterAll, beforeAll, beforeEach, expect, it, onTestFinished } from 'vitest'
import { startDsh } from '../support/host.ts'
import { addProvider, testerOf } from '../support/model-tester.ts'

const IDS = Array.from({ length: 60 }, (_, index) => `m${index}`)
const MANY = IDS.map(id => `many/${id}`)

let dsh, tester
beforeAll(async () => {
  dsh = await startDsh(['model-tester'])
  tester = testerOf(dsh)
  await addProvider(dsh, 'many', IDS)
})
afterAll(() => dsh.close())
beforeEach(() => {
  dsh.model.requests.length = 0
  dsh.model.script = () => 'Hello.'
})

const states = () => dsh.model.requests.map(({ state }) => state)
const providers = async () =>
  Object.fromEntries((await tester.call('modelTester/models', {})).providers.map(each => [each.id, each]))
/** The first model answers, and the others never do. */
const holdAllButFirst = ({ model }) => (model === 'm0' ? 'Hello.' : { text: 'Wait', end: 'hang' })

it('gives every configured model a result, whatever its name or kind', async () => {
  const ids = ['chat', 'gpt-image-1', 'my-vision']
  await addProvider(dsh, 'mixed', ids)
  await dsh.callHost('settings.update', { ns: 'llm-deepseek', patch: { models: ids.map(id => ({ id })) } })
  dsh.model.script = ({ model }) =>
    model === 'gpt-image-1' ? { error: { status: 404, message: 'This is not a chat model' } } : 'Hello.'
  for (const provider of ['mixed', 'deepseek-official']) {
    expect((await providers())[provider].models).toEqual(ids.map(id => ({ id, name: id })))
    const results = await tester.test(ids.map(id => `${provider}/${id}`))
    expect(results.map(({ status, failure }) => failure?.cause ?? status)).toEqual(['ok', 'not-chat', 'ok'])
  }
})

it('hides providers that cannot work and vision models that nobody listed, each with its reason', async () => {
  await addProvider(dsh, 'keyless', ['alpha'], { apiKeyEnv: 'UNSET_API_KEY' })
  const catalogued = { nvidia: { apiKeyEnv: 'GATEWAY_API_KEY', baseURL: dsh.model.url } }
  await dsh.callHost('settings.update', { ns: 'llm-pi-ai', patch: { providers: catalogued } })
  const listed = await providers()
  expect(listed.keyless).toMatchObject({ hidden: 'no-key', models: [{ hidden: 'no-key' }] })
  expect(listed.anthropic).toMatchObject({ hidden: 'not-set-up', models: [] })
  expect(new Set(listed.nvidia.models.map(({ hidden }) => hidden))).toEqual(new Set([undefined, 'vision']))
  for (const { id, name, hidden } of listed.nvidia.models)
    expect(hidden).toBe(/vision/i.test(id + name) ? 'vision' : undefined)

  const rows = showHidden => tester.call('modelTester/rows', { search: 'ＫＥＹless', showHidden })
  expect((await rows(false)).items).toEqual([])
  expect((await rows(true)).items).toMatchObject([{ kind: 'provider' }, { kind: 'model', id: 'alpha' }])
  expect(await tester.test(['keyless/alpha'])).toMatchObject([{ failure: { cause: 'no-key' } }])
  expect(dsh.model.requests).toEqual([])
})

it('refuses bad input before any request', async () => {
  await expect(tester.start(MANY.slice(0, 21))).rejects.toThrow('21 models')
  await expect(tester.start(['many/m0', 'nowhere/m0'])).rejects.toThrow('no provider "nowhere"')
  await expect(tester.start(['many/absent'])).rejects.toMatchObject({ code: 'invalid' })
  await expect(tester.start(['many/m0'], { timeoutSeconds: 0 })).rejects.toThrow('timeoutSeconds')
  await expect(tester.call('modelTester/stop', { id: 'x' })).rejects.toMatchObject({ code: 'not-found' })
  expect(dsh.model.requests).toEqual([])
})

it('tests three at once across runs, and Stop closes those and starts no more', async () => {
  dsh.model.script = holdAllButFirst
  const first = await tester.start(MANY.slice(0, 6))
  await expect.poll(() => states().sort()).toEqual(['answered', 'open', 'open', 'open'])
  const second = await tester.start(MANY.slice(6, 8))
  const { items } = await tester.call('modelTester/rows', { search: 'many/', limit: 9 })
  expect(
    items
      .slice(1)
      .map(row => row.pending ?? row.latest.status)
      .join(),
  ).toBe('ok,running,running,running,queued,queued,queued,queued')
  expect(await tester.call('modelTester/progress', {})).toEqual({ done: 1, total: 8 })

  await tester.call('modelTester/stop', {})
  await expect.poll(() => states().sort()).toEqual(['aborted', 'aborted', 'aborted', 'answered'])
  expect(await tester.finished(first)).toMatchObject([{ model: 'm0' }])
  expect(await tester.finished(second)).toEqual([])
  expect(await tester.call('modelTester/progress', {})).toEqual({ done: 0, total: 0 })
})

it('keeps the last 30 tests of a model, and exports each kept test once', async () => {
  await tester.test(MANY, { confirmed: true, mode: 'throughput', repeats: 1 })
  for (let round = 1; round <= 31; round++) {
    dsh.model.script = () => `Round ${round}`
    await tester.test(['many/m59'], { mode: 'throughput', repeats: 1 })
  }
  const history = await tester.call('modelTester/history', { provider: 'many', model: 'm59', mode: 'throughput' })
  expect(history.map(({ reply }) => reply)).toEqual(Array.from({ length: 30 }, (_, index) => `Round ${31 - index}`))
  const request = { format: 'history-csv', mode: 'throughput', search: 'many/' }
  const pieces = await Array.fromAsync(
    exportPieces(cursor => tester.call('modelTester/export', { ...request, cursor })),
  )
  const rows = parse(pieces.map(({ text }) => text).join(''), { columns: true, bom: true })
  expect(rows.map(({ model }) => model)).toEqual([...IDS, ...Array(29).fill('m59')])
})

it('is left to its host by a second one, which can still stop it', async () => {
  dsh.model.script = holdAllButFirst
  const other = await bootHost(dsh.boot)
  onTestFinished(() => other.stop())
  const { id } = await tester.start(['many/m1'])
  await expect.poll(states).toEqual(['open'])
  await createClient(await connect(other.url))('modelTester/stop', { id })
  await expect.poll(states).toEqual(['aborted'])
})

it('goes on after kill -9 with the tests that it lacks, and with their settings', async () => {
  dsh.model.script = holdAllButFirst
  const run = await tester.start(MANY.slice(0, 5), { prompt: 'Still me' })
  await expect.poll(states).toHaveLength(4)
  await dsh.stop('SIGKILL')
  dsh.model.requests.length = 0
  dsh.model.script = () => 'Hello.'
  await dsh.start()
  expect((await tester.finished(run)).map(({ model, status }) => `${model} ${status}`)).toEqual(
    IDS.slice(0, 5).map(id => `${id} ok`),
  )
  expect(dsh.model.requests.map(({ model, prompt }) => `${model} ${prompt}`).sort()).toEqual(
    IDS.slice(1, 5).map(id => `${id} Still me`),
  )
})

it("does not go on with the tests of a command's temporary host", async () => {
  dsh.model.script = holdAllButFirst
  const temporary = await bootHost({ ...dsh.boot, passive: true })
  onTestFinished(() => temporary.stop())
  const models = ['m1', 'm2'].map(model => ({ provider: 'many', model }))
  const run = await createClient(await connect(temporary.url))('modelTester/start', { models })
  await expect.poll(states).toEqual(['open', 'open'])
  dsh.model.script = () => 'Hello.'
  await temporary.stop()
  expect(await tester.finished(run)).toEqual([])
  expect(dsh.model.requests).toHaveLength(2)
})
