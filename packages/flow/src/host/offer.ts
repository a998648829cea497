/** What Flow offers to other plugins: a stored flow as something that answers a text. */
import { crc32 } from 'node:zlib'
import {
  type FlowBundle,
  type FlowService,
  isFlowRunOver,
  modelName,
  parseModelName,
  totalTokens,
  WorksError,
} from '@dsh-works/core'
import type { Store } from '@dsh-works/kit/host'
import { fitInput } from '../domain/nodes/input.ts'
import type { FlowStore } from './flow-store.ts'
import { bundleOf } from './library.ts'
import { listProblems, type Planner } from './planner.ts'
import type { RunStore } from './run-store.ts'
import { resultOf, type Runner } from './runner.ts'

const KEPT_SNAPSHOTS = 50

interface Parts {
  store: Store
  flows: FlowStore
  runs: RunStore
  planner: Planner
  runner: Runner
}

const flowsIn = (bundle: FlowBundle) => [bundle, ...Object.values(bundle.subflows ?? {})]

function inputFor(bundle: FlowBundle, text: string): unknown {
  const fields = bundle.nodes.find(node => node.type === 'input')?.fields
  const input = { [fields?.find(({ type }) => type === 'text')?.name ?? 'text']: text }
  fitInput(fields, input)
  return input
}

function textOf(outputs: Record<string, unknown>): string {
  const values = Object.values(outputs)
  const value = values.length > 1 ? outputs : (values[0] ?? '')
  return typeof value === 'string' ? value : JSON.stringify(value)
}

export function flowService({ store, flows, runs, planner, runner }: Parts): FlowService {
  /** Flows as they were when found fit to run, subflows included. The revision is a checksum of that whole. */
  const snapshots = new Map<string, FlowBundle>()

  const describe: FlowService['describe'] = async (flowId, { unattended, model }) => {
    const { id, definition, authorised } = flows.get(flowId)
    const { name } = definition
    const problems = await planner.problems(definition, authorised, { model: model && modelName(model) })
    if (problems.length > 0) throw new WorksError('invalid', `"${name}" cannot run:\n${listProblems(problems)}`)
    const bundle = bundleOf(flows, definition)
    const nodes = flowsIn(bundle).flatMap(flow => flow.nodes)
    if (unattended && nodes.some(({ type }) => type === 'approval')) {
      throw new WorksError('invalid', `"${name}" has an Approval node, and nobody would be there to answer it.`)
    }
    inputFor(bundle, '')

    const revision = crc32(JSON.stringify(bundle, (key, value: unknown) => (key === 'position' ? undefined : value)))
    if (snapshots.size >= KEPT_SNAPSHOTS) snapshots.clear()
    snapshots.set(`${id} ${revision}`, bundle)
    const naming = [...flowsIn(bundle).slice(model ? 1 : 0), ...nodes]
    const named = new Set(naming.flatMap(part => ('model' in part && part.model) || []))
    return { id, name, revision, models: [...named].map(parseModelName) }
  }

  return {
    list: async () => flows.list(),
    describe,
    async run(task) {
      const { flowId, text, cwd, model, unattended, signal, onProgress } = task
      let bundle = snapshots.get(`${flowId} ${task.revision}`)
      if (!bundle) {
        const { id, revision } = await describe(flowId, task)
        if (revision !== (task.revision ?? revision))
          return { text: '', failure: 'The flow has been changed since this work began.' }
        bundle = snapshots.get(`${id} ${revision}`)!
      }
      // `describe` has seen to it that every command is authorised.
      const request = { definition: bundle, input: inputFor(bundle, text), cwd, unattended, allowCommands: true }
      const planned = await planner.plan({ ...request, model: model && modelName(model) })
      signal.throwIfAborted()
      const { id } = runner.start({ ...planned, run: { ...planned.run, flowId, lent: true } })
      try {
        for (let cursor: number | undefined; ;) {
          ;({ cursor } = await store.watch(cursor, signal))
          signal.throwIfAborted()
          const record = runs.get(id)
          const result = resultOf(record)
          if (isFlowRunOver(result)) {
            const { status, outputs, usage } = result
            const failure = status === 'completed' ? undefined : (result.failure ?? `The flow was ${status}.`)
            return { text: textOf(outputs), usage: totalTokens(usage) > 0 ? usage : undefined, failure }
          }
          const activity = record.steps
            .open()
            .slice(0, 3)
            .map(({ path }) => path)
            .join(', ')
          onProgress?.({ activity, needsPerson: result.status === 'waiting' })
        }
      } finally {
        await runner.cancel(id)
        if (unattended) runs.delete(id)
      }
    },
  }
}
