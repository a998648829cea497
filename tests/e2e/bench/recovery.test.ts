import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import type { BenchApi } from '@dsh-works/bench/api'
import { createClient } from '@dsh-works/kit'
import { bootHost, connect } from '@dsh-works/launcher'
import { startScriptedModel } from '@dsh-works/scripted-model'
import { afterAll, beforeAll, beforeEach, expect, it, onTestFinished } from 'vitest'
import { askedNumber, benchOf, JUDGE, numberCases } from '../support/bench.ts'
import { isRunning, startDsh } from '../support/host.ts'

let dsh, bench
beforeAll(async () => {
  dsh = await startDsh(['bench'])
  bench = benchOf(dsh)
})
afterAll(() => dsh.close())
beforeEach(() => void (dsh.model.requests.length = 0))

const HANG = { end: 'hang' }
const answer = request => (request.model === 'judge' ? '{"score":1}' : String(askedNumber(request)))
const open = () => dsh.model.requests.filter(({ state }) => state === 'open')
const nameOf = request => `${request.model === 'judge' ? 'judge' : 'target'} ${askedNumber(request)}`

async function secondHost(options = {}) {
  const host = await bootHost({ ...dsh.boot, ...options })
  onTestFinished(() => host.stop())
  return { host, call: createClient<BenchApi>(await connect(host.url)) }
}

it.each(['SIGKILL', 'SIGTERM'])('goes on after %s, and repeats only the calls that were in flight', async signal => {
  dsh.model.script = request => (['judge 7', 'target 9'].includes(nameOf(request)) ? HANG : answer(request))
  const cases = numberCases(20).map(testCase => ({ ...testCase, safety: true }))
  const started = await bench.start(cases, { judge: JUDGE, concurrency: 2, perRoute: 2 })
  await expect.poll(() => open().map(nameOf).sort()).toEqual(['judge 7', 'target 9'])
  await dsh.stop(signal)
  dsh.model.script = answer
  await dsh.start()

  // No request is needed to wake the plugin.
  await expect.poll(() => dsh.model.requests.length).toBe(42)
  const run = await bench.finished(started)
  expect(run).toMatchObject({
    status: 'completed',
    progress: { done: 20, errors: 0 },
    scores: [{ counts: { pass: 20 } }],
  })
  expect(run.results.map(result => result.caseId)).toEqual(cases.map(({ id }) => id))
  const names = dsh.model.requests.map(nameOf)
  expect(names.filter((name, index) => names.indexOf(name) !== index).sort()).toEqual(['judge 7', 'target 9'])
})

it('ends the commands of a killed host, and leaves sessions and commands for a person to repeat', async () => {
  const pidFile = name => join(dsh.folder, `${name}.pid`)
  const linger = name => `test -e ${pidFile(name)} || { echo $$ > ${pidFile(name)}; exec sleep 300; }`
  const call = { name: 'bash', arguments: { command: linger('session'), description: 'Wait' } }
  dsh.model.script = ({ tools, step }) => (tools.length > 0 && step === 0 ? { toolCalls: [call] } : 'ok')
  const cases = [
    { id: 'session', prompt: 'Work.', agent: {}, checks: [{ type: 'equals', value: 'ok' }] },
    { id: 'command', prompt: 'Answer.', checks: [{ type: 'command', command: linger('command') }] },
  ]
  const started = await bench.start(cases, { allowCommands: true, perRoute: 2 })
  const pids = () => cases.map(({ id }) => (existsSync(pidFile(id)) ? Number(readFileSync(pidFile(id), 'utf8')) : 0))
  await expect.poll(() => pids().every(Boolean)).toBe(true)
  await dsh.stop('SIGKILL')
  expect(pids().map(isRunning)).toEqual([true, true])
  await dsh.start()

  const run = await bench.finished(started)
  expect(run.results.map(result => result.error.source)).toEqual(['interrupted', 'interrupted'])
  expect(pids().map(isRunning)).toEqual([false, false])
  expect(readdirSync(join(dsh.home, 'works/workspaces'))).toEqual([])
  expect(dsh.model.requests).toHaveLength(2)

  const retried = await bench.finished(await bench.call('benchmark.runs/retry', { id: run.id }))
  expect(retried.results.map(result => result.outcome)).toEqual(['pass', 'pass'])
  expect(dsh.model.requests.filter(request => request.tools.length === 0)).toHaveLength(1)
})

it("leaves a living host's run alone, and can cancel it from a second host", async () => {
  dsh.model.script = () => HANG
  const { id } = await bench.start(numberCases(3))
  const { call } = await secondHost()
  expect(await call('benchmark.runs/get', { id })).toMatchObject({ status: 'running' })
  await call('benchmark.runs/cancel', { id })
  expect(await bench.finished({ id })).toMatchObject({ status: 'cancelled' })
  await expect.poll(() => dsh.model.requests.map(({ state }) => state)).toEqual(['aborted'])
})

it('is not taken over by a passive host, and fails with the cause on a host that lacks its route', async () => {
  dsh.model.script = () => HANG
  const { id } = await bench.start(numberCases(3), { targets: [JUDGE] })
  await expect.poll(() => open().length).toBe(1)
  await dsh.stop('SIGKILL')
  onTestFinished(() => dsh.start())
  dsh.model.script = answer

  const passive = await secondHost({ passive: true })
  expect(await passive.call('benchmark.runs/get', { id })).toMatchObject({ status: 'running' })
  const { call } = await secondHost({ routes: {} })
  await expect
    .poll(() => call('benchmark.runs/get', { id }))
    .toMatchObject({ status: 'failed', failure: expect.stringContaining('"gateway"') })
  expect(dsh.model.requests).toHaveLength(1)

  await passive.call('benchmark.runs/resume', { id })
  await expect
    .poll(() => call('benchmark.runs/get', { id }))
    .toMatchObject({ status: 'completed', progress: { done: 3 } })
})

it('is not finished unasked by a host that sends its route elsewhere', async () => {
  dsh.model.script = () => HANG
  const { id } = await bench.start(numberCases(3))
  await expect.poll(() => open().length).toBe(1)
  await dsh.stop('SIGKILL')
  const other = await startScriptedModel(answer)
  onTestFinished(() => Promise.all([dsh.start(), other.close()]).then(() => {}))

  const { call } = await secondHost({ env: { ...dsh.boot.env, DEEPSEEK_BASE_URL: other.url } })
  const stored = () => expect.poll(() => call('benchmark.runs/get', { id }))
  await stored().toMatchObject({ status: 'failed', failure: expect.stringContaining('other addresses') })
  expect(other.requests).toEqual([])
  await call('benchmark.runs/resume', { id })
  await stored().toMatchObject({ status: 'completed' })
  expect(other.requests).toHaveLength(3)
})

it('refuses a store from a newer release untouched, and keeps DSH up', async () => {
  const path = join(dsh.home, 'profiles/web/works/bench.sqlite')
  const shiftVersion = by => {
    const db = new DatabaseSync(path)
    db.exec(`PRAGMA user_version = ${db.prepare('PRAGMA user_version').get().user_version + by}`)
    db.close()
  }
  await dsh.stop()
  shiftVersion(1)
  const before = readFileSync(path)
  await dsh.start()
  await expect(bench.call('benchmark.runs/list', {})).rejects.toMatchObject({
    code: 'unavailable',
    message: expect.stringContaining('newer release'),
  })
  expect(await dsh.callHost('session.list')).toHaveProperty('items')
  expect(readFileSync(path).equals(before)).toBe(true)

  shiftVersion(-1)
  expect(await bench.call('benchmark.suites/list', {})).toHaveLength(4)
})
