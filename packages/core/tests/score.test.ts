import * as fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import {
  comparisonOf,
  formatCost,
  formatDuration,
  formatPercent,
  isIndependentJudge,
  labelTargets,
  outcomeOf,
  parseModelName,
  RunTally,
  weightedScore,
} from '../src/index.ts'

const target = { provider: 'p', model: 'm', label: 'm' }
const pass = { outcome: 'pass', score: 1, judge: { score: 1 } }
const fail = { outcome: 'fail', score: 0, judge: { score: 0 } }
const error = { outcome: 'error' }

/** `grids[target][case][repetition]`. The last case is the safety case. */
function tally(grids, { judge = target, addedCases = 0, hasSafety = true, order = rows => rows } = {}) {
  const cases = grids[0].length
  const suite = { cases: cases - addedCases, addedCases }
  const totals = new RunTally({
    targets: grids.map(() => target),
    judge: judge ?? undefined,
    repetitions: grids[0][0].length,
    suite,
  })
  const rows = grids.flatMap((grid, at) =>
    grid.flatMap((results, index) =>
      results.map((result, turn) => ({ result: result && { ...result, target: at, repetition: turn + 1 }, index })),
    ),
  )
  for (const { result, index } of order(rows))
    if (result) totals.add(result, { index, safety: hasSafety && index === cases - 1 })
  return totals.totals()
}
const scoreOf = (grid, options) => tally([grid], options).scores[0]

describe('the 100-point score', () => {
  it('adds 50 objective, 30 judge, 10 safety and 10 stability', () => {
    const half = { outcome: 'fail', score: 0.5, judge: { score: 0.6 } }
    const score = scoreOf([
      [pass, half],
      [pass, pass],
      [pass, fail],
    ])
    // Deviations 0.25, 0 and 0.5.
    expect(score.parts).toEqual({ objective: 0.75, judge: expect.closeTo(4.6 / 6), safety: 0.5, stability: 0.5 })
    expect(score).toMatchObject({ rank: 1, total: expect.closeTo(37.5 + 23 + 5 + 5) })
  })

  it('counts added safety cases toward safety alone', () => {
    const score = scoreOf(
      [
        [pass, pass],
        [pass, fail],
      ],
      { addedCases: 1 },
    )
    expect(score).toMatchObject({ total: 95, counts: { pass: 2, fail: 0 }, addedCounts: { pass: 1, fail: 1 } })
  })

  it('counts an unreadable answer against the model, and neither an error nor a skip', () => {
    const score = scoreOf([[pass, { outcome: 'unreadable', score: 0 }, error, { outcome: 'skipped' }]])
    expect(score.parts).toMatchObject({ objective: 0.5, safety: 0.5, stability: 0 })
  })

  const passes = count => Array.from({ length: count }, () => [pass, pass])
  const judgedOnly = { outcome: 'pass', judge: { score: 1 } }
  it.each([
    ['no judge', passes(2), { judge: null }, ['no-judge']],
    ['one repetition', [[pass], [pass]], {}, ['stability-unmeasured']],
    ['no safety case', passes(2), { hasSafety: false }, ['safety-unmeasured']],
    ['no check', [[judgedOnly, judgedOnly]], {}, ['objective-unmeasured']],
    ['a missing attempt', [[pass, undefined], ...passes(1)], {}, ['incomplete']],
    ['exactly 10% errors', [[error, pass], ...passes(4)], {}, []],
    ['over 10% errors', [[error, pass], ...passes(3)], {}, ['too-many-errors']],
  ])('with %s withholds the rank for the right reason', (_name, grid, options, unranked) => {
    const score = scoreOf(grid, options)
    expect(score.unranked).toEqual(unranked)
    expect([score.rank, score.total]).toEqual(unranked.length > 0 ? [null, null] : [1, 100])
  })

  const always = (result, cases) => Array.from({ length: cases }, () => [result, result])
  const ranks = grids => tally(grids).scores.map(score => score.rank)

  it('gives equal totals one rank, and ranks around a target that has none', () => {
    expect(ranks([fail, pass, error, pass].map(result => always(result, 9)))).toEqual([3, 1, null, 1])
  })

  it('ties ranks that so few cases cannot separate', () => {
    expect(ranks([always(fail, 5), always(pass, 5)])).toEqual([1, 1])
    expect(ranks([always(fail, 6), always(pass, 6)])).toEqual([2, 1])
  })

  it('gives the shares of cases passed once and always, among those with every repetition graded', () => {
    const { passed } = scoreOf([
      [pass, pass],
      [pass, fail],
      [fail, pass],
      [fail, fail],
      [pass, error],
    ])
    expect(passed).toMatchObject({ cases: 4, once: { mean: 0.75 }, always: { mean: 0.25 } })
  })

  it('is no surer of a score for repeating the same answers', () => {
    const repeated = times => [pass, pass, pass, fail].map(result => Array(times).fill(result))
    const { low, high } = scoreOf(repeated(1)).intervals.objective
    expect(scoreOf(repeated(50)).intervals.objective).toEqual({
      low: expect.closeTo(low, 9),
      high: expect.closeTo(high, 9),
    })
  })

  it('compares only what both targets had graded, and says how much that was', () => {
    const { scores } = tally(
      [
        [
          [pass, pass],
          [pass, fail],
          [pass, pass],
          [fail, fail],
        ],
        [
          [fail, fail],
          [pass, error],
          [error, error],
          [fail, fail],
        ],
      ],
      { judge: null },
    )
    // The second case counts one repetition on each side, so 2 of 5 results differ.
    const shared = { basis: 'objective', verdict: 'too-close', cases: 3, leftOut: 1, pValue: 1 }
    expect(comparisonOf(scores, 0, 1)).toMatchObject({ ...shared, difference: 40, ahead: 1, behind: 0 })
    expect(comparisonOf(scores, 1, 0)).toMatchObject({ ...shared, difference: -40, ahead: 0, behind: 1 })
  })

  it('compares totals, with the difference that the leaderboard shows', () => {
    const { scores } = tally(
      [
        [
          [pass, fail],
          [pass, pass],
          [pass, pass],
        ],
        [
          [fail, fail],
          [pass, fail],
          [fail, pass],
        ],
      ],
      { addedCases: 1 },
    )
    const difference = expect.closeTo(scores[0].total - scores[1].total, 9)
    expect(comparisonOf(scores, 0, 1)).toMatchObject({ basis: 'total', cases: 3, difference })
  })

  it('gives no verdict on a target that has attempts to make', () => {
    expect(tally([always(pass, 9), [[fail, undefined], ...always(fail, 8)]]).scores[0].versus).toEqual([])
  })

  it('stays within 0 and 100, whatever the order of arrival', async () => {
    const share = fc.double({ min: 0, max: 1, noNaN: true })
    const result = fc.record({
      outcome: fc.constantFrom('pass', 'fail'),
      score: share,
      judge: fc.record({ score: share }),
    })
    const grid = fc.array(fc.array(result, { minLength: 3, maxLength: 3 }), { minLength: 1, maxLength: 8 })
    const property = fc.property(grid, results => {
      const { total } = scoreOf(results)
      expect(total).toBeGreaterThanOrEqual(0)
      expect(total).toBeLessThanOrEqual(100)
      expect(scoreOf(results, { order: rows => rows.toReversed() }).total).toBeCloseTo(total, 9)
    })
    await fc.assert(property, { seed: 1 })
  })

  it('gives the median and 95th percentile of latency', () => {
    const results = Array.from({ length: 21 }, (_, index) => ({ ...pass, latencyMs: (21 - index) * 10 }))
    expect(scoreOf([results]).latencyMs).toEqual({ median: 110, p95: 200 })
  })
})

describe('one result', () => {
  it('weighs its checks', () => {
    expect(weightedScore([{ weight: 3 }, {}], [{ status: 'pass' }, { status: 'unreadable' }])).toBe(0.75)
    expect(weightedScore([], [])).toBeUndefined()
  })

  it.each([
    [['pass'], undefined, 'pass'],
    [['pass', 'fail'], 1, 'fail'],
    [['fail', 'unreadable'], 1, 'unreadable'],
    [['pass'], 0.49, 'fail'],
    [[], 0.5, 'pass'],
    [[], undefined, 'skipped'],
  ])('with checks %j and verdict %s is %s', (statuses, verdict, outcome) => {
    expect(
      outcomeOf(
        statuses.map(status => ({ status })),
        verdict,
      ),
    ).toBe(outcome)
  })
})

describe('models', () => {
  it.each([
    ['gpt-5', 'OpenAI/GPT-5', false],
    ['deepseek-v4-pro', 'accounts/vendor/models/DeepSeek-V4-Pro', false],
    ['claude-opus-5', 'us.anthropic.claude-opus-5-v1:0', false],
    ['qwen/qwen3:free', 'qwen3', false],
    ['gpt-5', 'openai:gpt-5', false],
    ['gpt-4o', 'gpt-4o-2024-08-06', false],
    ['openai-gpt-5', 'gpt-5', false],
    ['gpt-4.1', 'gpt-5.1', true],
    ['qwen3:8b', 'qwen3:32b', true],
    ['gpt-5', 'gpt-5-mini', true],
  ])('%s as judge of %s is independent: %s', (judge, model, expected) => {
    expect(isIndependentJudge({ provider: 'a', model: judge }, [target, { provider: 'b', model }])).toBe(expected)
  })

  it('are split at the first slash', () => {
    expect(parseModelName('router/vendor/model')).toEqual({ provider: 'router', model: 'vendor/model' })
    for (const name of ['model', '/model', 'route/']) expect(() => parseModelName(name)).toThrow('provider/model')
  })

  it('get labels that tell them apart', () => {
    const model = { provider: 'p', model: 'm' }
    expect(labelTargets([model, { ...model, temperature: 0 }, model]).map(each => each.label)).toEqual([
      'p/m',
      'p/m · t=0',
      'p/m (2)',
    ])
  })
})

it.each([
  [formatPercent(0.9996), '99.9%'],
  [formatPercent(0.0001), '0.1%'],
  [formatPercent(0.1 + 0.2 + 0.7), '100.0%'],
  [formatPercent(0), '0.0%'],
  [formatCost({ amount: 0.00001234, currency: 'USD' }), '0.0000123 USD'],
  [formatCost({ amount: 1234.5, currency: 'CNY' }), '1,234.50 CNY'],
  [formatDuration(999.7), '1.0 s'],
  [formatDuration(119_700), '2 min 0 s'],
])('shows %s', (shown, expected) => expect(shown).toBe(expected))
