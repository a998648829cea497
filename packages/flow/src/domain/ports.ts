/** What leaves a node: its branches, and the fields of its value. The Studio and the checks share this. */
import type { FlowEdge, FlowNode, FlowStep } from '@dsh-works/core'

/** Undefined is the plain way out. */
export type Branch = FlowEdge['branch']

const OWN_BRANCHES: Partial<Record<FlowNode['type'], Branch[]>> = {
  condition: ['true', 'false'],
  approval: [undefined, 'rejected'],
}

export function branchesOf(node: FlowNode): Branch[] {
  const own = OWN_BRANCHES[node.type] ?? [undefined]
  return node.onError === 'branch' ? [...own, 'error'] : own
}

/** Whether the step is over in a way that lets the run go on. */
export const isSettled = ({ status, handled }: Pick<FlowStep, 'status' | 'handled'>): boolean =>
  status === 'done' || status === 'skipped' || handled === true

/** The way out of a node that ran. A Condition that failed and continues counts as false. */
export function takenBranch(node: FlowNode, step: Pick<FlowStep, 'status' | 'value' | 'rejected'>): Branch {
  const hasFailed = step.status === 'failed'
  if (hasFailed && node.onError === 'branch') return 'error'
  if (node.type === 'condition') return step.value === true ? 'true' : 'false'
  // An approval that timed out was not given.
  return node.type === 'approval' && (step.rejected || hasFailed) ? 'rejected' : undefined
}

function schemaFields({ properties, required, ...rest }: Record<string, unknown>): string[] | undefined {
  const isOpen = ['additionalProperties', 'patternProperties', 'allOf', 'anyOf', 'oneOf', 'if', '$ref'].some(
    keyword => rest[keyword],
  )
  if (isOpen || typeof properties !== 'object' || properties === null) return undefined
  return [...new Set([...Object.keys(properties), ...(Array.isArray(required) ? required.map(String) : [])])]
}

function ownFields(node: FlowNode): string[] | undefined {
  if (node.type === 'input') return node.fields?.length ? node.fields.map(({ name }) => name) : undefined
  if (node.type === 'command') return ['exitCode', 'stdout', 'stderr', 'truncated']
  if (node.type === 'agent') return node.schema ? schemaFields(node.schema) : []
  return undefined
}

/** Every field that the node's value can have, where that is known before a run. */
export function fieldsOf(node: FlowNode): string[] | undefined {
  const fields = ownFields(node)
  return fields && node.onError === 'branch' ? [...fields, 'error'] : fields
}

/** Known throughout a flow, unless a node has that id. */
export const ROUND_VARIABLES = ['last', 'round']

/** The variables that a node's field has besides the nodes upstream. */
export function localsOf(type: FlowNode['type'], field: string): string[] {
  if (type === 'map-agent' && field !== 'items') return ['item', 'index']
  return type === 'subflow' ? ROUND_VARIABLES : []
}
