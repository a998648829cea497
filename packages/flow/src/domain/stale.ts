/** Which results of an earlier run no longer belong to the flow as it is now. */
import { isDeepStrictEqual } from 'node:util'
import type { FlowBundle, FlowDefinition, FlowNode, FlowStep } from '@dsh-works/core'
import { gather } from './bundle.ts'
import { Graph } from './graph.ts'
import type { Values } from './nodes/kind.ts'

/** These change how a value is reached, and not what it is. So raising a time limit keeps the items that are done. */
const INCIDENTAL = new Set(['position', 'note', 'timeoutSeconds', 'retries', 'concurrency'])

const essence = (node: FlowNode) =>
  Object.fromEntries(Object.entries(node).filter(([field, value]) => !INCIDENTAL.has(field) && value !== undefined))

const flowEssence = ({ nodes, edges, model }: FlowDefinition) => ({ nodes: nodes.map(essence), edges, model })

function signatures(bundle: FlowBundle): (id: string) => unknown {
  const graph = new Graph(bundle)
  return id => {
    const node = graph.nodes.get(id)
    if (!node) return undefined
    const usesFlowModel = node.type === 'subflow' || ('prompt' in node && !node.model)
    const { subflows = {} } = node.type === 'subflow' ? gather({ ...bundle, nodes: [node] }, () => undefined) : {}
    const edges = graph.incoming(id).map(({ from, branch }) => [from, branch])
    return [essence(node), edges, usesFlowModel && bundle.model, Object.values(subflows).map(flowEssence)]
  }
}

/** The nodes that were edited, pinned to another value or unpinned, and everything after them. */
export function staleNodes(
  then: { bundle: FlowBundle; step(id: string): FlowStep | undefined; pins: Values },
  now: { bundle: FlowBundle; pins: Values },
): Set<string> {
  const [before, after] = [signatures(then.bundle), signatures(now.bundle)]
  function hasChanged(id: string): boolean {
    if (!isDeepStrictEqual(before(id), after(id))) return true
    if (!Object.hasOwn(now.pins, id)) return Object.hasOwn(then.pins, id)
    const step = then.step(id)
    return step?.status !== 'skipped' && !(step?.status === 'done' && isDeepStrictEqual(step.value, now.pins[id]))
  }
  return new Graph(now.bundle).withDownstream(now.bundle.nodes.map(({ id }) => id).filter(hasChanged))
}
