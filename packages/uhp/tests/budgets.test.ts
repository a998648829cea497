import { expect, it } from 'vitest'
import { budgetsOf } from '../src/domain/budgets.ts'

it.each([
  // Whose harness, its budget, the request's, then the steps, seconds and warnings.
  [null, null, undefined, 200, 1_800, 0],
  [null, null, 5_000, 5_000, 5_000, 0],
  [null, 10, undefined, 10, 10, 0],
  [null, 10, 3, 3, 3, 0],
  [null, 10, 10, 10, 10, 0],
  [null, 10, 11, 10, 10, 2],
  ['client', 10, undefined, 10, 10, 0],
  ['client', 10, 11, 11, 11, 0],
])('a harness of %s with budgets of %s, asked for %s', (client, own, asked, steps, seconds, warnings) => {
  const harness = { client, config: { maxStep: own, timeoutSeconds: own } }
  const budgets = budgetsOf({ max_step: asked, timeout_seconds: asked }, harness)
  expect([budgets.maxSteps, budgets.timeoutMs / 1000, budgets.warnings.length]).toEqual([steps, seconds, warnings])
})
