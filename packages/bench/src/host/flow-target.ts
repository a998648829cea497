/** A flow in the place of a model, when the Flow plugin is installed. */
import { type FlowService, modelName, type RunTarget, WorksError } from '@dsh-works/core'
import { type Context, type ModelAnswer, pluginService } from '@dsh-works/kit/host'
import type { RenderedCase } from '../api.ts'

async function flows(ctx: Context): Promise<FlowService> {
  const service = await pluginService(ctx, 'flow')
  if (!service) throw new WorksError('invalid', 'A flow can be a target only when the Flow plugin is installed.')
  return service
}

/** Fixes the flow's revision for the whole run, and notes its models, which the judge must differ from. */
export async function pinFlow(ctx: Context, target: RunTarget): Promise<RunTarget> {
  if (!target.flow) return target
  const { id, name, revision, models } = await (
    await flows(ctx)
  ).describe(target.flow.id, { unattended: true, model: target })
  const unused = (['reasoningEffort', 'temperature', 'systemPrompt', 'preset'] as const).find(
    setting => setting in target,
  )
  if (unused) throw new WorksError('invalid', `The flow "${name}" sets its own ${unused}; remove that from the target.`)
  if (target.price && models.some(model => modelName(model) !== modelName(target))) {
    throw new WorksError('invalid', `The flow "${name}" uses other models too, so one price cannot give its cost.`)
  }
  return { ...target, label: target.label ?? `${name} · ${modelName(target)}`, flow: { id, revision, models } }
}

interface Question {
  testCase: RenderedCase
  target: RunTarget
  timeoutMs: number
}

export async function askFlow(
  ctx: Context,
  question: Question,
  cwd: string,
  signal: AbortSignal,
): Promise<ModelAnswer> {
  const { testCase, target, timeoutMs } = question
  const turns = (testCase.history ?? []).map(({ role, content }) => `${role}: ${content}`)
  const timeLimit = AbortSignal.timeout(timeoutMs)
  const startedAt = performance.now()
  const ended = (answer: Omit<ModelAnswer, 'latencyMs'>) => ({ ...answer, latencyMs: performance.now() - startedAt })
  try {
    const { text, usage, failure } = await (
      await flows(ctx)
    ).run({
      flowId: target.flow!.id,
      revision: target.flow!.revision,
      text: [testCase.system, ...turns, testCase.prompt].filter(Boolean).join('\n\n'),
      cwd,
      model: { provider: target.provider, model: target.model },
      unattended: true,
      signal: AbortSignal.any([signal, timeLimit]),
    })
    return ended({
      text,
      usage,
      failure: failure === undefined ? undefined : { code: 'FLOW_FAILED', message: failure },
    })
  } catch (error) {
    if (!timeLimit.aborted) throw error
    return ended({
      text: '',
      failure: { code: 'TIME_LIMIT', message: `The flow took more than ${timeoutMs / 1000} s.` },
    })
  }
}
