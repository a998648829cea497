/** A node on the canvas: what it does, or how it fared in the run on show. */
import type { FlowNode } from '@dsh-works/core'
import { Badge, Icon } from '@dsh-works/kit/client'
import { Handle, type Node, type NodeProps, Position, useUpdateNodeInternals } from '@xyflow/react'
import { createContext, memo, useContext, useEffect, useRef } from 'react'
import type { StepSummary } from '../../api.ts'
import { branchesOf } from '../../domain/ports.ts'
import { NODE_TYPES } from '../nodes.ts'
import { StatusBadge, StepSpend, useProgressText } from '../parts.tsx'
import { useText } from '../text/common.ts'

export type CanvasNode = Node<{ node: FlowNode }, 'card'>

/** What lies over the graph. Each card is drawn again only when its own part changes. */
export interface Overlay {
  steps: ReadonlyMap<string, StepSummary>
  isRunOver: boolean
  problems?: ReadonlyMap<string, string[]>
  stale?: ReadonlySet<string>
  pins?: Record<string, unknown>
  flowName(key: string): string | undefined
}

export const OverlayContext = createContext<Overlay>({ steps: new Map(), isRunOver: false, flowName: () => undefined })

/** The handle of edges that have no branch. */
export const PLAIN = 'out'

function gistOf(node: FlowNode, flowName: string | undefined): string | undefined {
  if ('prompt' in node) return node.prompt
  if (node.type === 'input') return node.fields?.map(({ name }) => name).join(', ')
  if (node.type === 'condition') return node.when
  if (node.type === 'command') return node.command && `$ ${node.command}`
  if (node.type === 'subflow') return flowName
  return node.type === 'approval' ? node.message : node.type === 'output' ? node.value : undefined
}

interface CardProps {
  node: FlowNode
  step?: StepSummary
  problem?: string
  flowName?: string
  isStale: boolean
  isPinned: boolean
  wasNotRun: boolean
}

function Ports({ node }: { node: FlowNode }) {
  const t = useText()
  const measure = useUpdateNodeInternals()
  const branches = branchesOf(node)
  const shown = useRef(branches.length)
  useEffect(() => {
    if (shown.current !== branches.length) measure(node.id)
    shown.current = branches.length
  }, [branches.length, measure, node.id])
  return (
    <>
      <Handle type="target" position={Position.Left} data-unused={node.type === 'input'} />
      {branches.map((branch, index) => (
        <Handle
          key={branch ?? PLAIN}
          id={branch ?? PLAIN}
          type="source"
          position={Position.Right}
          data-branch={branch}
          data-unused={node.type === 'output' && !branch}
          style={{ top: `${((index + 1) * 100) / (branches.length + 1)}%` }}
        >
          {branch && <span>{t.branches[branch]}</span>}
        </Handle>
      ))}
    </>
  )
}

const Card = memo(function Card({ node, step, problem, flowName, isStale, isPinned, wasNotRun }: CardProps) {
  const t = useText()
  const progress = useProgressText()
  const fresh = isStale ? undefined : step
  const result = fresh?.error ?? (fresh && progress(fresh)) ?? fresh?.preview
  const isStreaming = fresh?.status === 'running' && fresh.preview !== undefined
  const model = 'prompt' in node ? node.model?.replace(/^[^/]*\//, '') : undefined
  return (
    <div className="dwf-node" data-type={node.type} data-status={fresh?.status} data-problem={problem !== undefined}>
      <header>
        <Icon path={NODE_TYPES[node.type].icon} />
        <strong className="dw-ellipsis">{node.id}</strong>
        {problem && <Icon name="warning" size={14} />}
        {isPinned ? (
          <Badge tone="info">{t.sources.pinned}</Badge>
        ) : step && isStale ? (
          <Badge tone="warning">{t.stale}</Badge>
        ) : step ? (
          <StatusBadge {...step} />
        ) : (
          wasNotRun && <Badge>{t.notRun}</Badge>
        )}
      </header>
      <p data-streaming={isStreaming} data-result={!problem && result !== undefined} title={problem}>
        <span>
          {problem ?? (result || node.note || gistOf(node, flowName)?.slice(0, 200) || t.typeHints[node.type])}
        </span>
      </p>
      <footer>
        <span className="dw-ellipsis">{model ?? t.types[node.type]}</span>
        <span>{fresh && <StepSpend step={fresh} />}</span>
      </footer>
      <Ports node={node} />
    </div>
  )
})

export const NodeCard = memo(
  function NodeCard({ id, data: { node } }: NodeProps<CanvasNode>) {
    const { steps, isRunOver, problems, stale, pins = {}, flowName } = useContext(OverlayContext)
    const isStale = stale?.has(id) ?? false
    return (
      <Card
        node={node}
        step={steps.get(id)}
        problem={problems?.get(id)?.[0]}
        flowName={node.type === 'subflow' ? flowName(node.flow) : undefined}
        isStale={isStale}
        isPinned={Object.hasOwn(pins, id)}
        wasNotRun={isRunOver && !isStale}
      />
    )
  },
  (before, after) => before.data === after.data,
)
