import { describe, expect, it } from 'vitest'
import { estimateMean } from '../src/statistics/interval.ts'
import { normalCut, normalTail } from '../src/statistics/normal.ts'
import { growthToSettle, holm, signFlipTest } from '../src/statistics/paired-test.ts'

const times = (count, value) => Array(count).fill(value)

it.each([
  [0, 0.5],
  [-1, 0.841_344_746],
  [2.9, 0.001_865_813_3],
  [3, 0.001_349_898],
  [6, 9.865_876_45e-10],
])('the normal tail above %s is %s', (z, tail) => expect(normalTail(z) / tail).toBeCloseTo(1, 7))

it('finds the normal cut', () => expect(normalCut(0.025)).toBeCloseTo(1.959_964, 6))

describe('the interval of a mean', () => {
  const of = scores => estimateMean({ sums: scores, counts: times(scores.length, 1) })

  it.each([
    [6, 6, 0.5572, 1],
    [0, 6, 0, 0.4428],
    [50, 100, 0.4038, 0.5962],
  ])('is that of Agresti and Coull for %s passes of %s', (passes, cases, low, high) => {
    const estimate = of([...times(passes, 1), ...times(cases - passes, 0)])
    expect(estimate).toMatchObject({ low: expect.closeTo(low, 3), high: expect.closeTo(high, 3) })
  })

  it('does not shrink to a point when a few scores agree', () => expect(of(times(6, 0.9)).low).toBeCloseTo(0.5, 2))
  it('is absent without a score', () => expect(estimateMean({ sums: [0], counts: [0] })).toBeNull())
})

describe('the sign-flip test', () => {
  it.each([
    [[], 1],
    [[1, -1], 1],
    [times(6, 0.1), 2 / 64],
    [[...times(9, 1), -1], 22 / 1024],
    [[0.3, 0.2, 0.1, -0.1], 6 / 16],
  ])('is exact for %j', (differences, expected) => expect(signFlipTest(differences)).toBeCloseTo(expected, 12))

  it.each([
    [15, 5, 0.041_39],
    [60, 40, 0.056_89],
  ])('is just above the binomial test for %s wins and %s losses', (wins, losses, exact) => {
    const ratio = signFlipTest([...times(wins, 1), ...times(losses, -1)]) / exact
    expect(ratio).toBeGreaterThan(1)
    expect(ratio).toBeLessThan(1.1)
  })

  it('does not let four heavy cases among many light ones name a winner', () => {
    expect(signFlipTest([...times(4, 1), ...times(100, 0.001), ...times(100, -0.001)])).toBeGreaterThan(0.06)
  })
})

it('adjusts by Holm, counting the tests that were not made', () => {
  expect(holm([0.04, 0.01, 0.03], 3)).toEqual([0.06, 0.03, 0.06])
  expect(holm([0.01, 0.5], 10)).toEqual([0.1, 1])
})

it('asks for no number of cases to settle a dead heat', () => expect(growthToSettle([0.1, 0.2, -0.3], 1)).toBeNull())
