/** What each type of node must say about itself. */
import type { FlowNode, FlowPermission, FlowStep } from '@dsh-works/core'
import type { Decision, Executor, Work } from '../executor.ts'

export type Values = Record<string, unknown>

/** Every flow has these two variables: its outputs of the round before (null in the first), and the round from 1. */
export interface Round {
  last: Values | null
  round: number
}

/** How a step is tried, and what stands in for its value when it fails. Without a fallback, a failure stops the flow. */
export interface Policy {
  retries?: number
  timeoutSeconds?: number
  fallback?(error: string): unknown
}

/** The means of one attempt at one step. */
export interface Attempt {
  signal: AbortSignal
  /** Changes the step, and stores it. */
  update(change: Partial<FlowStep>): void
  /** Stores `input`, then does outside work. */
  act(input: unknown, work: (executor: Executor, work: Work) => Promise<unknown>): Promise<unknown>
  /** Waits for a person. */
  hold(status: 'waiting' | 'interrupted'): Promise<Decision>
}

export interface NodeRun extends Attempt {
  /** By node id. A skipped node's is null. */
  values: Values
  /** The values of the live inputs, in edge order. */
  inputs: unknown[]
  /** What the flow was given. */
  given: unknown
  model: string | undefined
  permission: FlowPermission
  item(index: number, policy: Policy, signal: AbortSignal, body: (attempt: Attempt) => unknown): Promise<FlowStep>
  /** Gives the outputs. */
  subflow(key: string, input: unknown, round: Round): Promise<Values>
}

export interface NodeKind<Node extends FlowNode> {
  /** The fields that hold a Liquid template, or a table of them. */
  templates?: (keyof Node & string)[]
  /** The fields that hold a CEL expression. */
  expressions?: (keyof Node & string)[]
  /** The fields that must not be blank, each with the word for what it holds. */
  required?: Record<string, string>
  /** What is wrong with the node, given how many edges lead to it. */
  faults?(node: Node, inputs: number): (string | false | undefined)[]
  /** `timeoutSeconds` is the executor's to keep, so that waiting for a free slot does not count. */
  timesItself?: true
  /** `retries` is for each item, not for the node. */
  retriesItself?: true
  run(node: Node, run: NodeRun): unknown
}
