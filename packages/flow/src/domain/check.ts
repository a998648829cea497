/** Everything that can be known to be wrong before a run. Each problem names its node. */
import { FLOW_LIMITS, type FlowBundle, type FlowDefinition, type FlowNode, messageOf } from '@dsh-works/core'
import type { VariableUse } from '@dsh-works/kit/template'
import type { Problem } from '../api.ts'
import { isBuiltIn } from './expression.ts'
import { Graph } from './graph.ts'
import { kindOf, mapSources } from './nodes/index.ts'
import { branchesOf, fieldsOf, localsOf, ROUND_VARIABLES } from './ports.ts'

/** What only the host can tell about a node. `key` is that of its subflow, or undefined in the top flow. */
export type HostCheck = (node: FlowNode, key: string | undefined) => string[]

/** Liquid has these on every text and list. */
const LIQUID_FIELDS = ['size', 'first', 'last']

function* edgeProblems({ edges }: FlowDefinition, graph: Graph): Generator<Problem> {
  const seen = new Set<string>()
  for (const { from, to, branch } of edges) {
    const source = graph.nodes.get(from)
    if (!source || !graph.nodes.has(to)) {
      const node = [from, to].find(id => graph.nodes.has(id))
      yield { node, message: `The edge from "${from}" to "${to}" dangles: there is no node "${source ? to : from}".` }
    } else if (!branchesOf(source).includes(branch)) {
      const cause = branch ? `has the branch "${branch}", which this node lacks` : 'needs a branch, "true" or "false"'
      const remedy = branch === 'error' ? ' Set "onError" to "branch".' : ''
      yield { node: from, message: `The edge to "${to}" ${cause}.${remedy}` }
    }
    const key = `${from} ${to} ${branch}`
    if (seen.has(key)) yield { node: from, message: `The edge to "${to}" is there twice.` }
    seen.add(key)
  }
}

function variableFaults(node: FlowNode, graph: Graph, leadsTo: (from: string, to: string) => boolean): string[] {
  function faultOf({ name, field }: VariableUse, locals: string[], isExpression: boolean): string | undefined {
    const source = graph.nodes.get(name)
    if (locals.includes(name)) return source && `"${name}" is both a node and a variable here. Rename that node.`
    if (!source) {
      const isKnown = ROUND_VARIABLES.includes(name) || (isExpression && isBuiltIn(name))
      return isKnown ? undefined : `Unknown variable "${name}".`
    }
    if (!leadsTo(name, node.id)) return `"${name}" is not upstream. Add an edge that leads from it to this node.`
    const fields = fieldsOf(source)
    if (field === undefined || !fields || fields.includes(field) || LIQUID_FIELDS.includes(field)) return undefined
    const known = fields.length > 0 ? `It has: ${fields.join(', ')}.` : 'Without a schema it is text.'
    return `Unknown variable "${name}.${field}". ${known}`
  }

  const faults = new Set<string>()
  mapSources(node, ({ field, text, variables }) => {
    const isExpression = kindOf(node).expressions?.includes(field as never) ?? false
    try {
      for (const use of variables()) {
        const fault = faultOf(use, localsOf(node.type, field), isExpression)
        if (fault) faults.add(`In "${field}": ${fault}`)
      }
    } catch (error) {
      faults.add(`In "${field}": ${messageOf(error)}`)
    }
    return text
  })
  return [...faults]
}

function flowProblems(flow: FlowDefinition, more: (node: FlowNode) => string[], only?: string): Problem[] {
  const graph = new Graph(flow)
  const problems = [...edgeProblems(flow, graph)]
  if (flow.nodes.length === 0) problems.push({ message: 'The flow has no nodes.' })
  const cycle = graph.cycle()
  if (cycle) {
    const message = `It is in a cycle: ${[...cycle, cycle[0]].join(' → ')}. To repeat work, use a Subflow.`
    problems.push({ node: cycle[0], message })
  }
  const leadsTo = cycle ? () => true : graph.reachability()
  const firstInput = flow.nodes.find(({ type }) => type === 'input')
  for (const node of flow.nodes) {
    const { required = {}, faults } = kindOf(node)
    const messages = [
      ...Object.entries(required).map(
        ([field, what]) => !String(node[field as keyof FlowNode]).trim() && `It needs ${what}.`,
      ),
      node.type === 'input' && node !== firstInput && 'A flow has one Input.',
      ...(faults?.(node, graph.incoming(node.id).length) ?? []),
      ...variableFaults(node, graph, leadsTo),
      ...more(node),
    ]
    for (const message of messages) if (message) problems.push({ node: node.id, message })
  }
  if (only === undefined || cycle) return problems
  if (!graph.nodes.has(only)) return [{ message: `There is no node "${only}".` }]
  const needed = graph.withUpstream([only])
  return problems.filter(({ node }) => node !== undefined && needed.has(node))
}

export const problemText = ({ node, message }: Problem): string => (node ? `${node}: ${message}` : message)

/** With `only`, the problems of that node and of what it needs. */
export function findProblems(bundle: FlowBundle, hostCheck: HostCheck, only?: string): Problem[] {
  const subflows = new Map(Object.entries(bundle.subflows ?? {}))
  const checked = new Map<string, string[]>()

  function subflowFaults(key: string, trail: string[]): string[] {
    const flow = subflows.get(key)
    if (!flow) return key ? [`There is no flow "${key}".`] : []
    if (trail.includes(key)) {
      const names = [...trail.slice(trail.indexOf(key)), key].map(each => subflows.get(each)!.name)
      return [`The flows run each other in a cycle: ${names.join(' → ')}.`]
    }
    if (trail.length >= FLOW_LIMITS.depth) return [`Subflows are nested more than ${FLOW_LIMITS.depth} deep.`]
    if (!checked.has(key)) {
      const [first] = flowProblems(flow, faultsIn([...trail, key]))
      checked.set(key, first ? [`In the flow "${flow.name}", ${problemText(first)}`] : [])
    }
    return checked.get(key)!
  }

  const faultsIn = (trail: string[]) => (node: FlowNode) => [
    ...hostCheck(node, trail.at(-1)),
    ...(node.type === 'subflow' ? subflowFaults(node.flow, trail) : []),
  ]
  return flowProblems(bundle, faultsIn([]), only)
}
