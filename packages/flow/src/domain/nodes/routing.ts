/** Condition, Merge, Output and Approval: the nodes that pass values on and choose the way. */
import type { FlowNodeOf } from '@dsh-works/core'
import { renderTemplate } from '@dsh-works/kit/template'
import { evaluate, holds } from '../expression.ts'
import type { NodeKind, NodeRun } from './kind.ts'

type Passing = FlowNodeOf<'output' | 'approval'>

const passed = ({ value }: Passing, { values, inputs }: NodeRun) => (value ? evaluate(value, values) : inputs[0])

const oneInput = ({ value }: Passing, inputs: number) => [
  !value && inputs === 0 && 'Nothing leads to it. Connect the node whose value it should take.',
  !value && inputs > 1 && `It takes one input, and has ${inputs}. Join them with a Merge.`,
]

export const condition: NodeKind<FlowNodeOf<'condition'>> = {
  expressions: ['when'],
  required: { when: 'a condition' },
  run({ when }, { values, update }) {
    update({ input: when })
    return holds(when, values)
  },
}

export const merge: NodeKind<FlowNodeOf<'merge'>> = {
  faults: (_node, inputs) => [inputs === 0 && 'Nothing leads to it. Connect the nodes that it should join.'],
  run: (_node, { inputs }) => inputs,
}

export const output: NodeKind<FlowNodeOf<'output'>> = { expressions: ['value'], faults: oneInput, run: passed }

export const approval: NodeKind<FlowNodeOf<'approval'>> = {
  templates: ['message'],
  expressions: ['value'],
  faults: oneInput,
  async run(node, run) {
    const proposed = passed(node, run)
    run.update({ input: { message: renderTemplate(node.message ?? '', run.values), value: proposed } })
    const { approve, value = proposed } = await run.hold('waiting')
    if (!approve) run.update({ rejected: true })
    return value
  },
}
