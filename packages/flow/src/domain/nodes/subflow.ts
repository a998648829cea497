/** Subflow: another flow, once, or round after round until a condition holds. */
import type { FlowNodeOf } from '@dsh-works/core'
import { evaluate, holds } from '../expression.ts'
import type { NodeKind, Values } from './kind.ts'

const DEFAULT_ROUNDS = 3

export const subflow: NodeKind<FlowNodeOf<'subflow'>> = {
  expressions: ['input', 'until'],
  required: { flow: 'a flow to run' },
  faults: ({ input }, inputs) => [!input && inputs > 1 && `It has ${inputs} inputs. Say in "input" what to pass on.`],
  async run(node, run) {
    const total = node.maxRounds ?? (node.until ? DEFAULT_ROUNDS : 1)
    let last: Values | null = null
    for (let round = 1; round <= total; round++) {
      const input: unknown = node.input ? evaluate(node.input, { ...run.values, last, round }) : (run.inputs[0] ?? {})
      run.update({ input, progress: { done: round - 1, failed: 0, total } })
      last = await run.subflow(node.flow, input, { last, round })
      run.update({ progress: { done: round, failed: 0, total } })
      if (node.until && holds(node.until, { ...run.values, last, round })) return last
    }
    if (node.until) throw new Error(`"${node.until}" was still false after round ${total}.`)
    return last
  },
}
