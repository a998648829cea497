/** What a person can do to a flow in the Studio, as pure functions. Untouched nodes keep their identity. */
import { flowCommandKey, type FlowDefinition, type FlowEdge, type FlowNode } from '@dsh-works/core'
import type { FlowDocument } from '../api.ts'
import { Graph } from './graph.ts'
import { branchesOf } from './ports.ts'

export type Point = NonNullable<FlowNode['position']>
export type Part = Pick<FlowDefinition, 'nodes' | 'edges'>

export const edgeId = ({ from, to, branch }: FlowEdge): string => `${from}>${to}:${branch ?? ''}`

export const withDefinition = (document: FlowDocument, change: Partial<FlowDefinition>): FlowDocument => ({
  ...document,
  definition: { ...document.definition, ...change },
})

/** `wanted`, or that with the next free number. */
export function freeId(wanted: string, taken: ReadonlySet<string>): string {
  let id = wanted
  for (let number = 2; taken.has(id); number++) id = wanted.replace(/\d+$/, '').slice(0, 58) + number
  return id
}

export const idsOf = ({ nodes }: Part): Set<string> => new Set(nodes.map(({ id }) => id))

export const add = (document: FlowDocument, { nodes, edges }: Part): FlowDocument =>
  withDefinition(document, {
    nodes: [...document.definition.nodes, ...nodes],
    edges: [...document.definition.edges, ...edges],
  })

/** `selection` holds the ids of nodes and of edges. */
export function remove(document: FlowDocument, selection: ReadonlySet<string>): FlowDocument {
  const { nodes, edges } = document.definition
  const pins = Object.fromEntries(Object.entries(document.pins).filter(([id]) => !selection.has(id)))
  return withDefinition(
    { ...document, pins },
    {
      nodes: nodes.filter(({ id }) => !selection.has(id)),
      edges: edges.filter(edge => ![edgeId(edge), edge.from, edge.to].some(id => selection.has(id))),
    },
  )
}

/** The selected nodes, and the edges among them. */
export const partOf = ({ nodes, edges }: Part, selection: ReadonlySet<string>): Part => ({
  nodes: nodes.filter(({ id }) => selection.has(id)),
  edges: edges.filter(({ from, to }) => selection.has(from) && selection.has(to)),
})

export function move(document: FlowDocument, positions: ReadonlyMap<string, Point>): FlowDocument {
  const nodes = document.definition.nodes.map(node => {
    const to = positions.get(node.id)
    return to ? { ...node, position: { x: Math.round(to.x), y: Math.round(to.y) } } : node
  })
  return withDefinition(document, { nodes })
}

export type EdgeRefusal = 'duplicate' | 'cycle' | 'intoInput'

export function edgeRefusal(flow: Part, edge: FlowEdge): EdgeRefusal | undefined {
  const graph = new Graph(flow)
  if (graph.nodes.get(edge.to)?.type === 'input') return 'intoInput'
  if (flow.edges.some(other => edgeId(other) === edgeId(edge))) return 'duplicate'
  return graph.withUpstream([edge.from]).has(edge.to) ? 'cycle' : undefined
}

export const isCommandOff = ({ authorised }: FlowDocument, node: FlowNode): boolean =>
  node.type === 'command' && node.command.trim() !== '' && !authorised.includes(flowCommandKey(node))

export const authorise = (document: FlowDocument, node: FlowNode): FlowDocument =>
  node.type === 'command' ? { ...document, authorised: [...document.authorised, flowCommandKey(node)] } : document

/** A command that a person types is authorised. One that was off stays off, however it is edited. */
export function changeNode(document: FlowDocument, id: string, change: Partial<FlowNode>): FlowDocument {
  const { nodes, edges } = document.definition
  const before = nodes.find(node => node.id === id)
  if (!before) return document
  const after = { ...before, ...change } as FlowNode
  const lost = branchesOf(before).filter(branch => !branchesOf(after).includes(branch))
  const changed = withDefinition(document, {
    nodes: nodes.map(node => (node === before ? after : node)),
    edges: lost.length > 0 ? edges.filter(({ from, branch }) => from !== id || !lost.includes(branch)) : edges,
  })
  if (after.type !== 'command' || isCommandOff(document, before)) return changed
  const inUse = new Set(changed.definition.nodes.map(node => node.type === 'command' && flowCommandKey(node)))
  return authorise({ ...changed, authorised: document.authorised.filter(key => inUse.has(key)) }, after)
}

/** Takes the same nodes under new names. A command whose templates were rewritten stays on if it was on. */
export function withRenamed(document: FlowDocument, renamed: Part): FlowDocument {
  const wereOn = renamed.nodes.filter((_node, index) => !isCommandOff(document, document.definition.nodes[index]!))
  return wereOn.reduce(authorise, withDefinition(document, renamed))
}

/** An undefined value unpins. */
export function pin(document: FlowDocument, id: string, value: unknown): FlowDocument {
  const { [id]: _earlier, ...others } = document.pins
  return { ...document, pins: value === undefined ? others : { ...others, [id]: value } }
}
