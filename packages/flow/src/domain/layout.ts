/** Where nodes go on the canvas. */
import { Graph as Sheet, layout } from '@dagrejs/dagre'
import type { FlowEdge } from '@dsh-works/core'
import type { Part, Point } from './edits.ts'

export const NODE_SIZE = { width: 208, height: 96 }
export const NODE_GAP = { x: 72, y: 32 }

/** Beyond this, a layered layout takes seconds, and nodes go into rows in their own order. */
const MAX_LAYERED_NODES = 500
const ROW_LENGTH = 25

export function arrange({ nodes, edges }: Part): Map<string, Point> {
  const { width, height } = NODE_SIZE
  if (nodes.length > MAX_LAYERED_NODES) {
    const cell = (index: number) => ({
      x: (index % ROW_LENGTH) * (width + NODE_GAP.x),
      y: Math.floor(index / ROW_LENGTH) * (height + NODE_GAP.y),
    })
    return new Map(nodes.map(({ id }, index) => [id, cell(index)]))
  }
  const sheet = new Sheet().setGraph({ rankdir: 'LR', ranksep: NODE_GAP.x, nodesep: NODE_GAP.y })
  for (const { id } of nodes) sheet.setNode(id, { width, height })
  // The layout puts a node's later edges higher, and its plain and true ports are at the top.
  const isLow = ({ branch = 'true' }: FlowEdge) => Number(branch !== 'true')
  const ordered = edges.toSorted((a, b) => isLow(a) - isLow(b)).reverse()
  for (const { from, to } of ordered) if (sheet.hasNode(from) && sheet.hasNode(to)) sheet.setEdge(from, to, {})
  layout(sheet)
  const corner = ({ x, y }: Point) => ({ x: Math.round(x - width / 2), y: Math.round(y - height / 2) })
  return new Map(nodes.map(({ id }) => [id, corner(sheet.node(id))]))
}

/** `wanted`, or the first place below it where a node would cover no other. */
export function freePlace({ nodes }: Part, wanted: Point): Point {
  const place = { x: Math.round(wanted.x), y: Math.round(wanted.y) }
  const isCovered = ({ position = place }: Part['nodes'][number]) =>
    Math.abs(position.x - place.x) < NODE_SIZE.width && Math.abs(position.y - place.y) < NODE_SIZE.height
  while (nodes.some(node => node.position && isCovered(node))) place.y += NODE_SIZE.height + NODE_GAP.y
  return place
}

/** Files and agents may leave positions out. */
export function withPositions<Flow extends Part>(flow: Flow): Flow {
  if (flow.nodes.every(({ position }) => position)) return flow
  const places = arrange(flow)
  const hasAny = flow.nodes.some(({ position }) => position)
  const nodes = [...flow.nodes]
  for (const [index, node] of nodes.entries()) {
    const place = places.get(node.id)!
    if (!node.position) nodes[index] = { ...node, position: hasAny ? freePlace({ nodes, edges: [] }, place) : place }
  }
  return { ...flow, nodes }
}
