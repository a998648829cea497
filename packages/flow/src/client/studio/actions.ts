/** What the palette, the keyboard and the inspector do to the flow on the canvas. */
import { type FlowEdge, type FlowNode, messageOf } from '@dsh-works/core'
import { useToast } from '@dsh-works/kit/client'
import { useReactFlow } from '@xyflow/react'
import { type RefObject, useMemo } from 'react'
import { flushSync } from 'react-dom'
import * as edits from '../../domain/edits.ts'
import { arrange, freePlace, NODE_GAP, NODE_SIZE, withPositions } from '../../domain/layout.ts'
import { branchesOf } from '../../domain/ports.ts'
import { FIT, type Selection } from '../canvas/Canvas.tsx'
import { useCall } from '../hooks.ts'
import { NODE_TYPES } from '../nodes.ts'
import { useStudioText } from '../text/studio.ts'
import type { Editor } from './editor.ts'

const PASTE_OFFSET = 32
const REVEAL_MARGIN = 32

/** The nodes of a flow file or of a copy from a canvas. The host judges them when it renames them. */
export function partIn(text: string): edits.Part | undefined {
  try {
    const { nodes, edges = [] } = JSON.parse(text)
    return Array.isArray(nodes) && nodes.length > 0 ? { nodes, edges } : undefined
  } catch {
    return undefined
  }
}

export function useActions(editor: Editor, select: (selection: Selection) => void, stage: RefObject<HTMLElement>) {
  const t = useStudioText()
  const toast = useToast()
  const call = useCall()
  const view = useReactFlow()

  return useMemo(() => {
    const flow = () => editor.state.document.definition
    const report = (error: unknown) => toast({ text: messageOf(error), sticky: true })

    /** Pans just enough to show the node, once the inspector has taken its room. */
    function reveal(id: string): void {
      requestAnimationFrame(() => {
        const position = flow().nodes.find(node => node.id === id)?.position
        const frame = stage.current?.getBoundingClientRect()
        if (!position || !frame) return
        const corner = view.flowToScreenPosition(position)
        const { x, y, zoom } = view.getViewport()
        const shift = (start: number, size: number, from: number, to: number) =>
          Math.max(from + REVEAL_MARGIN - start, Math.min(0, to - REVEAL_MARGIN - start - size * zoom))
        const dx = shift(corner.x, NODE_SIZE.width, frame.left, frame.right)
        const dy = shift(corner.y, NODE_SIZE.height, frame.top, frame.bottom)
        if (dx || dy) void view.setViewport({ x: x + dx, y: y + dy, zoom }, { duration: FIT.duration })
      })
    }

    function show(id: string): void {
      select(new Set([id]))
      reveal(id)
    }

    /** At a point of the screen; else after the node `after`, and connected to it; else in the middle. */
    function addNode(type: FlowNode['type'], { at, after }: { at?: edits.Point; after?: FlowNode }): void {
      const { blank } = NODE_TYPES[type]
      const id = edits.freeId(blank.id, edits.idsOf(flow()))
      const frame = stage.current!.getBoundingClientRect()
      const centre = view.screenToFlowPosition(
        at ?? { x: frame.left + frame.width / 2, y: frame.top + frame.height / 2 },
      )
      const source = type === 'input' || after?.type === 'output' ? undefined : after
      const wanted = source?.position
        ? { x: source.position.x + NODE_SIZE.width + NODE_GAP.x, y: source.position.y }
        : { x: centre.x - NODE_SIZE.width / 2, y: centre.y - NODE_SIZE.height / 2 }
      const node = { ...blank, id, type, position: freePlace(flow(), wanted) } as FlowNode
      const edges = (source ? [source] : []).map(from => {
        const ways = branchesOf(from)
        const free = ways.findIndex(way => !flow().edges.some(edge => edge.from === from.id && edge.branch === way))
        return { from: from.id, to: id, branch: ways[Math.max(free, 0)] }
      })
      editor.edit(document => edits.add(document, { nodes: [node], edges }))
      show(id)
    }

    function connect(edge: FlowEdge): void {
      const refusal = edits.edgeRefusal(flow(), edge)
      if (refusal) toast({ text: t.edgeRefusals[refusal] })
      else editor.edit(document => edits.add(document, { nodes: [], edges: [edge] }))
    }

    function remove(selection: Selection): void {
      if (selection.size > 0) editor.edit(document => edits.remove(document, selection))
      select(new Set())
      // The control that had the focus may have gone, and undo must stay within reach.
      stage.current?.focus()
    }

    /** The host does the rewriting, so an edit made in the meantime means asking again. */
    async function rename(from: string, to: string, onRenamed: (id: string) => void): Promise<void> {
      const before = flow()
      const renamed = await call('flow/rename', { nodes: before.nodes, edges: before.edges, names: { [from]: to } })
      if (flow() !== before) return edits.idsOf(flow()).has(to) ? undefined : rename(from, to, onRenamed)
      const { document } = editor.state
      const pinned = new Map(Object.entries(document.pins)).get(from)
      // In one render, so that the inspector stays open and the focus stays where it is.
      flushSync(() => {
        editor.edit(() => edits.withRenamed(edits.pin(edits.pin(document, from, undefined), to, pinned), renamed))
        onRenamed(to)
      })
    }

    async function paste(part: edits.Part): Promise<void> {
      const taken = edits.idsOf(flow())
      const names = new Map<string, string>()
      for (const { id } of part.nodes) taken.add(names.set(id, edits.freeId(id, taken)).get(id)!)
      const copy = withPositions(await call('flow/rename', { ...part, names: Object.fromEntries(names) }))
      const pasted = edits.idsOf(copy)
      if (flow().nodes.some(({ id }) => pasted.has(id))) return paste(part)
      const first = copy.nodes[0]!.position!
      const place = freePlace(flow(), { x: first.x + PASTE_OFFSET, y: first.y + PASTE_OFFSET })
      const nodes = copy.nodes.map(({ position, ...node }) => ({
        ...node,
        position: { x: position!.x + place.x - first.x, y: position!.y + place.y - first.y },
      }))
      editor.edit(document => edits.add(document, { nodes, edges: copy.edges }))
      select(pasted)
      reveal(nodes[0]!.id)
    }

    const fit = () => void view.fitView(FIT)
    return {
      addNode,
      connect,
      remove,
      rename,
      reveal,
      show,
      fit,
      paste: (part: edits.Part) => void (part.nodes.length > 0 && paste(part).catch(report)),
      move: (positions: Map<string, edits.Point>) => editor.edit(document => edits.move(document, positions)),
      tidy(): void {
        editor.edit(document => edits.move(document, arrange(document.definition)))
        requestAnimationFrame(fit)
      },
    }
  }, [editor, select, stage, t, toast, call, view])
}

export type Actions = ReturnType<typeof useActions>
