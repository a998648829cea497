/** Every provider that DSH knows of, usable or not, and where its list of models comes from. */
import type { Context } from '@deepseek-ai/cordis'
import { messageOf } from '@dsh-works/core'
import { service } from '../services.ts'
import { hasKey, routeSettings } from './routes.ts'

export interface KnownProvider {
  id: string
  name: string
  /** `inactive` has settings but no adapter serving it; `not-set-up` has neither. */
  state: 'ready' | 'no-key' | 'inactive' | 'not-set-up'
  models: { id: string; name: string }[]
  /** Whether the user listed the models, rather than the adapter. */
  hasOwnModels: boolean
  /** Why the adapter could not list its models. */
  problem?: string
}

/** The last two are one event under its older and its newer name. */
const CHANGE_EVENTS = [
  'llm/adapters-updated',
  'settings/document-updated',
  'credentials/updated',
  'credentials/reference-updated',
]

export async function listKnownProviders(ctx: Context): Promise<KnownProvider[]> {
  const llm = service(ctx, 'llm')
  const settings = routeSettings(ctx)
  const served = new Map(llm.listProviders().map(({ id, name }) => [id, name]))
  const offered = llm.listConfigurableProviders().filter(({ provider }) => !served.has(provider))
  const all = [...served, ...offered.map(({ provider, displayName }) => [provider, displayName] as const)]
  return Promise.all(
    all.map(async ([id, name]): Promise<KnownProvider> => {
      const route = settings.get(id)
      const provider = { id, name, models: [], hasOwnModels: route?.hasOwnModels ?? false }
      if (!served.has(id)) return { ...provider, state: route ? 'inactive' : 'not-set-up' }
      const state = (await hasKey(ctx, route)) ? 'ready' : 'no-key'
      try {
        const models = route?.hasOwnModels ? route.values.models! : await llm.listModels(id)
        return { ...provider, state, models: models.map(model => ({ id: model.id, name: model.name ?? model.id })) }
      } catch (error) {
        return { ...provider, state, problem: messageOf(error) }
      }
    }),
  )
}

/** Calls `listener` whenever the providers, their models or their keys may have changed. Gives the way to stop. */
export function onProvidersChange(ctx: Context, listener: () => void): () => void {
  const stops = CHANGE_EVENTS.map(name => ctx.on(name as 'llm/adapters-updated', listener))
  return () => stops.forEach(stop => stop())
}
