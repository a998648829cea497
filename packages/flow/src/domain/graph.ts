/** The shape of a flow: what leads where. Edges with a missing end are left out. */
import type { FlowDefinition, FlowEdge, FlowNode } from '@dsh-works/core'

export class Graph {
  readonly nodes: Map<string, FlowNode>
  private readonly into = new Map<string, FlowEdge[]>()
  private readonly outOf = new Map<string, FlowEdge[]>()

  constructor({ nodes, edges }: Pick<FlowDefinition, 'nodes' | 'edges'>) {
    this.nodes = new Map(nodes.map(node => [node.id, node]))
    for (const { id } of nodes) {
      this.into.set(id, [])
      this.outOf.set(id, [])
    }
    for (const edge of edges) {
      if (!this.nodes.has(edge.from) || !this.nodes.has(edge.to)) continue
      this.into.get(edge.to)!.push(edge)
      this.outOf.get(edge.from)!.push(edge)
    }
  }

  /** In the order of the flow's edges. */
  incoming(id: string): FlowEdge[] {
    return this.into.get(id) ?? []
  }

  outgoing(id: string): FlowEdge[] {
    return this.outOf.get(id) ?? []
  }

  /** `ids` and everything that leads to them, nearest first. */
  withUpstream(ids: Iterable<string>): Set<string> {
    const found = new Set(ids)
    for (const id of found) for (const { from } of this.incoming(id)) found.add(from)
    return found
  }

  withDownstream(ids: Iterable<string>): Set<string> {
    const found = new Set(ids)
    for (const id of found) for (const { to } of this.outgoing(id)) found.add(to)
    return found
  }

  /** Each node after its inputs. Nodes in or after a cycle are missing. */
  order(): string[] {
    const lacking = new Map([...this.into].map(([id, edges]) => [id, edges.length]))
    const order = [...lacking].filter(([, count]) => count === 0).map(([id]) => id)
    for (const id of order) {
      for (const { to } of this.outgoing(id)) {
        lacking.set(to, lacking.get(to)! - 1)
        if (lacking.get(to) === 0) order.push(to)
      }
    }
    return order
  }

  /** The nodes of one cycle, in the direction of its edges. */
  cycle(): string[] | undefined {
    const ordered = new Set(this.order())
    const trail = new Set<string>()
    let id = [...this.nodes.keys()].find(candidate => !ordered.has(candidate))
    if (id === undefined) return undefined
    while (!trail.has(id)) {
      trail.add(id)
      id = this.incoming(id).find(({ from }) => !ordered.has(from))!.from
    }
    const walked = [...trail]
    return [id, ...walked.slice(walked.indexOf(id) + 1).reverse()]
  }

  /** Answers whether one node leads to another, without a walk for each question. For a graph with no cycle. */
  reachability(): (from: string, to: string) => boolean {
    const bits = new Map<string, bigint>()
    const ancestors = new Map<string, bigint>()
    for (const [index, id] of this.order().entries()) {
      bits.set(id, 1n << BigInt(index))
      ancestors.set(
        id,
        this.incoming(id).reduce((all, { from }) => all | ancestors.get(from)! | bits.get(from)!, 0n),
      )
    }
    return (from, to) => (ancestors.get(to)! & bits.get(from)!) !== 0n
  }
}
