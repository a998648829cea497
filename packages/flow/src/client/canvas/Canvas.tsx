/** A flow as a graph. It reports what a person does, and changes nothing itself. It needs a `ReactFlowProvider`. */
import type { FlowEdge } from '@dsh-works/core'
import { IconButton } from '@dsh-works/kit/client'
import {
  Background,
  type Edge,
  type EdgeChangeset,
  MiniMap,
  type NodeChangeset,
  type OnConnectEnd,
  Panel,
  ReactFlow,
  useReactFlow,
  useViewportStore,
} from '@xyflow/react'
import { type Dispatch, type SetStateAction, useCallback, useMemo, useState } from 'react'
import { edgeId, idsOf, type Part, type Point } from '../../domain/edits.ts'
import { NODE_SIZE } from '../../domain/layout.ts'
import { type Branch, branchesOf } from '../../domain/ports.ts'
import { ICONS } from '../nodes.ts'
import { useText } from '../text/common.ts'
import { type CanvasNode, NodeCard, type Overlay, OverlayContext, PLAIN } from './NodeCard.tsx'

/** The ids of nodes and of edges. */
export type Selection = ReadonlySet<string>

interface CanvasProps {
  /** Every node has a position. */
  flow: Part
  overlay: Overlay
  selection: Selection
  onSelect: Dispatch<SetStateAction<Selection>>
  /** Without these, the graph can only be looked at. */
  onMove?(positions: Map<string, Point>): void
  onConnect?(edge: FlowEdge): void
}

const NODE_VIEWS = { card: NodeCard }
export const FIT = { padding: '32px', maxZoom: 1, duration: 200 } as const
/** A flow opens no smaller than can be read; the minimap shows the rest. */
const FIRST_FIT = { ...FIT, minZoom: 0.45, duration: 0 }
const LARGE_FLOW_NODES = 100
/** Below this zoom, a node's name is under four pixels high. */
const LEGIBLE_ZOOM = 0.3
const MULTI_SELECT = ['Shift', 'Meta', 'Control']
const MINIMAP_SIZE = { width: 144, height: 88 }

function reconcile(shown: CanvasNode[], { nodes }: Part, selection: Selection): CanvasNode[] {
  const byId = new Map(shown.map(each => [each.id, each]))
  return nodes.map(node => {
    const before = byId.get(node.id)
    const selected = selection.has(node.id)
    if (before?.data.node === node) return before.selected === selected ? before : { ...before, selected }
    const look = { type: 'card', ariaLabel: node.id, ...NODE_SIZE } as const
    return { ...before, ...look, id: node.id, position: node.position!, data: { node }, selected }
  })
}

function edgesOf(flow: Part, selection: Selection): Edge[] {
  const ids = idsOf(flow)
  const ports = new Map(flow.nodes.map(node => [node.id, branchesOf(node)]))
  // An edge with no port to hang from is among the flow's problems, and in its node's list of connections.
  const drawn = flow.edges.filter(({ from, to, branch }) => ids.has(to) && ports.get(from)?.includes(branch))
  return [...new Map(drawn.map(edge => [edgeId(edge), edge]))].map(([id, { from, to, branch }]) => ({
    id,
    source: from,
    target: to,
    sourceHandle: branch ?? PLAIN,
    selected: selection.has(id),
    className: branch && `dwf-edge-${branch}`,
  }))
}

function Zoom() {
  const t = useText()
  const view = useReactFlow()
  return (
    <Panel position="bottom-left" className="dwf-float">
      <IconButton icon={ICONS.minus} label={t.zoomOut} onClick={() => void view.zoomOut(FIT)} />
      <IconButton icon="plus" label={t.zoomIn} onClick={() => void view.zoomIn(FIT)} />
      <IconButton icon={ICONS.fit} label={t.fit} onClick={() => void view.fitView(FIT)} />
    </Panel>
  )
}

export function Canvas({ flow, overlay, selection, onSelect, onMove, onConnect }: CanvasProps) {
  const t = useText()
  // The canvas keeps its own nodes, since a drag moves them many times before it becomes one edit.
  const [nodes, setNodes] = useState(() => reconcile([], flow, selection))
  const [source, setSource] = useState({ flow, selection })
  if (source.flow !== flow || source.selection !== selection) {
    setSource({ flow, selection })
    setNodes(reconcile(nodes, flow, selection))
  }
  const edges = useMemo(() => edgesOf(flow, selection), [flow, selection])
  const [fitsAtFirst] = useState(flow.nodes.length > 0)
  const isLarge = nodes.length > LARGE_FLOW_NODES
  const isFar = useViewportStore(({ transform: [, , zoom] }) => zoom < LEGIBLE_ZOOM)
  const labels = useMemo(() => ({ 'minimap.ariaLabel': t.minimap }), [t])

  const select = useCallback(
    (changes: NodeChangeset<CanvasNode> | EdgeChangeset<Edge>) => {
      const picks = changes.toArray().filter(change => change.type === 'select')
      if (picks.length === 0) return
      onSelect(before => {
        const after = new Set(before)
        for (const { id, selected } of picks) after[selected ? 'add' : 'delete'](id)
        return after
      })
    },
    [onSelect],
  )
  const changeNodes = useCallback(
    (changes: NodeChangeset<CanvasNode>) => {
      setNodes(before => changes.applyTo(before))
      select(changes)
      const moves = changes.getByType('position').filter(({ dragging, position }) => !dragging && position)
      if (moves.length > 0) onMove?.(new Map(moves.map(({ id, position }) => [id, position!])))
    },
    [onMove, select],
  )
  /** An edge can be dropped anywhere on a node, and not only on its port. */
  const endEdge = useCallback<OnConnectEnd>(
    (event, { fromHandle, toHandle }) => {
      const { clientX, clientY } = 'changedTouches' in event ? event.changedTouches[0]! : event
      const under = document.elementFromPoint(clientX, clientY)?.closest<HTMLElement>('.react-flow__node')
      const other = under?.dataset.id ?? toHandle?.nodeId
      if (!fromHandle || !other || other === fromHandle.nodeId) return
      const isForward = fromHandle.type === 'source'
      const [from, to] = isForward ? [fromHandle.nodeId, other] : [other, fromHandle.nodeId]
      const port = isForward ? fromHandle.id : toHandle?.type === 'source' ? toHandle.id : undefined
      const first = branchesOf(flow.nodes.find(({ id }) => id === from)!)[0]
      onConnect?.({ from, to, branch: port === PLAIN ? undefined : ((port as Branch) ?? first) })
    },
    [flow, onConnect],
  )

  return (
    <OverlayContext.Provider value={overlay}>
      <ReactFlow
        className={isLarge && isFar ? 'dwf-far' : undefined}
        aria-label={t.canvas}
        ariaLabelConfig={labels}
        nodes={nodes}
        edges={edges}
        nodeTypes={NODE_VIEWS}
        onNodesChange={changeNodes}
        onEdgesChange={select}
        onConnectEnd={endEdge}
        nodesDraggable={!!onMove}
        nodesConnectable={!!onConnect}
        edgesFocusable={false}
        connectOnClick={false}
        deleteKeyCode={null}
        panActivationKeyCode={null}
        multiSelectionKeyCode={MULTI_SELECT}
        selectNodesOnDrag={false}
        zoomOnDoubleClick={false}
        onlyRenderVisibleElements={isLarge}
        panOnScroll
        minZoom={0.1}
        fitView={fitsAtFirst}
        fitViewOptions={FIRST_FIT}
        attributionPosition="bottom-center"
      >
        <Background gap={20} />
        <Zoom />
        {nodes.length > 0 && <MiniMap pannable zoomable nodeBorderRadius={12} style={MINIMAP_SIZE} />}
      </ReactFlow>
    </OverlayContext.Provider>
  )
}
