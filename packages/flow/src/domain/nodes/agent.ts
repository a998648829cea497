/** Agent and Map Agent: a prompt, once or for each item of a list. */
import { FLOW_LIMITS, type FlowNodeOf } from '@dsh-works/core'
import { renderTemplate } from '@dsh-works/kit/template'
import { evaluate, kindOfValue } from '../expression.ts'
import { isSettled } from '../ports.ts'
import { branchOff } from '../signals.ts'
import type { Attempt, NodeKind, Values } from './kind.ts'

const DEFAULT_CONCURRENCY = 4

function ask(node: FlowNodeOf<'agent' | 'map-agent'>, values: Values, fallback: string | undefined, attempt: Attempt) {
  const { reasoningEffort, temperature, preset, readOnly, schema } = node
  const model = (node.model ?? fallback)!
  const prompt = renderTemplate(node.prompt, values)
  const system = node.system && renderTemplate(node.system, values)
  const call = { prompt, system, model, reasoningEffort, temperature, preset, readOnly, schema }
  attempt.update({ model })
  return attempt.act(system ? { system, prompt } : prompt, (executor, work) => executor.ask(call, work))
}

export const agent: NodeKind<FlowNodeOf<'agent'>> = {
  templates: ['prompt', 'system'],
  required: { prompt: 'a prompt' },
  timesItself: true,
  run: (node, run) => ask(node, run.values, run.model, run),
}

export const mapAgent: NodeKind<FlowNodeOf<'map-agent'>> = {
  templates: ['prompt', 'system'],
  expressions: ['items'],
  required: { items: 'a list of items', prompt: 'a prompt' },
  timesItself: true,
  retriesItself: true,
  async run(node, run) {
    const items = evaluate(node.items, run.values)
    if (!Array.isArray(items)) throw new Error(`"${node.items}" must give a list, and gave ${kindOfValue(items)}.`)
    if (items.length > FLOW_LIMITS.items) throw new Error(`${items.length} items are more than ${FLOW_LIMITS.items}.`)
    const { onItemError = 'fail', retries, timeoutSeconds } = node
    const policy = { retries, timeoutSeconds, fallback: onItemError === 'fail' ? undefined : () => null }
    const mayWrite = node.preset && !node.readOnly && run.permission !== 'read-only'
    const progress = { done: 0, failed: 0, total: items.length }
    run.update({ progress })

    // One scope serves every item: a prompt is rendered before anything else can run.
    const scope = { ...run.values }
    const results: unknown[] = []
    const dropped = new Set<number>()
    const { signal, abort, release } = branchOff(run.signal)
    let next = 0
    async function worker(list: unknown[]): Promise<void> {
      while (next < list.length && !signal.aborted) {
        const index = next++
        const step = await run.item(index, policy, signal, attempt =>
          ask(node, Object.assign(scope, { item: list[index], index }), run.model, attempt),
        )
        if (step.status !== 'cancelled') progress[step.status === 'done' ? 'done' : 'failed']++
        run.update({ progress })
        if (!isSettled(step)) return abort(new Error(`Item ${index}: ${step.error}`))
        if (step.handled && onItemError === 'drop') dropped.add(index)
        results[index] = step.value
      }
    }
    const workers = node.concurrency ?? (mayWrite ? 1 : DEFAULT_CONCURRENCY)
    await Promise.all(Array.from({ length: workers }, () => worker(items).catch(abort)))
    release()
    signal.throwIfAborted()
    return results.filter((_, index) => !dropped.has(index))
  },
}
