/** Runs a checked flow. It keeps nothing of its own: given the journal of a run that crashed, it goes on from there. */
import {
  addUsage,
  FLOW_LIMITS,
  type FlowBundle,
  type FlowDefinition,
  type FlowNode,
  type FlowRun,
  type FlowStep,
  totalTokens,
  messageOf,
  NO_USAGE,
} from '@dsh-works/core'
import type { Executor, Journal, Work } from './executor.ts'
import { Graph } from './graph.ts'
import { kindOf } from './nodes/index.ts'
import type { Attempt, NodeRun, Policy, Round, Values } from './nodes/kind.ts'
import { isSettled, takenBranch } from './ports.ts'
import { type Due, Schedule } from './schedule.ts'
import { branchOff } from './signals.ts'

export interface RunPlan extends Pick<FlowRun, 'permission' | 'model' | 'tokenCap' | 'only' | 'usage'> {
  bundle: FlowBundle
  input: unknown
  /** Values that stand in for nodes of the top flow. */
  pins: Values
}

/** One flow on its way: the top one, or one round of a Subflow. */
interface Frame {
  flow: FlowDefinition
  /** The path of its Subflow, and what the paths of its own nodes start with. */
  parent: string
  prefix: string
  given: unknown
  values: Values
  signal: AbortSignal
}

type Identity = Pick<FlowStep, 'path' | 'parent' | 'type'>

const FALLBACKS = { stop: undefined, continue: () => null, branch: (error: string) => ({ error }) }

async function withinTime(seconds: number | undefined, parent: AbortSignal, work: (signal: AbortSignal) => unknown) {
  if (seconds === undefined) return work(parent)
  const { signal, abort, release } = branchOff(parent)
  const timer = setTimeout(() => abort(new Error(`It did not end within ${seconds} s.`)), seconds * 1000)
  try {
    return await work(signal)
  } catch (error) {
    throw signal.aborted ? signal.reason : error
  } finally {
    clearTimeout(timer)
    release()
  }
}

function neededFor(only: string | undefined, flow: FlowDefinition): FlowDefinition {
  if (only === undefined) return flow
  const needed = new Graph(flow).withUpstream([only])
  return { ...flow, nodes: flow.nodes.filter(({ id }) => needed.has(id)) }
}

class Engine {
  private readonly plan: RunPlan
  private readonly journal: Journal
  private readonly executor: Executor
  /** Ends the whole run, whatever the nodes' policies say. */
  private readonly halt: (reason: unknown) => void
  private readonly begun = new Set<string>()
  private spentTokens: number
  private steps = 0

  constructor(plan: RunPlan, journal: Journal, executor: Executor, halt: (reason: unknown) => void) {
    this.plan = plan
    this.journal = journal
    this.executor = executor
    this.halt = halt
    this.spentTokens = totalTokens(plan.usage)
  }

  /** Gives the outputs. After a failure it first stops its other nodes, and waits for them. */
  async runFlow(start: Omit<Frame, 'values'>, round: Round): Promise<Values> {
    const { signal, abort, release } = branchOff(start.signal)
    const frame: Frame = { ...start, signal, values: { ...round } }
    const schedule = new Schedule(new Graph(frame.flow))
    const outputs = new Map<string, unknown>()

    const run = async (due: Due): Promise<Due[]> => {
      const { node } = due
      const step = await this.runNode(frame, due)
      if (!isSettled(step)) throw new Error(`${node.id}: ${step.error}`)
      frame.values[node.id] = step.value ?? null
      if (node.type === 'output' && step.status === 'done') outputs.set(node.id, step.value)
      return schedule.end(node.id, step.status === 'skipped' ? 'skipped' : takenBranch(node, step))
    }
    await new Promise<void>(resolve => {
      let open = 0
      const launch = (dues: Due[]) => {
        for (const due of signal.aborted ? [] : dues) {
          open++
          void run(due)
            .catch((error: unknown) => (abort(error), []))
            .then(next => (open--, launch(next)))
        }
        if (open === 0) resolve()
      }
      launch(schedule.start())
    })
    release()
    signal.throwIfAborted()
    return Object.fromEntries(frame.flow.nodes.flatMap(({ id }) => (outputs.has(id) ? [[id, outputs.get(id)]] : [])))
  }

  private async runNode(frame: Frame, { node, isSkipped, inputs }: Due): Promise<FlowStep> {
    const identity = { path: frame.prefix + node.id, parent: frame.parent, type: node.type }
    if (isSkipped) return this.record(identity, { status: 'skipped' })
    if (!frame.parent && Object.hasOwn(this.plan.pins, node.id)) {
      return this.record(identity, { status: 'done', source: 'pinned', value: this.plan.pins[node.id] })
    }
    const kind = kindOf(node)
    const { timeoutSeconds, retries, onError = 'stop' } = node
    const policy = { timeoutSeconds, retries: kind.retriesItself ? 0 : retries, fallback: FALLBACKS[onError] }
    return this.perform(identity, policy, frame.signal, (attempt, attemptWith) =>
      withinTime(kind.timesItself ? undefined : timeoutSeconds, attempt.signal, signal =>
        kind.run(node, this.nodeRun(frame, node, inputs, signal === attempt.signal ? attempt : attemptWith(signal))),
      ),
    )
  }

  private nodeRun(frame: Frame, node: FlowNode, inputs: string[], attempt: Attempt): NodeRun {
    const { bundle, model, permission } = this.plan
    const parent = frame.prefix + node.id
    return {
      ...attempt,
      values: frame.values,
      inputs: inputs.map(id => frame.values[id]),
      given: frame.given,
      model: (frame.parent && frame.flow.model) || model,
      permission,
      item: (index, ...rest) => this.perform({ path: `${parent}[${index}]`, parent, type: 'item' }, ...rest),
      subflow: (key, given, round) => {
        const prefix = `${parent}[${round.round}]/`
        return this.runFlow({ flow: bundle.subflows![key]!, parent, prefix, given, signal: attempt.signal }, round)
      },
    }
  }

  /** A step that takes no work. */
  private record(identity: Identity, result: Pick<FlowStep, 'status' | 'source' | 'value'>): FlowStep {
    const earlier = this.journal.read(identity.path)
    if (earlier?.status === result.status) return earlier
    this.countStep()
    const step = { ...identity, ...result, startedAt: Date.now() }
    this.journal.write(step)
    return step
  }

  private countStep(): void {
    if (++this.steps > FLOW_LIMITS.steps) this.halt(new Error(`The run passed ${FLOW_LIMITS.steps} steps.`))
  }

  /** Brings one step to its end, unless the journal already has that end. A failure is in the step, not thrown. */
  private async perform(
    { path, parent, type }: Identity,
    policy: Policy,
    signal: AbortSignal,
    body: (attempt: Attempt, attemptWith: (signal: AbortSignal) => Attempt) => unknown,
  ): Promise<FlowStep> {
    this.countStep()
    const earlier = this.journal.read(path)
    // A failure from before a crash stands. Only the retry of a Subflow, in this process, tries its nodes again.
    const isFromBefore = !this.begun.has(path)
    this.begun.add(path)
    if (earlier && (isSettled(earlier) || (isFromBefore && earlier.status === 'failed'))) return earlier
    const { usage, startedAt = Date.now() } = earlier ?? {}
    const step: FlowStep = { path, parent, type, status: 'running', startedAt, usage }
    const attemptWith = (own: AbortSignal) => this.attempt(step, policy, own)
    const attempt = attemptWith(signal)
    try {
      if (isFromBefore && earlier?.jobId) {
        attempt.update({ ...earlier, finishedAt: undefined })
        const { approve } = await attempt.hold('interrupted')
        if (!approve) throw new Error('It was interrupted, and not run again.')
      }
      for (let attempts = 1; step.status !== 'done'; attempts++) {
        try {
          signal.throwIfAborted()
          attempt.update({ status: 'running', attempts, jobId: undefined })
          const value = (await body(attempt, attemptWith)) ?? null
          if (JSON.stringify(value).length > FLOW_LIMITS.valueChars) {
            throw new Error(`Its value is longer than ${FLOW_LIMITS.valueChars} characters.`)
          }
          attempt.update({ status: 'done', value })
        } catch (error) {
          if (signal.aborted || attempts > (policy.retries ?? 0)) throw error
        }
      }
    } catch (cause) {
      const error = messageOf(cause)
      if (signal.aborted) attempt.update({ status: 'cancelled' })
      else attempt.update({ status: 'failed', error, handled: !!policy.fallback, value: policy.fallback?.(error) })
    }
    attempt.update({ finishedAt: Date.now() })
    return step
  }

  private attempt(step: FlowStep, { timeoutSeconds }: Policy, signal: AbortSignal): Attempt {
    const { journal, executor, plan } = this
    const update = (change: Partial<FlowStep>) => journal.write(Object.assign(step, change))
    const commit = async (change: Partial<FlowStep>) => {
      update(change)
      await journal.commit().catch(this.halt)
      signal.throwIfAborted()
    }
    const work: Work = {
      path: step.path,
      signal,
      timeoutSeconds,
      begin: commit,
      spend: usage => {
        if (!usage) return
        this.spentTokens += totalTokens(usage)
        update({ usage: addUsage(step.usage ?? NO_USAGE, usage) })
      },
      checkBudget: () => {
        if (this.spentTokens < (plan.tokenCap ?? Infinity)) return
        this.halt(new Error(`The run reached its cap of ${plan.tokenCap} tokens, with ${this.spentTokens} spent.`))
      },
    }
    return {
      signal,
      update,
      async act(input, perform) {
        await commit({ input })
        return perform(executor, work)
      },
      async hold(status) {
        await commit({ status })
        return executor.decision(step.path, signal)
      },
    }
  }
}

/** Gives the outputs. It rejects with the cause of a failure, or with the signal's reason, once all work has stopped. */
export async function execute(
  plan: RunPlan,
  journal: Journal,
  executor: Executor,
  outer: AbortSignal,
): Promise<Values> {
  const { signal, abort, release } = branchOff(outer)
  const top = { flow: neededFor(plan.only, plan.bundle), parent: '', prefix: '', given: plan.input, signal }
  try {
    return await new Engine(plan, journal, executor, abort).runFlow(top, { last: null, round: 1 })
  } finally {
    release()
    await journal.commit()
  }
}
