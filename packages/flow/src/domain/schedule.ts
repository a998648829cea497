/** The scheduler: told which nodes have ended and by which branch, it says which are due. It has no clock and no I/O. */
import type { FlowEdge, FlowNode } from '@dsh-works/core'
import type { Graph } from './graph.ts'
import type { Branch } from './ports.ts'

export interface Due {
  node: FlowNode
  isSkipped: boolean
  /** The nodes whose live edges lead here, in edge order. */
  inputs: string[]
}

/**
 * A node is due once all of its own inputs have ended, even when it is bound to be skipped. So whatever lies upstream
 * of a node has ended before it starts, and its variables never depend on timing.
 */
export class Schedule {
  private readonly graph: Graph
  private readonly ended = new Map<string, number>()
  private readonly live = new Set<FlowEdge>()

  constructor(graph: Graph) {
    this.graph = graph
  }

  start(): Due[] {
    return [...this.graph.nodes.keys()].filter(id => this.graph.incoming(id).length === 0).map(id => this.due(id))
  }

  /** Call once for each node that was due. */
  end(id: string, taken: Branch | 'skipped'): Due[] {
    const due = []
    for (const edge of this.graph.outgoing(id)) {
      if (edge.branch === taken) this.live.add(edge)
      const count = (this.ended.get(edge.to) ?? 0) + 1
      this.ended.set(edge.to, count)
      if (count === this.graph.incoming(edge.to).length) due.push(this.due(edge.to))
    }
    return due
  }

  private due(id: string): Due {
    const node = this.graph.nodes.get(id)!
    const edges = this.graph.incoming(id)
    const inputs = edges.filter(edge => this.live.has(edge)).map(({ from }) => from)
    return { node, inputs, isSkipped: node.type === 'merge' ? inputs.length === 0 : inputs.length < edges.length }
  }
}
