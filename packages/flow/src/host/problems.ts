/** A flow's problems on this host: those of its graph, and models, schemas and commands that cannot be used here. */
import { type FlowBundle, flowCommandKey, type FlowNode, messageOf, modelName, parseModelName } from '@dsh-works/core'
import { assertCallable, type Context } from '@dsh-works/kit/host'
import type { Problem } from '../api.ts'
import { findProblems } from '../domain/check.ts'
import { describeCommand } from '../domain/nodes/command.ts'

export interface Circumstances {
  /** Serves the nodes that name no model. */
  model: string | undefined
  /** The authorised commands of the top flow, or of the subflow with this key. */
  authorised(key: string | undefined): string[] | 'all'
  only?: string
}

export function defaultModel(ctx: Context): string | undefined {
  const chosen = ctx.get('agentDefaultModel')?.currentSelection()
  return chosen && modelName(chosen)
}

export async function problemsOf(ctx: Context, bundle: FlowBundle, given: Circumstances): Promise<Problem[]> {
  const faults = new Map<FlowNode, string[]>()
  const asked = new Map<string, Promise<string[]>>()
  const faultsOf = (key: string, attempt: () => Promise<unknown>) => {
    if (!asked.has(key))
      asked.set(
        key,
        attempt().then(
          () => [],
          (error: unknown) => [messageOf(error)],
        ),
      )
    return asked.get(key)!
  }

  for (const flow of [bundle, ...Object.values(bundle.subflows ?? {})]) {
    for (const node of flow.nodes) {
      if (!('prompt' in node)) continue
      const { reasoningEffort, preset, schema, model = (flow !== bundle && flow.model) || given.model } = node
      const ofModel = await faultsOf(`${model} ${reasoningEffort} ${preset}`, async () => {
        if (!model) throw new Error('It names no model, and DSH has no default one.')
        await assertCallable(ctx, { ...parseModelName(model), reasoningEffort, preset })
      })
      const ofSchema = await faultsOf(JSON.stringify(schema ?? null), async () => {
        if (schema) (await import('@dsh-works/kit/json/schema')).validatorFor(schema)
      })
      faults.set(node, [...ofModel, ...ofSchema])
    }
  }

  function commandFaults(node: FlowNode, key: string | undefined): string[] {
    if (node.type !== 'command' || !node.command.trim()) return []
    const authorised = given.authorised(key)
    if (authorised === 'all' || authorised.includes(flowCommandKey(node))) return []
    return [
      `This command is off until a person authorises it, in the Studio or with --allow-commands: ${describeCommand(node)}`,
    ]
  }
  return findProblems(bundle, (node, key) => faults.get(node) ?? commandFaults(node, key), given.only)
}
