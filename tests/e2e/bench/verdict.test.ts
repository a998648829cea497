import { comparisonOf } from '@dsh-works/core'
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest'
import { ALPHA, askedNumber, benchOf, BETA, JUDGE, numberCases, suiteFile } from '../support/bench.ts'
import { button, expectText, expectTexts, openPage, startBrowser, tab } from '../support/browser.ts'
import { startDsh } from '../support/host.ts'

let dsh, bench, browser
beforeAll(async () => {
  ;[dsh, browser] = await Promise.all([startDsh(['bench']), startBrowser()])
  bench = benchOf(dsh)
})
afterAll(() => Promise.all([browser.close(), dsh.close()]))

/** Every answer costs 1 and every verdict 0.5 at `PRICE`. */
const PRICE = { input: 5_000, output: 50_000, cacheRead: 0, currency: 'USD' }
function answer(misses = (_asked, _model) => false) {
  dsh.model.requests.length = 0
  dsh.model.script = request => {
    if (request.model.startsWith('judge')) return { text: '{"score":0.8}', usage: { input: 50, output: 5 } }
    const asked = askedNumber(request)
    return { text: `It is ${misses(asked, request.model) ? 0 : asked}.`, usage: { input: 100, output: 10 } }
  }
}
beforeEach(() => answer())

const models = () => dsh.model.requests.map(({ model }) => model)
/** Cases that no other test has. */
const casesOf = (topic, count) => numberCases(count).map(item => ({ ...item, prompt: `${item.prompt} ${topic}` }))
const safe = cases => cases.map(item => ({ ...item, safety: true }))
const rescore = async request => bench.finished(await bench.call('benchmark.runs/rescore', request))
const FAST = { concurrency: 8, perRoute: 8 }

describe('comparing runs', () => {
  it('pairs cases by content, leaves out errors, and lists what broke and what was fixed', async () => {
    const cases = casesOf('pears', 12)
    answer(asked => asked === 1)
    const before = await bench.run(cases, { targets: [BETA, ALPHA], ...FAST })
    // Other ids and another order; case 12 keeps its prompt but not its check.
    const changed = cases.map((item, at) => ({
      ...item,
      id: `c${12 - at}`,
      ...(at === 11 && { checks: [{ type: 'contains', value: '12' }] }),
    }))
    dsh.model.script = request => {
      const asked = askedNumber(request)
      return asked === 11 ? { error: { status: 401 } } : String(asked === 1 ? 1 : 0)
    }
    const { id } = await bench.run(changed.toReversed(), { targets: [ALPHA], ...FAST })

    expect(await bench.call('benchmark.runs/related', { id })).toMatchObject([
      { id: before.id, sharedCases: 11, counterparts: [1] },
    ])
    const comparison = {
      verdict: 'worse',
      difference: expect.closeTo(-80),
      cases: 10,
      ahead: 1,
      behind: 9,
      leftOut: 1,
      pValue: 22 / 1024,
    }
    expect(await bench.call('benchmark.runs/compare', { id, baseline: before.id })).toMatchObject({
      cases: { shared: 11, onlyInRun: 1, onlyInBaseline: 1 },
      pairs: [{ target: 0, baselineTarget: 1, comparison, changes: { broke: 9, fixed: 1, shifted: 0 }, lost: 9 }],
    })
    const meeting = { id, baseline: before.id, target: 0, baselineTarget: 1 }
    expect((await bench.call('benchmark.runs/changes', { ...meeting, change: 'fixed' })).items).toEqual([
      {
        caseId: 'c12',
        baselineCaseId: 'c1',
        title: 'Say 1 pears',
        before: { passed: 0, graded: 1 },
        after: { passed: 1, graded: 1 },
      },
    ])
    const trend = await bench.call('benchmark.runs/trend', { id, target: 0 })
    expect(trend.runs.map(run => run.id)).toEqual([before.id, id])
    expect(trend.items.slice(-2)).toMatchObject([
      { title: 'Say 12 pears', counts: [null, { passed: 0 }] },
      { title: 'Say 11 pears', counts: [{ passed: 1 }, null] },
    ])
    await expect(bench.call('benchmark.runs/changes', { ...meeting, change: 'fixed', target: 1 })).rejects.toThrow(
      'no target',
    )
  })
})

describe('scoring again', () => {
  it('makes a new run with changed checks, keeps verdicts, and never calls a target, even on a retry', async () => {
    const cases = safe(casesOf('{% raw %}{{ plums }}{% endraw %}', 3))
    const { script } = dsh.model
    dsh.model.script = request => (askedNumber(request) === 3 ? { error: { status: 401 } } : script(request))
    const first = await bench.run(cases, { targets: [ALPHA], judge: JUDGE })
    answer()
    const stricter = [...cases, ...casesOf('new', 1)].map((item, at) => ({
      ...item,
      id: `n${at}`,
      checks: [{ type: 'contains', value: 'is 2' }],
    }))
    const second = await rescore({ id: first.id, file: suiteFile(stricter) })
    expect(second).toMatchObject({ status: 'completed', rescoredFrom: first.id })
    expect(second.results).toMatchObject([
      { caseId: 'n0', outcome: 'fail', output: 'It is 1.', judge: { score: 0.8 } },
      { outcome: 'pass' },
      { outcome: 'error', error: { code: 'AUTH' } },
      { outcome: 'skipped', skipped: 'no-stored-answer' },
    ])
    expect((await bench.finished(await bench.call('benchmark.runs/retry', { id: second.id }))).progress.errors).toBe(1)
    expect(models()).toEqual([])
    expect((await bench.finished(first)).results).toEqual(first.results)

    await rescore({ id: first.id, judge: { ...JUDGE, temperature: 0 } })
    expect(models()).toEqual(['judge', 'judge'])
    expect(dsh.model.requests[0].prompt).toContain('Say 1 {{ plums }}')
    await expect(rescore({ id: first.id, file: suiteFile(casesOf('other', 2)) })).rejects.toThrow('none of these cases')
  })

  it("keeps a session's unchanged file check, and skips the case when a new one needs the workspace", async () => {
    const kept = { type: 'file', path: 'a.txt' }
    const session = checks => [{ id: 's', prompt: 'Say 4', agent: { files: { 'a.txt': 'a' } }, checks }]
    const { id } = await bench.run(session([kept]))
    answer()
    const again = checks => rescore({ id, file: suiteFile(session(checks)) })
    const { results } = await again([
      { type: 'number', value: 5 },
      { ...kept, weight: 3 },
    ])
    expect(results).toMatchObject([{ score: 0.75, checks: [{ status: 'fail' }, { status: 'pass' }] }])
    expect((await again([{ type: 'file', path: 'b.txt' }])).results).toMatchObject([{ skipped: 'workspace-gone' }])
    expect(models()).toEqual([])
  })
})

describe('spending', () => {
  const priced = { targets: [{ ...ALPHA, price: PRICE }], judge: { ...JUDGE, price: PRICE }, concurrency: 1 }
  const cap = amount => ({ amount, currency: 'USD' })
  const resume = (id, spendingCap) => bench.call('benchmark.runs/resume', { id, spendingCap })

  it('is estimated from a guess, then from other cases, then from the same ones', async () => {
    const settings = { ...priced, targets: [{ ...priced.targets[0], temperature: 0.3 }], repetitions: 2, ...FAST }
    const estimate = cases => bench.call('benchmark.runs/estimate', { ...settings, file: suiteFile(cases) })
    const cases = safe(casesOf('figs', 5))
    const [guess] = (await estimate(cases)).targets
    expect(guess).toMatchObject({ basis: 'guess', calls: 10, sessions: 0 })
    expect(guess.cost.high).toBeGreaterThan(guess.cost.low * 10)
    expect(models()).toEqual([])

    await bench.run(cases, settings)
    expect(await estimate(cases)).toMatchObject({
      targets: [{ basis: 'same-cases', inputTokens: { low: 1_000, high: 1_000 }, cost: { low: 10, high: 10 } }],
      judge: { basis: 'same-cases', calls: 10, cost: { low: 5, high: 5 } },
    })
    // The six safety cases that the run would add are not judged.
    expect(await estimate(casesOf('dates', 1_001))).toMatchObject({
      targets: [{ basis: 'other-cases', calls: 2_014, outputTokens: { low: 20_140 } }],
      judge: { calls: 2_002 },
    })
  })

  it('stops at the cap, judge included, remembers it through kill -9, and goes on under a higher one', async () => {
    const { script } = dsh.model
    dsh.model.script = request => (askedNumber(request) === 2 ? { end: 'hang' } : script(request))
    const started = await bench.start(safe(casesOf('limes', 6)), { ...priced, spendingCap: cap(3) })
    await expect.poll(() => models().length).toBe(3)
    await dsh.stop('SIGKILL')
    answer()
    await dsh.start()
    const stopped = await bench.finished(started)
    expect(stopped).toMatchObject({
      status: 'cancelled',
      notices: ['spending-cap-reached'],
      spent: 3,
      progress: { done: 2, errors: 0 },
    })
    expect(models()).toEqual(['alpha', 'judge'])

    await expect(resume(started.id)).rejects.toThrow('spent 3.00 USD')
    expect(await bench.finished(await resume(started.id, cap(9)))).toMatchObject({
      status: 'completed',
      notices: [],
      spent: 9,
    })
    expect(models()).toHaveLength(10)
  })

  it('counts only the judge when scoring again, and resumes without a target', async () => {
    const { id } = await bench.run(safe(casesOf('kiwis', 4)), { targets: [ALPHA] })
    answer()
    const stopped = await rescore({ id, judge: priced.judge, spendingCap: cap(1) })
    expect(stopped).toMatchObject({ status: 'cancelled', progress: { errors: 0 } })
    expect((await bench.finished(await resume(stopped.id, null))).scores[0].counts.pass).toBe(4)
    expect(models()).toEqual(Array(4).fill('judge'))
  })

  it('stops when a provider reports no usage', async () => {
    dsh.model.script = () => ({ text: '1', usage: null })
    const run = await bench.run(casesOf('nuts', 4), { ...priced, judge: undefined, spendingCap: cap(100) })
    expect(run).toMatchObject({ status: 'cancelled', notices: ['spending-unknown'], progress: { done: 1 } })
  })

  it.each([
    [{ judge: JUDGE }, 'the judge gateway/judge has none'],
    [{ targets: [{ ...ALPHA, price: { ...PRICE, currency: 'CNY' } }] }, 'priced in CNY'],
  ])('refuses a cap that it could not count: %#', async (change, message) => {
    await expect(bench.start(numberCases(1), { ...priced, spendingCap: cap(1), ...change })).rejects.toThrow(message)
    expect(models()).toEqual([])
  })
})

describe('in the browser', () => {
  async function openLatestRun() {
    const page = await browser.open(dsh)
    const view = await openPage(page, 'Bench')
    await tab(view, 'Runs').click()
    await view.getByRole('list', { name: 'Runs' }).getByRole('button').first().click()
    return { view, dialog: page.getByRole('dialog'), region: name => view.getByRole('region', { name, exact: true }) }
  }

  it('gives verdicts in words, keeps equal models apart on the chart, and shows changes and trends', async () => {
    const cases = casesOf('grapes', 12)
    const targets = [ALPHA, { ...ALPHA, label: 'Twin' }, BETA].map(target => ({ ...target, price: PRICE }))
    await bench.run(cases, { targets, repetitions: 2, ...FAST })
    answer((asked, model) => asked <= (model === 'beta' ? 10 : 1))
    const run = await bench.run(cases, { targets, repetitions: 2, ...FAST })
    expect(comparisonOf(run.scores, 2, 0)).toMatchObject({ verdict: 'worse', pValue: 6 / 512 })
    const { view, dialog, region } = await openLatestRun()

    await expectTexts(region('Verdict').getByRole('listitem')).toEqual([
      expect.stringMatching(
        /alpha against B Twin Too close to call Level on the checks\..*The gap is too small to say/,
      ),
      expect.stringMatching(
        /alpha is better than C messages\/beta Better 75\.0 points ahead .* 9 and lower on 0 of 12 cases \(p = 0\.012\)\.$/,
      ),
      expect.stringContaining('Twin is better than'),
    ])
    const chips = await view.locator('figure', { hasText: 'against cost' }).locator('.dwb-chip').all()
    const [a, b] = await Promise.all(chips.map(chip => chip.boundingBox()))
    expect(Math.max(Math.abs(a.x - b.x), Math.abs(a.y - b.y))).toBeGreaterThanOrEqual(a.width)

    const others = region('Other runs')
    await expectText(others).toMatch(/Too close to call[^]*about 83 more cases[^]*Broke 1/)
    await button(others, 'c1: Passed 2 of 2').click()
    await expectText(dialog).toContain('It is 1.')
    await button(dialog, 'Close').click()
    await others.getByLabel('Model', { exact: true }).selectOption({ label: 'messages/beta' })
    await expectText(others).toMatch(/is worse than[^]*Broke 10/)
    await tab(others, 'Trend').click()
    await expectTexts(others.getByRole('listitem').first()).toEqual(['Say 1 grapes 2/2 0/2'])
  })

  it('estimates a run, stops it at its cap, resumes it, and scores it again', async () => {
    const imported = cases => bench.call('benchmark.suites/import', cases)
    const cases = casesOf('melons', 5)
    const { suite } = await imported(suiteFile(cases, 'Melons'))
    await imported(
      suiteFile(
        cases.map(item => ({ ...item, checks: [{ type: 'contains', value: 'is 1' }] })),
        'Strict melons',
      ),
    )
    await bench.run(suite.id, { targets: [{ ...ALPHA, price: PRICE }] })
    const { view, dialog, region } = await openLatestRun()
    await button(view, 'Run again').click()
    await expectTexts(region('Estimate').locator('tbody tr')).toEqual([
      'A gateway/alpha From earlier runs of these cases 5 0 ≈ 500 ≈ 50 ≈ 5 USD',
    ])
    await view.getByLabel('Spending cap (USD)').fill('2')
    await button(view, 'Start run').click()
    await expectText(view).toMatch(/Stopped[^]*Spent 2\.00 USD of 2\.00 USD[^]*stopped at its spending cap/)

    await button(view, 'Resume').click()
    await button(dialog, 'Resume').click()
    await expectText(dialog).toContain('Give it a higher cap.')
    await dialog.getByLabel('Spending cap (USD)').fill('10')
    await button(dialog, 'Resume').click()
    await expectText(view).toMatch(/Completed[^]*Spent 5\.00 USD of 10\.00 USD/)

    answer()
    await button(view, 'Score again').click()
    await dialog.getByLabel('Take the checks from').selectOption({ label: 'Strict melons' })
    await button(dialog, 'Score again').click()
    await expectText(view).toMatch(/Strict melons[^]*Answers from run[^]*Passed 1 of 5 graded/)
    expect(models()).toEqual([])
  })
})
