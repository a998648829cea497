/** A flow and the flows that it runs, gathered into one piece. */
import { FLOW_LIMITS, type FlowBundle, type FlowDefinition, WorksError } from '@dsh-works/core'

export const subflowKeys = ({ nodes }: FlowDefinition): string[] =>
  nodes.flatMap(node => (node.type === 'subflow' ? node.flow : []))

export const withSubflowKeys = (flow: FlowDefinition, change: (key: string) => string): FlowDefinition => ({
  ...flow,
  nodes: flow.nodes.map(node => (node.type === 'subflow' ? { ...node, flow: change(node.flow) } : node)),
})

/** Keeps the subflows that are used, and takes those that `flow` lacks from `find`. Unknown ones stay missing. */
export function gather(flow: FlowBundle, find: (key: string) => FlowDefinition | undefined): FlowBundle {
  const { subflows: own = {}, ...top } = flow
  const found = new Map<string, FlowDefinition>()
  const keys = new Set(subflowKeys(top))
  for (const key of keys) {
    const subflow = Object.hasOwn(own, key) ? own[key] : find(key)
    if (!subflow) continue
    if (found.set(key, subflow).size > FLOW_LIMITS.subflows) {
      throw new WorksError('invalid', `A flow can run at most ${FLOW_LIMITS.subflows} other flows.`)
    }
    for (const next of subflowKeys(subflow)) keys.add(next)
  }
  return found.size > 0 ? { ...top, subflows: Object.fromEntries(found) } : top
}

/** For a file: subflows go by their names, since ids mean nothing in another store. */
export function keyedByName({ subflows, ...top }: FlowBundle): FlowBundle {
  if (!subflows) return top
  const keys = new Map<string, string>()
  for (const [key, { name }] of Object.entries(subflows)) {
    const wanted = name.slice(0, 190)
    keys.set(key, [...keys.values()].includes(wanted) ? `${wanted} (${keys.size + 1})` : wanted)
  }
  const rekeyed = (flow: FlowDefinition) => withSubflowKeys(flow, key => keys.get(key) ?? key)
  const entries = Object.entries(subflows).map(([key, flow]) => [keys.get(key), rekeyed(flow)])
  return { ...rekeyed(top), subflows: Object.fromEntries(entries) }
}
