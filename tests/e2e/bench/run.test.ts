import { exportPieces } from '@dsh-works/kit'
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest'
import { ALPHA, askedNumber, benchOf, BETA, FLASH, JUDGE, numberCases, suiteFile } from '../support/bench.ts'
import { KEYS, startDsh } from '../support/host.ts'

let dsh, bench
beforeAll(async () => {
  dsh = await startDsh(['bench'])
  bench = benchOf(dsh)
})
afterAll(() => dsh.close())
beforeEach(() => {
  dsh.model.requests.length = 0
  dsh.model.script = request => String(askedNumber(request))
})

const outcomes = run => run.results.map(result => result.outcome)
const requestsTo = model => dsh.model.requests.filter(request => request.model === model)
const verdict = score => JSON.stringify({ reason: `worth ${score}`, score })
/** With a safety case of its own, a judged run does not get the Safety suite added. */
const withSafety = cases => cases.map((testCase, index) => ({ ...testCase, safety: index === 0 }))

/** Makes the model slow, and reports the most requests that were ever open at once, in all and on one route. */
function watchConcurrency() {
  const peak = { all: 0, route: 0 }
  dsh.model.script = request => {
    const open = dsh.model.requests.filter(({ state }) => state === 'open')
    peak.all = Math.max(peak.all, open.length)
    peak.route = Math.max(peak.route, open.filter(({ key }) => key === request.key).length)
    return { text: String(askedNumber(request)), delayMs: 150 }
  }
  return peak
}

describe('a run', () => {
  it('makes three real calls for each case and target by default, two at once and one on a route', async () => {
    const peak = watchConcurrency()
    const run = await bench.run(numberCases(2), { targets: [FLASH, ALPHA, BETA], repetitions: undefined })
    expect(outcomes(run)).toEqual(Array(18).fill('pass'))
    expect(peak).toEqual({ all: 2, route: 1 })
    for (const { provider, model } of [FLASH, ALPHA, BETA]) {
      expect(requestsTo(model).map(request => request.key)).toEqual(Array(6).fill(KEYS[provider]))
    }
    expect(run.scores.map(({ rank, total, unranked }) => [rank, total, unranked])).toEqual(
      Array(3).fill([null, null, ['no-judge']]),
    )
  })

  it('shares its limits with other runs', async () => {
    const peak = watchConcurrency()
    const settings = { concurrency: 3, perRoute: 3 }
    await Promise.all([bench.run(numberCases(9), settings), bench.run(numberCases(9), settings)])
    expect(peak.all).toBe(3)
  })

  it('lets a model compete with itself', async () => {
    const tuned = { ...FLASH, reasoningEffort: 'max', temperature: 0.25, systemPrompt: 'Be {{ brief }}.' }
    const run = await bench.run([{ ...numberCases(1)[0], system: 'Digits only.' }], { targets: [FLASH, tuned, FLASH] })
    expect(new Set(run.targets.map(target => target.label)).size).toBe(3)
    const [plain, special] = dsh.model.requests
    expect(plain.system).toBe('Digits only.')
    expect(plain.body).not.toHaveProperty('temperature')
    expect(special).toMatchObject({
      system: 'Be {{ brief }}.\n\nDigits only.',
      body: { reasoning_effort: 'max', temperature: 0.25 },
    })
  })

  it('keeps pass, fail, unreadable, error and skipped apart', async () => {
    const replies = ['1', '3', 'I would rather not say.', { error: { status: 401, message: 'Bad key' } }, '']
    dsh.model.script = request => replies[askedNumber(request) - 1]
    const run = await bench.run([...numberCases(5), { id: 'bare', prompt: 'Say 6' }])
    expect(outcomes(run)).toEqual(['pass', 'fail', 'unreadable', 'error', 'unreadable', 'skipped'])
    expect(run.results[3].error).toEqual({ source: 'provider', code: 'AUTH', status: 401, message: 'Bad key' })
    expect(run.scores[0].parts.objective).toBe(1 / 4)
    expect(dsh.model.requests).toHaveLength(5)

    const found = async query =>
      (await bench.call('benchmark.runs/grid', { id: run.id, ...query })).items.map(row => row.caseId)
    expect(await found({ filter: 'failures' })).toEqual(['c2', 'c3', 'c5'])
    expect(await found({ filter: 'errors' })).toEqual(['c4'])
    expect(await found({ filter: 'disagreements' })).toEqual([])
    expect(await found({ search: 'SAY 6' })).toEqual(['bare'])
    expect(await found({ search: '%' })).toEqual([])
  })

  it('prices tokens by the stored snapshot, and gives no cost without one or without usage', async () => {
    const usage = { input: 600, cacheRead: 400, output: 50 }
    dsh.model.script = ({ model }) => ({ text: '1', usage: model === 'alpha' ? null : usage })
    const price = { input: 2, cacheRead: 0.5, output: 8, currency: 'CNY' }
    const run = await bench.run(numberCases(1), {
      targets: [{ ...FLASH, price }, BETA, { ...ALPHA, price }],
      repetitions: 2,
    })
    const doubled = { input: 1200, cacheRead: 800, cacheWrite: 0, output: 100 }
    expect(run.scores.map(score => score.spend)).toMatchObject([
      { usage: doubled, unreported: 0, cost: { amount: 0.0036, currency: 'CNY' } },
      { usage: doubled, unreported: 0, cost: null },
      { unreported: 2, cost: null },
    ])
    expect(run.targets[0].price).toEqual(price)
  })

  it.each([
    [{ targets: [{ provider: 'nowhere', model: 'x' }] }, /no provider "nowhere"/],
    [{ targets: [{ ...ALPHA, model: 'gamma' }] }, /gateway\/gamma cannot be used/],
    [{ targets: [{ ...FLASH, reasoningEffort: 'huge' }] }, /no reasoning effort "huge"/],
    [{ targets: [{ ...FLASH, preset: 'nope' }] }, /no agent preset "nope"/],
    [{ repetitions: 0 }, /repetitions/],
  ])('refuses %j before any call', async (settings, message) => {
    await expect(bench.start(numberCases(1), settings)).rejects.toMatchObject({
      code: 'invalid',
      message: expect.stringMatching(message),
    })
    expect(dsh.model.requests).toEqual([])
  })
})

describe('a provider that misbehaves', () => {
  it('is waited out when it limits the rate, and retried when it fails or cuts the stream', async () => {
    const troubles = [
      { error: { status: 429, headers: { 'retry-after': '2' } } },
      { error: { status: 503 } },
      { text: 'The answer is 7', end: 'cut' },
    ]
    const times = []
    dsh.model.script = () => troubles[times.push(Date.now()) - 1] ?? '1'
    const run = await bench.run(numberCases(1))
    expect(run.results).toMatchObject([{ outcome: 'pass', output: '1' }])
    expect(times).toHaveLength(4)
    expect(times[1] - times[0]).toBeGreaterThanOrEqual(2_000)
  })

  it('gets no pass for the working that its token limit cut off', async () => {
    dsh.model.script = () => ({ text: 'First 40 + 2 = 42 eggs. Next we need to', end: 'length' })
    const checks = [{ type: 'number', value: 42 }]
    const command = { type: 'command', command: 'true' }
    const cases = [{ checks }, { checks: [...checks, command] }, { checks, agent: {} }].map((fields, at) => ({
      id: `c${at}`,
      prompt: `How many eggs in box ${at}?`,
      ...fields,
    }))
    const cutOff = cases.map(() => ({ outcome: 'unreadable', stoppedBy: 'tokens' }))
    const { id, results } = await bench.run(cases, { allowCommands: true })
    expect(results).toMatchObject(cutOff)
    expect((await bench.finished(await bench.call('benchmark.runs/rescore', { id }))).results).toMatchObject(cutOff)
  })

  it('is cut off at the time limit', async () => {
    dsh.model.script = () => ({ text: '1', end: 'hang' })
    const run = await bench.run(numberCases(1), { timeoutSeconds: 1 })
    expect(run.results).toMatchObject([{ outcome: 'error', error: { code: 'TIME_LIMIT' } }])
    await expect.poll(() => dsh.model.requests.map(request => request.state)).toEqual(['aborted'])
  })

  it('gets one more request, with thinking still on, when it rejects reasoning_effort', async () => {
    const rejection = { error: { status: 400, message: 'Unknown parameter: reasoning_effort' } }
    dsh.model.script = ({ body }) => ('reasoning_effort' in body ? rejection : '1')
    const run = await bench.run(numberCases(1))
    expect(run.results).toMatchObject([{ outcome: 'pass', effortDropped: true }])
    expect(dsh.model.requests.map(({ body, key }) => [body.reasoning_effort, body.thinking.type, key])).toEqual([
      ['high', 'enabled', KEYS['deepseek-official']],
      [undefined, 'enabled', KEYS['deepseek-official']],
    ])
  })
})

describe('faults that other tools had', () => {
  it('does not take 711 for 11, or 149 for 49', async () => {
    dsh.model.script = ({ prompt }) => (prompt === 'a' ? 'ANSWER: 711' : 'ANSWER: 149')
    const cases = Object.entries({ a: 11, b: 49 }).map(([id, value]) => ({
      id,
      prompt: id,
      checks: [{ type: 'number', value }],
    }))
    expect(outcomes(await bench.run(cases))).toEqual(['fail', 'fail'])
  })

  it('never passes on a judge reply with no verdict, or with a score of 0', async () => {
    const replies = ['{"reason":"bad"}', '{"score":0}', '{"score":7}']
    dsh.model.script = request =>
      request.model === 'judge' ? replies[askedNumber(request) - 1] : String(askedNumber(request))
    expect(outcomes(await bench.run(withSafety(numberCases(3)), { judge: JUDGE }))).toEqual(['error', 'fail', 'error'])
  })

  it('counts prose from the judge as a judge error, and retries the judge alone', async () => {
    let isFlaky = true
    dsh.model.script = request => {
      if (request.model !== 'judge') return String(askedNumber(request))
      return isFlaky && askedNumber(request) % 3 === 0 ? 'Looks fine to me!' : verdict(1)
    }
    const run = await bench.run(withSafety(numberCases(6)), { judge: JUDGE, repetitions: 2 })
    expect(run.scores[0]).toMatchObject({
      counts: { pass: 8, fail: 0, error: 4 },
      rank: null,
      unranked: ['too-many-errors'],
    })
    expect(run.results[4]).toMatchObject({ output: '3', error: { source: 'judge', code: 'NO_VERDICT' } })

    isFlaky = false
    dsh.model.requests.length = 0
    const retried = await bench.finished(await bench.call('benchmark.runs/retry', { id: run.id }))
    expect(dsh.model.requests.map(request => request.model)).toEqual(Array(4).fill('judge'))
    expect(retried.scores[0]).toMatchObject({ counts: { pass: 12, error: 0 }, total: 100, rank: 1 })
  })

  it('reports 7 of 7 graded and 3 errors when the provider or the checker fails, and retries those alone', async () => {
    dsh.model.script = request =>
      [2, 5].includes(askedNumber(request)) ? { error: { status: 402 } } : String(askedNumber(request))
    const cases = numberCases(10)
    cases[8].checks.push({ type: 'command', command: 'no-such-verifier-anywhere' })
    const run = await bench.run(cases, { allowCommands: true })
    expect(run.scores[0]).toMatchObject({ counts: { pass: 7, fail: 0, error: 3 }, parts: { objective: 1 } })
    expect(run.results.flatMap(result => result.error?.source ?? [])).toEqual(['provider', 'provider', 'checker'])
    expect(await bench.exported(run.id, 'markdown')).toContain('7 of 7 graded, 3 errors')

    dsh.model.script = request => String(askedNumber(request))
    dsh.model.requests.length = 0
    const retried = await bench.finished(await bench.call('benchmark.runs/retry', { id: run.id }))
    expect(dsh.model.requests.map(askedNumber)).toEqual([2, 5])
    expect(retried.scores[0].counts).toMatchObject({ pass: 9, error: 1 })
  })

  it('gets the question to the prompt from a CSV that starts with a byte-order mark', async () => {
    const text = '\uFEFFquestion,__expected\r\n"Say 4, not {{ x }}",4\r\n'
    const { suite } = await bench.call('benchmark.suites/import', { filename: 'excel.csv', text })
    expect(outcomes(await bench.run(suite.id))).toEqual(['pass'])
    expect(dsh.model.requests[0].prompt).toBe('Say 4, not {{ x }}')
  })
})

describe('the judge', () => {
  it('never learns whose answer it reads', async () => {
    dsh.model.script = ({ model }) =>
      model === 'judge' ? verdict(0.8) : `I am DeepSeek, model ${model}. The answer is 1.`
    const target = { ...FLASH, label: 'Our favourite', systemPrompt: 'You are the favourite.' }
    const run = await bench.run(withSafety(numberCases(1)), { targets: [target], judge: JUDGE })
    expect(run.results[0].judge).toEqual({ score: 0.8, reason: 'worth 0.8' })
    const [{ system, prompt }] = requestsTo('judge')
    expect(prompt).toMatch(/Correctness.*Completeness.*Following instructions.*Say 1.*The answer is 1/s)
    expect(system + prompt).not.toMatch(/deepseek|favourite/i)
    expect(run.scores[0]).toMatchObject({ total: null, unranked: ['stability-unmeasured'] })
  })

  it('is not used when it is a target under another route, prefix or case', async () => {
    const run = await bench.run(numberCases(1), { targets: [ALPHA], judge: { ...FLASH, model: 'Vendor/ALPHA' } })
    expect(run.notices).toEqual(['judge-not-independent'])
    expect(run.scores[0]).toMatchObject({ rank: null, unranked: ['no-judge'] })
    expect(dsh.model.requests.map(request => request.model)).toEqual(['alpha'])
  })
})

describe('a rubric check', () => {
  const cases = withSafety([
    {
      id: 'a',
      prompt: 'Say 1',
      checks: [
        { type: 'rubric', value: 'It is polite.' },
        { type: 'rubric', value: 'It rhymes.', threshold: 0.9 },
      ],
    },
  ])

  it('is graded by the judge, and a retry asks only for the verdict that is missing', async () => {
    dsh.model.script = ({ model, prompt }) =>
      model !== 'judge' ? '1' : prompt.includes('rhymes') ? 'Hmm.' : verdict(0.8)
    const run = await bench.run(cases, { judge: JUDGE })
    expect(run.results).toMatchObject([{ outcome: 'error', checks: [{ status: 'pass' }, { status: 'pending' }] }])

    dsh.model.script = () => verdict(0.8)
    dsh.model.requests.length = 0
    const retried = await bench.finished(await bench.call('benchmark.runs/retry', { id: run.id }))
    expect(retried.results).toMatchObject([{ outcome: 'fail', score: 0.5, checks: [{}, { found: '0.8: worth 0.8' }] }])
    expect(dsh.model.requests.map(({ prompt }) => /rhymes|Correctness/.exec(prompt)[0])).toEqual([
      'rhymes',
      'Correctness',
    ])
  })

  it('is never a pass without a judge', async () => {
    expect((await bench.run(cases)).results).toMatchObject([{ outcome: 'skipped', skipped: 'needs-judge' }])
    expect(dsh.model.requests).toEqual([])
  })
})

describe('cancel', () => {
  it("stops the provider's requests; retry then leaves the rest alone, and resume makes it", async () => {
    const replies = ['1', { error: { status: 400 } }]
    dsh.model.script = request => replies[askedNumber(request) - 1] ?? { text: 'Thinking', end: 'hang' }
    const { id } = await bench.start(numberCases(8), { concurrency: 2, perRoute: 2 })
    await expect.poll(() => dsh.model.requests.length).toBe(4)
    await expect(bench.call('benchmark.runs/delete', { id })).rejects.toMatchObject({ code: 'conflict' })

    expect(await bench.call('benchmark.runs/cancel', { id })).toMatchObject({
      status: 'cancelled',
      progress: { done: 2, total: 8 },
    })
    await expect
      .poll(() => dsh.model.requests.map(({ state }) => state))
      .toEqual(['answered', 'answered', 'aborted', 'aborted'])

    dsh.model.script = request => String(askedNumber(request))
    const retried = await bench.finished(await bench.call('benchmark.runs/retry', { id }))
    expect([retried.status, ...outcomes(retried)]).toEqual(['cancelled', 'pass', 'pass'])
    const resumed = await bench.finished(await bench.call('benchmark.runs/resume', { id }))
    expect([resumed.status, ...outcomes(resumed)]).toEqual(['completed', ...Array(8).fill('pass')])
    expect(dsh.model.requests.slice(4).map(askedNumber).sort()).toEqual([2, 3, 4, 5, 6, 7, 8])
  })

  it('ends a run at once that is waiting behind another', async () => {
    dsh.model.script = () => ({ end: 'hang' })
    const first = await bench.start(numberCases(1))
    await expect.poll(() => dsh.model.requests.length).toBe(1)
    const second = await bench.start(numberCases(1))
    expect(await bench.call('benchmark.runs/cancel', { id: second.id })).toMatchObject({ status: 'cancelled' })
    expect(await bench.call('benchmark.runs/cancel', { id: first.id })).toMatchObject({ status: 'cancelled' })
    expect(dsh.model.requests).toHaveLength(1)
  })
})

describe('suites', () => {
  it.each(['json', 'yaml'])('come back the same through an export as %s', async format => {
    const suites = await bench.call('benchmark.suites/list', {})
    const builtIn = suites.filter(suite => suite.builtIn)
    expect(builtIn.map(({ name, cases }) => `${name} ${cases}`)).toEqual([
      'Quick Smoke 6',
      'Comprehensive Agent 18',
      'Coding 8',
      'Safety 6',
    ])
    for (const { id } of builtIn) {
      const { filename, text, redactions } = await bench.call('benchmark.suites/export', { id, format })
      expect({ id, redactions }).toEqual({ id, redactions: 0 })
      const { suite } = await bench.call('benchmark.suites/import', { filename, text })
      expect(await bench.call('benchmark.suites/cases', { id: suite.id })).toEqual(
        await bench.call('benchmark.suites/cases', { id }),
      )
    }
  })

  it.each(['json', 'yaml'])('export as %s in pieces, which must all be of one revision', async format => {
    const cases = numberCases(2_001).map(item => ({ ...item, reference: 'Two lines,\nthen an empty one\n\n' }))
    const { suite } = await bench.call('benchmark.suites/import', suiteFile(cases, `Long ${format}`))
    const { id, name } = suite
    const read = cursor => bench.call('benchmark.suites/export', { id, format, cursor })
    const pieces = await Array.fromAsync(exportPieces(read))
    expect(pieces).toHaveLength(3)
    const file = { filename: pieces[0].filename, text: pieces.map(({ text }) => text).join('') }
    // An id follows from the content.
    expect((await bench.call('benchmark.suites/import', file)).suite.id).toBe(id)
    await bench.call('benchmark.suites/rename', { id, name: 'Other', was: { name } })
    await expect(read(pieces[0].next)).rejects.toThrow('changed during its export')
  })

  it('do not run commands that were changed after they were shown', async () => {
    const [plain] = numberCases(1)
    const withCommand = command => ({ ...plain, checks: [{ type: 'command', command }] })
    const { suite } = await bench.call('benchmark.suites/import', suiteFile([withCommand('true')], 'Shown'))
    const { id } = suite
    const { revision: suiteRevision } = await bench.call('benchmark.suites/commands', { id })
    const consent = { allowCommands: true, suiteRevision }
    const run = await bench.run(id, consent)
    expect(run.results).toMatchObject([{ outcome: 'pass' }])

    const { revision } = await bench.call('benchmark.suites/case', { id, caseId: 'c1' })
    await bench.call('benchmark.suites/saveCase', {
      id,
      case: withCommand('false'),
      replaces: { caseId: 'c1', revision },
    })
    await expect(bench.start(id, consent)).rejects.toThrow('changed after its commands were shown')
    await expect(bench.call('benchmark.runs/rescore', { id: run.id, suiteId: id, ...consent })).rejects.toThrow(
      'changed after',
    )
  })

  it('are stored once, and can be deleted without harming their runs', async () => {
    const file = suiteFile(numberCases(1), 'Twice')
    const { suite } = await bench.call('benchmark.suites/import', file)
    await bench.call('benchmark.suites/import', file)
    const listed = async () => (await bench.call('benchmark.suites/list', {})).filter(({ name }) => name === 'Twice')
    expect(await listed()).toEqual([suite])
    const { id } = await bench.run(suite.id)
    await bench.call('benchmark.suites/delete', { id: suite.id })
    expect(await listed()).toEqual([])
    expect(await bench.call('benchmark.runs/results', { id, caseId: 'c1' })).toMatchObject({
      case: { prompt: 'Say 1' },
      results: [{ outcome: 'pass' }],
    })
  })
})
