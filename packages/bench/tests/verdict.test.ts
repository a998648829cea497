import * as fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { LABEL_SIZE, placeLabels } from '../src/client/run/labels.ts'
import { caseDigests, changeOf, counterpartsOf } from '../src/domain/history.ts'
import { estimatedCost, formatInterval, formatP, formatRange } from '../src/domain/reports/words.ts'

describe('a case of another run', () => {
  const item = { id: 'a', prompt: 'Say 1', checks: [{ type: 'number', value: 1 }] }
  it.each([
    [{ id: 'b', title: 'One' }, true],
    [{ checks: [{ label: 'Right', value: 1, type: 'number' }] }, true],
    [{ prompt: 'Say 2' }, false],
    [{ system: 'Be brief.' }, false],
    [{ checks: [{ type: 'number', value: 2 }] }, false],
    [{ agent: { files: { 'a.txt': '' } } }, false],
  ])('with %j is the same: %s', (change, expected) => {
    expect(caseDigests([{ ...item, ...change }], 1)[0] === caseDigests([item], 1)[0]).toBe(expected)
  })

  it('meets one copy each', () => expect(new Set(caseDigests([item, item, item], 3)).size).toBe(3))

  it.each([
    [3, 2, 'broke'],
    [0, 3, 'fixed'],
    [2, 0, 'shifted'],
    [1, 1, undefined],
  ])('that goes from %s to %s passes of 3: %s', (before, after, change) => {
    expect(changeOf({ passed: before, graded: 3 }, { passed: after, graded: 3 })).toBe(change)
  })
})

it('finds a target of another run by its settings, then its label, then its model, and each only once', () => {
  const target = (model, label, more = {}) => ({ provider: 'p', model, label, ...more })
  const others = [target('m', 'hot', { temperature: 1 }), target('m', 'plain'), target('old', 'Ours')]
  const targets = [
    target('m', 'x', { temperature: 2 }),
    target('m', 'renamed'),
    target('new', 'Ours'),
    target('m', 'y', { temperature: 0 }),
  ]
  expect(counterpartsOf(targets, others)).toEqual([0, 1, 2, null])
})

it('keeps the labels of a chart apart, even for 32 equal values', async () => {
  const plot = { x: 240, y: 132 }
  const dot = fc.record({ x: fc.constantFrom(0, 100, 104, 228), y: fc.constantFrom(0, 66, 130, 132) })
  const examples = [[Array(32).fill({ x: 228, y: 132 })]]
  const property = fc.property(fc.array(dot, { maxLength: 24 }), dots => {
    const labels = placeLabels(dots, plot)
    const gaps = labels.flatMap((a, at) =>
      labels.slice(at + 1).map(b => Math.max(Math.abs(a.x - b.x), Math.abs(a.y - b.y))),
    )
    expect(Math.min(...gaps)).toBeGreaterThanOrEqual(LABEL_SIZE)
  })
  await fc.assert(property, { seed: 1, examples })
})

const costing = (low, high, currency) => ({ cost: { low, high, currency } })
it.each([
  [formatInterval({ low: 0.557_19, high: 0.991_01 }, 100), '55.7–99.2'],
  [formatP(0.0501), 'p = 0.051'],
  [formatRange({ low: 12_345, high: 12_349 }), '≈ 12,000'],
  [estimatedCost([costing(1, 2, 'USD'), costing(3, 3, 'CNY'), costing(0.5, 1, 'USD')]), '≈ 1.5–3 USD and ≈ 3 CNY'],
  [estimatedCost([costing(1, 2, 'USD'), { cost: null }]), undefined],
])('shows %s', (shown, expected) => expect(shown).toBe(expected))
