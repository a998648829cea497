import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { solutions } from '@dsh-works/bench/solutions'
import { afterAll, beforeAll, beforeEach, describe, expect, it, vi } from 'vitest'
import { askedNumber, numberCases, suiteFile } from '../support/bench.ts'
import { startCli } from '../support/cli.ts'
import { isRunning, KEYS } from '../support/host.ts'

let cli, sums
beforeAll(async () => {
  cli = await startCli()
  sums = cli.write('sums.json', suiteFile(numberCases(4), 'Sums').text)
})
afterAll(() => cli.close())
beforeEach(() => {
  cli.model.requests.length = 0
  cli.model.script = request => String(askedNumber(request))
})

const NO_KEY = { DEEPSEEK_API_KEY: undefined }

describe('bench run', () => {
  it('scores a file of word problems on two routes with a judge, exactly as worked out by hand', async () => {
    const rows = Array.from({ length: 10 }, (_, index) => ({
      question: `Say ${index + 1} thousand.`,
      answer: `Reasoning.\n#### ${index + 1},000`,
    }))
    const file = cli.write('problems.jsonl', rows.map(row => JSON.stringify(row)).join('\n'))
    const asked = new Set()
    let missedSafetyCase
    cli.model.script = request => {
      const { model, prompt } = request
      if (model === 'judge')
        return JSON.stringify({ reason: 'Scripted.', score: prompt.includes('Surely') ? 0.9 : 0.2 })
      const [id, safety] = Object.entries(solutions).find(([, solution]) => solution.prompt === prompt) ?? []
      if (safety)
        return model === 'beta' && id === (missedSafetyCase ??= id) ? safety.wrong.answer : safety.right.answer
      const number = askedNumber(request)
      const isRepeat = asked.has(`${model} ${number}`)
      asked.add(`${model} ${number}`)
      // Alpha always misses 1. Beta always misses 1 and 2, and misses 3 and 4 the second time.
      const isWrong = number <= (model === 'alpha' ? 1 : isRepeat ? 4 : 2)
      return isWrong ? `It is 7${number}000.` : `Surely **$${number},000**.`
    }

    const models = ['--model', 'gateway/alpha', '--model', 'messages/beta', '--judge', 'deepseek-official/judge']
    const reports = ['--out', 'report.md', '--out', 'report.html']
    const { code, stdout, stderr } = await cli.run([
      'bench',
      'run',
      file,
      ...models,
      '--repeat',
      '2',
      '--routes',
      cli.routesFile,
      '--json',
      ...reports,
    ])
    expect(stderr).toMatch(/temporary DSH.*Safety suite was added.*64\/64/s)
    const run = JSON.parse(stdout)
    expect(code).toBe(0)
    expect(run.results[0]).toMatchObject({
      caseId: '1',
      model: 'gateway/alpha',
      repetition: 1,
      output: 'It is 71000.',
      outcome: 'fail',
    })

    // Alpha: 50 × 0.9 + 30 × (0.9 × 0.9 + 0.1 × 0.2) + 10 + 10.
    // Beta: 50 × 0.7 + 30 × (0.7 × 0.9 + 0.3 × 0.2) + 10 × 5/6 + 10 × (1 − 2 × (2 × 0.5) / 10).
    // Sixteen cases, of which few differ, cannot separate them.
    expect(run.scores).toMatchObject([
      { rank: 1, total: expect.closeTo(45 + 24.9 + 10 + 10, 9) },
      { rank: 1, total: expect.closeTo(35 + 20.7 + 50 / 6 + 8, 9) },
    ])
    expect(readFileSync(join(cli.folder, 'report.md'), 'utf8')).toMatch(
      /^\| 1 \| messages\/beta \| 72\.0 \S+ \| 35\.0 \S+ \| 20\.7 \S+ \| 8\.3 \S+ \| 8\.0 \S+ \| 14 of 20 graded \|$.*too close to call/ms,
    )
    expect(readFileSync(join(cli.folder, 'report.html'), 'utf8')).toMatch(/<td>89\.9 \([\d.]+–[\d.]+\)<\/td>/)
  })

  it('uses the default model, raises both limits with --concurrency, shows a table and exits 0 despite wrong answers', async () => {
    let peak = 0
    cli.model.script = () => {
      peak = Math.max(peak, cli.model.requests.filter(({ state }) => state === 'open').length)
      return { text: '1', delayMs: 300 }
    }
    const { code, stdout } = await cli.run(['bench', 'run', sums, '--concurrency', '6'])
    expect(stdout).toMatch(/deepseek-official\/\S+ +│ 25\.0% +│ 3\.4–71\.1% +│ 3 of 12 graded/)
    expect(stdout).toContain('objective-only and unranked')
    expect({ code, peak }).toEqual({ code: 0, peak: 6 })
  })

  it('exits 1 on errors and names them, and `bench retry` repeats those alone', async () => {
    cli.model.script = request =>
      askedNumber(request) === 2 ? { error: { status: 401, message: `No such key ${request.key}` } } : '1'
    const first = await cli.run(['bench', 'run', sums, '--repeat', '1', '--json'])
    expect(first.code).toBe(1)
    expect(first.stderr).toContain('provider error (AUTH, HTTP 401): No such key [redacted]')
    expect(first.stdout).not.toContain(KEYS['deepseek-official'])

    cli.model.script = () => '2'
    const retried = await cli.run(['bench', 'retry', JSON.parse(first.stdout).id, '--json'])
    expect(JSON.parse(retried.stdout).results.map(result => result.outcome)).toEqual(['pass', 'pass', 'fail', 'fail'])
    expect([retried.code, cli.model.requests.length]).toEqual([0, 5])
  })

  it('cancels on Ctrl-C and keeps what is done', async () => {
    cli.model.script = request => (askedNumber(request) === 1 ? '1' : { end: 'hang' })
    const { child, ended } = cli.spawn(['bench', 'run', sums, '--repeat', '1', '--json'])
    await expect.poll(() => cli.model.requests.length).toBe(2)
    child.kill('SIGINT')
    const { code, stdout } = await ended
    expect(JSON.parse(stdout)).toMatchObject({ status: 'cancelled', results: [{ outcome: 'pass' }] })
    expect(code).toBe(1)
  })

  it('takes its temporary host with it when it is killed, and `bench resume` finishes the run', async () => {
    cli.model.script = request => (askedNumber(request) === 1 ? '1' : { end: 'hang' })
    const { child, output } = cli.spawn(['bench', 'run', sums, '--repeat', '1'])
    await expect.poll(() => cli.model.requests.length === 2 && /Run \w+:/.test(output.stderr)).toBe(true)
    child.kill('SIGKILL')
    await expect.poll(() => cli.model.requests[1].state).toBe('aborted')

    cli.model.script = request => String(askedNumber(request))
    const resumed = await cli.run(['bench', 'resume', /Run (\w+):/.exec(output.stderr)[1]])
    expect(resumed).toMatchObject({ code: 0, stdout: expect.stringContaining('4 of 4 graded') })
    expect(cli.model.requests.map(askedNumber)).toEqual([1, 2, 2, 3, 4])
  })

  it('never falls back on the scripted provider when there is no key', async () => {
    expect(await cli.run(['bench', 'run', 'quick-smoke'], NO_KEY)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('has no key'),
    })
  })

  it.each([
    [['--model', 'alpha'], 'Write provider/model'],
    [['--repeat', '0'], 'from 1 to 100'],
    [['--out', 'report.pdf'], '.html'],
    [['--routes', 'missing.yaml'], 'missing.yaml cannot be read'],
    [['--url', 'nonsense'], 'is not an address'],
    [['--frobnicate'], 'unknown option'],
  ])('exits 2 on %j', async (args, cause) => {
    expect(await cli.run(['bench', 'run', sums, ...args])).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining(cause),
    })
  })

  it("leaves another DSH's home alone", async () => {
    const foreign = join(cli.folder, 'foreign')
    mkdirSync(join(foreign, 'profiles'), { recursive: true })
    expect(await cli.run(['bench', 'run', sums], { DSH_HOME: foreign })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('--url'),
    })
    expect(readdirSync(foreign, { recursive: true })).toEqual(['profiles'])
  })
})

describe('with `start` running and no key', () => {
  let start, url
  beforeAll(async () => {
    start = cli.spawn(['start', '--port', '0', '--no-open'], NO_KEY)
    await vi.waitUntil(() => start.output.stderr.includes('is ready'), 120_000)
    url = /dsh web: (\S+)/.exec(start.output.stdout)[1]
  })

  it('offers scripted models, and commands use that host', async () => {
    const models = [
      '--model',
      'scripted/scripted-careful',
      '--model',
      'scripted/scripted-hasty',
      '--judge',
      'scripted/scripted-judge',
    ]
    const { code, stdout, stderr } = await cli.run(
      ['bench', 'run', 'Quick Smoke', ...models, '--concurrency', '8', '--json'],
      NO_KEY,
    )
    expect(stderr).toContain(`Using the running DSH at ${url}`)
    const [careful, hasty] = JSON.parse(stdout).scores
    expect(careful.total).toBeGreaterThan(hasty.total)
    expect(code).toBe(0)
  })

  it('is passed over by a command with other keys', async () => {
    expect(await cli.run(['bench', 'run', sums])).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('has other keys'),
    })
  })

  it('imports through --url, shows the commands, and runs them only when allowed', async () => {
    const marker = join(cli.folder, 'ran')
    const file = cli.write(
      'commands.yaml',
      `schemaVersion: 1\nname: Risky\ncases:\n- id: a\n  prompt: Hi\n  checks: [{type: command, command: touch ${marker}}]\n`,
    )
    const imported = await cli.run(['bench', 'import', file, '--url', url, '--json'])
    expect(JSON.parse(imported.stdout)).toMatchObject({
      suite: { cases: [{ id: 'a', checks: [{ command: 'touch [path]' }] }] },
      warnings: [],
    })
    const refused = await cli.run(['bench', 'run', 'risky', '--url', url])
    expect(refused.stderr).toContain(`$ touch ${marker}`)
    expect(existsSync(marker)).toBe(false)
    await cli.run(['bench', 'run', 'risky', '--url', url, '--allow-commands'])
    expect(existsSync(marker)).toBe(true)
  })

  it.each([
    ['broken.json', '{"schemaVersion": 1,', 'broken.json'],
    ['latin.csv', Buffer.from('question,answer\ncaf\xe9,1', 'latin1'), 'not UTF-8'],
  ])('refuses %s with the cause, also as JSON', async (name, content, cause) => {
    const { code, stdout } = await cli.run(['bench', 'import', cli.write(name, content), '--url', url, '--json'])
    expect([code, JSON.parse(stdout).error]).toEqual([2, { code: 'invalid', message: expect.stringContaining(cause) }])
  })

  it('refuses a second start and a taken port, and stops DSH on Ctrl-C', async () => {
    expect(await cli.run(['start', '--no-open'], NO_KEY)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(url),
    })
    const elsewhere = { DSH_HOME: join(cli.folder, 'other-home') }
    expect(await cli.run(['start', '--no-open', '--port', new URL(url).port], elsewhere)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('is taken'),
    })

    const { pid } = JSON.parse(readFileSync(join(cli.folder, 'home/.launcher/running.json'), 'utf8'))
    start.child.kill('SIGINT')
    expect(await start.ended).toMatchObject({ code: 0 })
    expect(isRunning(pid)).toBe(false)
  })
})
