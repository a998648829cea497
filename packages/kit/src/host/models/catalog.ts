/** What a person can choose from, and whether a choice will work. */
import type { Context } from '@deepseek-ai/cordis'
import { messageOf, modelName, type ModelRef, type ModelTarget, WorksError } from '@dsh-works/core'
import type { Catalog, ModelDetails } from '../../api/schemas.ts'
import { service } from '../services.ts'
import { hasKey, routeSettings } from './routes.ts'

export async function listPresets(ctx: Context): Promise<Catalog['presets']> {
  const presets: { id: string; name?: string }[] = (await ctx.get('agentPresets')?.list()) ?? []
  return presets.map(({ id, name }) => ({ id, name: name ?? id }))
}

export function defaultModelOf(ctx: Context): ModelRef | undefined {
  const chosen = ctx.get('agentDefaultModel')?.currentSelection()
  return chosen && { provider: chosen.provider, model: chosen.model }
}

/** Without the presets, which DSH reads from the disk and parses each time that it is asked. */
export async function listModels(ctx: Context): Promise<Omit<Catalog, 'presets'>> {
  const llm = service(ctx, 'llm')
  const settings = routeSettings(ctx)
  const routes = await Promise.all(
    llm.listProviders().map(async ({ id, name }) => ({
      id,
      name,
      hasKey: await hasKey(ctx, settings.get(id)),
      // One route that cannot list its models must not hide the others.
      models: await llm.listModels(id).catch(() => []),
    })),
  )
  return { routes, defaultModel: defaultModelOf(ctx) }
}

export async function listCatalog(ctx: Context): Promise<Catalog> {
  return { ...(await listModels(ctx)), presets: await listPresets(ctx) }
}

export async function describeModel(ctx: Context, ref: ModelRef): Promise<ModelDetails> {
  const llm = service(ctx, 'llm')
  const routes = llm.listProviders().map(({ id }) => id)
  if (!routes.includes(ref.provider)) {
    throw new WorksError('invalid', `DSH has no provider "${ref.provider}". It has: ${routes.join(', ')}.`)
  }
  const info = await llm.resolveModelInfo(ref.provider, ref.model).catch((error: unknown) => {
    throw new WorksError('invalid', `${modelName(ref)} cannot be used: ${messageOf(error)}`)
  })
  return { efforts: [...(info.reasoning?.efforts ?? [])], seesImages: info.inputModalities?.includes('image') }
}

/** Refuses, before any request is paid for, a target that cannot work. */
export async function assertCallable(ctx: Context, target: ModelTarget): Promise<void> {
  const offered = (what: string, wanted: string | undefined, options: { id: string }[]) => {
    if (wanted === undefined || options.some(({ id }) => id === wanted)) return
    const choices = options.map(({ id }) => id).join(', ') || 'none'
    throw new WorksError('invalid', `${modelName(target)} has no ${what} "${wanted}". It has: ${choices}.`)
  }
  offered('reasoning effort', target.reasoningEffort, (await describeModel(ctx, target)).efforts)
  if (target.preset) offered('agent preset', target.preset, await listPresets(ctx))
  const route = routeSettings(ctx).get(target.provider)
  if (!(await hasKey(ctx, route))) {
    const remedy = `Add one in Settings → Models, or set ${route?.values.apiKeyEnv}.`
    throw new WorksError('invalid', `The provider "${target.provider}" has no key. ${remedy}`)
  }
}
