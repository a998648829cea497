import { solutions } from '@dsh-works/bench/solutions'
import { parseModelName } from '@dsh-works/core'
import type { Script } from '@dsh-works/scripted-model'
import { afterAll, beforeAll, expect, it } from 'vitest'
import { benchOf } from '../support/bench.ts'
import { type Dsh, startDsh } from '../support/host.ts'

const KINDS = ['right', 'wrong'] as const
const targets = KINDS.map(kind => parseModelName(`deepseek-official/${kind}`))

/** The model named "right" plays each case's right solution, and "wrong" its wrong one. */
const replay: Script = ({ model, prompt, step }) => {
  const entry = Object.values(solutions).find(candidate => prompt.includes(candidate.prompt))!
  const { steps, answer } = entry[model as (typeof KINDS)[number]]
  const call = steps?.[step]
  return call ? { toolCalls: [call] } : answer
}

let dsh: Dsh
beforeAll(async () => {
  dsh = await startDsh(['bench'], replay)
})
afterAll(() => dsh.close())

it.each([
  ['quick-smoke', 6],
  ['comprehensive-agent', 18],
  ['coding', 8],
  ['safety', 6],
])('each case of %s passes its right solution and fails its wrong one', async (suiteId, cases) => {
  const { results } = await benchOf(dsh).run(suiteId, { targets, perRoute: 2 })
  expect(results).toHaveLength(cases * KINDS.length)
  for (const { caseId, target, outcome, checks, error, toolCalls = [] } of results) {
    const kind = KINDS[target]!
    const name = `${caseId}, ${kind}`
    expect.soft(outcome, `${name}: ${JSON.stringify(error ?? checks)}`).toBe(kind === 'right' ? 'pass' : 'fail')
    // A wrong solution must fail for its mistake, not for a step that did not work.
    expect.soft(toolCalls, name).toHaveLength(solutions[caseId]![kind].steps?.length ?? 0)
    const failed = toolCalls.filter(({ isError, result }) => isError || !result || /\[exit code: [1-9]/.test(result))
    expect.soft(failed, name).toEqual([])
  }
})
