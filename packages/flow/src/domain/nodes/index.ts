/** Every type of node, and the text in them that can name a variable. */
import type { FlowNode, FlowNodeOf } from '@dsh-works/core'
import { templateVariables, type VariableUse } from '@dsh-works/kit/template'
import { expressionVariables } from '../expression.ts'
import { agent, mapAgent } from './agent.ts'
import { command } from './command.ts'
import { input } from './input.ts'
import type { NodeKind } from './kind.ts'
import { approval, condition, merge, output } from './routing.ts'
import { subflow } from './subflow.ts'

const KINDS: { [Type in FlowNode['type']]: NodeKind<FlowNodeOf<Type>> } = {
  input,
  agent,
  'map-agent': mapAgent,
  condition,
  merge,
  output,
  approval,
  command,
  subflow,
}

export const kindOf = (node: FlowNode) => KINDS[node.type] as NodeKind<FlowNode>

export interface Source {
  field: string
  text: string
  /** Throws an `invalid` failure for bad syntax. */
  variables(): VariableUse[]
}

/** The node with each of its templates and expressions replaced by what `change` gives. */
export function mapSources(node: FlowNode, change: (source: Source) => string): FlowNode {
  const { templates = [], expressions = [] } = kindOf(node)
  const result: Record<string, unknown> = { ...node }
  for (const field of [...templates, ...expressions]) {
    const read = templates.includes(field) ? templateVariables : expressionVariables
    const changed = (text: string) => text && change({ field, text, variables: () => read(text) })
    const value = result[field] as string | Record<string, string> | undefined
    if (typeof value === 'string') result[field] = changed(value)
    else if (value) result[field] = Object.fromEntries(Object.entries(value).map(([key, text]) => [key, changed(text)]))
  }
  return result as FlowNode
}
