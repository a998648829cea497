import { mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, it } from 'vitest'
import { askedNumber, numberCases, suiteFile } from '../support/bench.ts'
import { startCli } from '../support/cli.ts'

let cli, sums, baseline
beforeAll(async () => {
  cli = await startCli()
  sums = cli.write('sums.json', suiteFile(numberCases(4), 'Sums').text)
  // One host serves every command.
  const { output } = cli.spawn(['start', '--no-open', '--port', '0'])
  await new Promise(resolve => {
    const timer = setInterval(() => /dsh web: /.test(output.stdout) && resolve(clearInterval(timer)), 100)
  })
  answer()
  baseline = JSON.parse((await run('--json')).stdout).id
})
afterAll(() => cli.close())

function answer(replies = {}) {
  cli.model.requests.length = 0
  cli.model.script = request =>
    replies[askedNumber(request)] ?? { text: String(askedNumber(request)), usage: { input: 100, output: 0 } }
}
const run = (...args) => cli.run(['bench', 'run', sums, '--repeat', '1', ...args])

it('exits 1 under --min-score and 0 at it, and writes JUnit', async () => {
  answer({ 2: '<7> & \u0007' })
  const { code, stdout } = await run('--min-score', '75.01', '--out', 'junit.xml', '--json')
  const { id, gates } = JSON.parse(stdout)
  expect({ code, gates }).toMatchObject({ code: 1, gates: [{ gate: 'min-score', target: 0, passed: false }] })
  const junit = readFileSync(join(cli.folder, 'junit.xml'), 'utf8')
  expect(junit).toContain('<testsuites name="Sums" tests="4" failures="1" errors="0">')
  expect(junit).toMatch(/name="c2" time="[\d.]+"><failure .*<system-out>&#60;7&#62; &#38; \uFFFD</s)
  expect(await cli.run(['bench', 'show', id, '--min-score', '75'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Met --min-score'),
  })
})

it('exits 1 when a case breaks against --baseline, and shows the change and the trend', async () => {
  answer({ 3: '0' })
  const { code, stdout, stderr } = await run('--baseline', baseline)
  expect(stdout).toMatch(/MISSED --baseline.*1 case went from always to never passing.*broke +│ c3 /s)
  expect(code).toBe(1)
  const id = /Run (\w+):/.exec(stderr)[1]
  const [tolerant, compared, trend] = await Promise.all([
    cli.run(['bench', 'show', id, '--baseline', baseline, '--max-broken', '1']),
    cli.run(['bench', 'compare', baseline, id, '--json']),
    cli.run(['bench', 'trend', id]),
  ])
  expect(tolerant.code).toBe(0)
  expect(JSON.parse(compared.stdout).pairs).toMatchObject([
    { comparison: { difference: 25 }, cases: [{ change: 'fixed', caseId: 'c3' }] },
  ])
  expect(trend.stdout).toMatch(/c3 +│ 1\/1 .*0\/1/)
})

it('meets no gate with errors, and takes no such run as a baseline', async () => {
  answer({ 4: { error: { status: 401 } } })
  const { id, gates } = JSON.parse((await run('--min-score', '0', '--baseline', baseline, '--json')).stdout)
  expect(gates.map(({ passed }) => passed)).toEqual([false, false])
  answer()
  expect(await run('--baseline', id)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('cannot be a baseline'),
  })
  expect(cli.model.requests).toEqual([])
})

it('estimates without a call, stops at --max-cost with no gate met, and resumes', async () => {
  const price = { input: 10_000, output: 0, cacheRead: 0, currency: 'CNY' }
  const targets = cli.write(
    'targets.json',
    JSON.stringify({ targets: [{ provider: 'deepseek-official', model: 'deepseek-v4-flash', price }] }),
  )
  answer()
  expect((await run('--targets', targets, '--estimate')).stdout).toMatch(
    /│ 4 +│ 0 .*≈ \S+ CNY +│ earlier runs of these cases/,
  )
  expect(cli.model.requests).toEqual([])

  const { code, stdout, stderr } = await run('--targets', targets, '--max-cost', '2', '--min-score', '50')
  expect(stdout).toMatch(/spent 2\.00 CNY of 2\.00 CNY.*MISSED --min-score.*not complete/s)
  expect(code).toBe(1)
  const id = /bench resume (\w+) --max-cost/.exec(stderr)[1]
  expect((await cli.run(['bench', 'resume', id, '--max-cost', '4cny', '--min-score', '50'])).code).toBe(0)
  expect(cli.model.requests).toHaveLength(4)
})

it('scores a run again by a changed file', async () => {
  const strict = numberCases(4).map(item => ({ ...item, checks: [{ type: 'equals', value: '1' }] }))
  answer()
  const { code, stdout } = await cli.run([
    'bench',
    'rescore',
    baseline,
    cli.write('strict.json', suiteFile(strict).text),
  ])
  expect(stdout).toMatch(new RegExp(`answers from run ${baseline}.*1 of 4 graded`, 's'))
  expect({ code, requests: cli.model.requests }).toEqual({ code: 0, requests: [] })
})

it.each([
  [['--min-score', '0.8'], 'write 80'],
  [['--baseline', 'nope'], 'no run "nope"'],
  [['--max-cost', '1'], 'has none'],
  [['--out', 'folder.json'], 'is a folder'],
])('refuses %j before any call', async (args, message) => {
  mkdirSync(join(cli.folder, 'folder.json'), { recursive: true })
  answer()
  expect(await run(...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) })
  expect(cli.model.requests).toEqual([])
})
