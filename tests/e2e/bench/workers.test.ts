import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readFileSync } from 'node:fs'
import { connect } from 'node:net'
import { join } from 'node:path'
import { afterAll, afterEach, beforeAll, beforeEach, expect, it, vi } from 'vitest'
import { askedNumber, benchOf, JUDGE, numberCases } from '../support/bench.ts'
import { startCli } from '../support/cli.ts'
import { isRunning, startDsh } from '../support/host.ts'
import { REDIS_PASSWORD, startRedis } from '../support/redis.ts'

// The run's own host and the workers have different models, so a test can tell who made a call.
let dsh, bench, cli, redis
let workers = []
beforeAll(async () => {
  ;[dsh, cli, redis] = await Promise.all([startDsh(['bench']), startCli(), startRedis()])
  bench = benchOf(dsh)
})
afterAll(() => Promise.all([dsh.close(), cli.close(), redis.kill()]))
beforeEach(() => {
  cli.model.requests.length = 0
  cli.model.script = answer
})
afterEach(async () => {
  for (const { child } of workers) child.kill('SIGINT')
  const ends = await Promise.all(workers.map(({ ended }) => ended))
  workers = []
  for (const { code, stderr } of ends) expect(code ?? 0, stderr).toBe(0)
  expect(dsh.model.requests).toEqual([])
})

const answer = request => (request.model === 'judge' ? '{"score":1}' : String(askedNumber(request)))
const open = () => cli.model.requests.filter(({ state }) => state === 'open')
const keyOf = name => `${name}-worker-0123456789`

async function startWorker(name, ...args) {
  const env = { DEEPSEEK_API_KEY: keyOf(name) }
  const worker = cli.spawn(['bench', 'worker', '--redis', redis.url, '--routes', cli.routesFile, ...args], env)
  workers.push(worker)
  await vi.waitUntil(() => worker.output.stderr.includes('Worker ready'), 120_000)
  return worker
}

/** Kills the worker's DSH, so that it hands nothing back. */
async function killWorker({ child, ended }) {
  process.kill(Number(execFileSync('pgrep', ['-P', String(child.pid)])), 'SIGKILL')
  child.kill('SIGKILL')
  await ended
}

/** Everything that the server is sent from now on. */
async function monitor() {
  const socket = connect(redis.port, '127.0.0.1').setEncoding('latin1')
  const seen = { text: '' }
  socket.on('data', text => (seen.text += text)).on('error', () => {})
  socket.write(`AUTH ${REDIS_PASSWORD}\r\nMONITOR\r\n`)
  await once(socket, 'data')
  return seen
}

it('stores one result for each attempt though a worker is killed and the server restarts, within the route limit', async () => {
  const traffic = await monitor()
  const first = await startWorker('first', '--concurrency', '2')
  await startWorker('second', '--concurrency', '2')
  let peak = 0
  let holds = () => false
  cli.model.script = request => {
    peak = Math.max(peak, open().filter(({ model }) => model === request.model).length)
    return holds(request) ? { end: 'hang' } : { text: answer(request), delayMs: 60 }
  }
  const cases = numberCases(60).map(testCase => ({ ...testCase, safety: true }))
  const started = await bench.start(cases, { redis: redis.url, judge: JUDGE, concurrency: 12, perRoute: 3 })
  const done = async () => (await bench.call('benchmark.runs/get', { id: started.id })).progress.done
  await expect.poll(done).toBeGreaterThan(8)

  holds = ({ key }) => key === keyOf('first')
  await expect.poll(() => open().filter(holds).length).toBe(2)
  await killWorker(first)
  const beforeOutage = await done()
  await expect.poll(done).toBeGreaterThan(beforeOutage + 4)
  await redis.kill()
  await expect
    .poll(() => bench.call('benchmark.runs/get', { id: started.id }))
    .toMatchObject({ waitingFor: ['server'] })
  expect(await done()).toBeLessThan(60)
  await redis.start()

  const run = await bench.finished(started)
  expect(run.results.map(({ caseId, outcome }) => `${caseId} ${outcome}`)).toEqual(cases.map(({ id }) => `${id} pass`))
  expect(peak).toBe(3)
  // At most the calls that were in flight at each of the two blows are made again.
  expect(cli.model.requests.length).toBeLessThanOrEqual(120 + 2 * 6)
  expect(traffic.text).toContain('Say 1')
  expect(traffic.text).not.toMatch(/(?:worker|route)-0123456789/)
  expect(JSON.stringify(run)).not.toContain(REDIS_PASSWORD)
  expect(readFileSync(join(dsh.home, 'profiles/web/works/bench.sqlite-wal'), 'latin1')).not.toContain(REDIS_PASSWORD)
})

it("keeps a worker's key out of the queue, stops its request on cancel, and outlasts a restart of the run's host", async () => {
  const traffic = await monitor()
  await startWorker('only')
  cli.model.script = request =>
    askedNumber(request) === 1 ? { error: { status: 401, message: `Not ${request.key}` } } : { end: 'hang' }
  const { id } = await bench.start(numberCases(3), { redis: redis.url })
  await expect.poll(() => cli.model.requests.length).toBe(2)
  await bench.call('benchmark.runs/cancel', { id })
  await expect.poll(open).toEqual([])
  expect((await bench.finished({ id })).results).toMatchObject([{ error: { message: 'Not [redacted]' } }])
  expect(traffic.text).not.toContain(keyOf('only'))

  await bench.call('benchmark.runs/resume', { id })
  await expect.poll(() => open().length).toBe(1)
  await dsh.stop()
  cli.model.script = answer
  await dsh.start()
  expect((await bench.finished({ id })).results.map(({ outcome }) => outcome)).toEqual(['error', 'pass', 'pass'])
})

it('leaves sessions and commands to a worker that allows them, and never repeats one unasked', async () => {
  const pidFile = join(cli.folder, 'command.pid')
  const cases = [
    { id: 'session', prompt: 'Say 1', agent: {}, checks: [{ type: 'number', value: 1 }] },
    { id: 'command', prompt: 'Say 2', checks: [{ type: 'command', command: `echo $$ >> ${pidFile}; exec sleep 300` }] },
  ]
  await startWorker('careful')
  const { id } = await bench.start(cases, { redis: redis.url, allowCommands: true, perRoute: 2 })
  const waitingFor = async () => (await bench.call('benchmark.runs/get', { id })).waitingFor?.sort()
  await expect.poll(waitingFor).toEqual(['commands', 'sessions-deepseek-official'])
  expect([cli.model.requests.length, existsSync(pidFile)]).toEqual([1, false])

  const trusting = await startWorker('trusting', '--allow-commands')
  await expect
    .poll(async () => existsSync(pidFile) && (await bench.call('benchmark.runs/get', { id })).progress.done)
    .toBe(1)
  await killWorker(trusting)
  await startWorker('next', '--allow-commands')
  expect((await bench.finished({ id })).results).toMatchObject([
    { outcome: 'pass' },
    { error: { source: 'interrupted' } },
  ])
  expect(readFileSync(pidFile, 'utf8').trim().split('\n').map(Number).map(isRunning)).toEqual([false])
})

it('refuses a wrong password before the run starts', async () => {
  const wrong = redis.url.replace(REDIS_PASSWORD, 'wrong')
  await expect(bench.start(numberCases(1), { redis: wrong })).rejects.toThrow(/cannot be used: WRONGPASS/)
})
