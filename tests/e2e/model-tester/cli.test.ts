/** `dsh-works models test`. */
import { afterAll, beforeAll, beforeEach, expect, it } from 'vitest'
import { startCli } from '../support/cli.ts'
import { KEYS, startDsh } from '../support/host.ts'
import { addProvider, words } from '../support/model-tester.ts'

const script = ({ model, key }) =>
  model === 'beta' ? { error: { status: 401, message: `Bad key ${key}` } } : { text: words(60), tokensPerSecond: 100 }

let cli, dsh
beforeAll(async () => void ([cli, dsh] = await Promise.all([startCli(script), startDsh(['model-tester'])])))
afterAll(() => Promise.all([cli.close(), dsh.close()]))
beforeEach(() => {
  dsh.model.requests.length = 0
  dsh.model.script = script
})

const onDsh = (...args) => ['models', 'test', '--url', dsh.url, ...args]

it('boots a host of its own, prints one JSON array, and exits 1 when a model is down', async () => {
  const models = ['deepseek-official/deepseek-v4-flash', 'gateway/beta'].flatMap(name => ['--model', name])
  const { code, stdout, stderr } = await cli.run(['models', 'test', '--json', '--routes', cli.routesFile, ...models])
  const number = expect.any(Number)
  expect(JSON.parse(stdout)).toMatchObject([
    {
      provider: 'deepseek-official',
      model: 'deepseek-v4-flash',
      available: true,
      firstTokenMs: number,
      totalMs: number,
      outputTokens: 60,
    },
    {
      provider: 'gateway',
      model: 'beta',
      available: false,
      firstTokenMs: null,
      tokensPerSecond: null,
      totalMs: number,
    },
  ])
  expect(stderr).toContain('gateway/beta: The key was refused (AUTH · HTTP 401). Enter a valid key')
  expect(stdout + stderr).not.toContain(KEYS.gateway)
  expect(code).toBe(1)
})

it("tests DSH's default model when none is named, and exits 0", async () => {
  const { code, stdout } = await cli.run(onDsh('--mode', 'throughput', '--repeat', '2', '--prompt', 'Go on'))
  expect(stdout).toMatch(/Tokens\/s \(p95\)[^]*deepseek-official\/deepseek-v4-flash +│ Available/)
  expect(dsh.model.requests.map(({ model, prompt }) => `${model} ${prompt}`)).toEqual(
    Array(2).fill('deepseek-v4-flash Go on'),
  )
  expect(code).toBe(0)
})

it('tests all, says what it left out, and asks before more than 20', async () => {
  dsh.model.script = () => 'Hello.'
  await addProvider(
    dsh,
    'many',
    Array.from({ length: 13 }, (_, index) => `m${index}`),
  )
  expect(await cli.run(onDsh('--all'))).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/Hidden: .*not set up[^]*21 models.*--yes/),
  })
  expect(dsh.model.requests).toEqual([])
  expect(JSON.parse((await cli.run(onDsh('--all', '--yes', '--json'))).stdout)).toHaveLength(21)
  expect(JSON.parse((await cli.run(onDsh('--provider', 'gateway', '--json'))).stdout)).toHaveLength(3)
})

it('exits 1 when a provider that was named has no key', async () => {
  await addProvider(dsh, 'keyless', ['alpha'], { apiKeyEnv: 'UNSET_API_KEY' })
  const { code, stdout } = await cli.run(onDsh('--provider', 'keyless', '--model', 'gateway/alpha', '--json'))
  expect(JSON.parse(stdout)).toMatchObject([{ available: true }, { provider: 'keyless', failure: { cause: 'no-key' } }])
  expect(code).toBe(1)
})

it.each([
  [['--model', 'nowhere/x'], 'no provider "nowhere"'],
  [['--provider', 'nowhere'], 'no provider "nowhere"'],
  [['--mode', 'fast'], 'quick, throughput, agent'],
  [['--repeat', '3'], '--mode throughput'],
])('exits 2 on %j', async (args, cause) => {
  expect(await cli.run(onDsh(...args))).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) })
})

it('closes its requests on Ctrl-C, and prints what it has', async () => {
  dsh.model.script = ({ model }) => (model === 'alpha' ? 'Hello.' : { text: 'Wait', end: 'hang' })
  const { child, output, ended } = cli.spawn(onDsh('--provider', 'gateway', '--json'))
  await expect.poll(() => [output.stderr.includes('1/3'), dsh.model.requests.length]).toEqual([true, 3])
  child.kill('SIGINT')
  const { code, stdout, stderr } = await ended
  expect([code, JSON.parse(stdout).length]).toEqual([1, 1])
  expect(stderr).toContain('2 of 3 untested')
  await expect.poll(() => dsh.model.requests.filter(({ state }) => state === 'aborted')).toHaveLength(2)
})
