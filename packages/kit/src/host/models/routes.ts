/** DSH's provider routes: which there are, which credential each uses, and adding one. */
import { randomUUID } from 'node:crypto'
import type { Context } from '@deepseek-ai/cordis'
import type { CredentialRef } from '@deepseek-ai/dsh-credentials'
import type { SettingsNamespace } from '@deepseek-ai/dsh-settings'
import { messageOf, WorksError } from '@dsh-works/core'
import type { NewRoute } from '../../api/schemas.ts'
import { service } from '../services.ts'

export const DEEPSEEK_ROUTE = 'deepseek-official'
const MULTI_PROVIDER_SETTINGS = 'llm-pi-ai'

export interface RouteSettings {
  namespace: string
  values: { apiKeyEnv?: CredentialRef; models?: { id: string; name?: string }[] }
  /** Whether `values.models` is the user's own list, and not the adapter's default. */
  hasOwnModels: boolean
}

const valuesAt = (section: unknown, path: readonly string[]) =>
  path.reduce((inner, key) => (inner as Record<string, unknown> | undefined)?.[key], section) as
    RouteSettings['values'] | undefined

/** The settings of every route that has any, by route id. */
export function routeSettings(ctx: Context): Map<string, RouteSettings> {
  const sections = new Map<string, { value: unknown; user?: unknown }>(
    ctx
      .get('settings')
      ?.describe()
      .map(section => [section.ns, section]),
  )
  const found = new Map<string, RouteSettings>()
  for (const { provider, settingsNs, settingsPath, declared } of service(ctx, 'llm').listConfigurableProviders()) {
    const section = sections.get(settingsNs)
    const values = valuesAt(section?.value, settingsPath)
    if (!values) continue
    // A declared route is one that its adapter knows nothing about, so it has no default models.
    const own = declared ? values : valuesAt(section?.user, settingsPath)
    found.set(provider, { namespace: settingsNs, values, hasOwnModels: Boolean(own?.models?.length) })
  }
  return found
}

/** Newer headless hosts have no credential store, and read the environment alone. */
export async function resolveKey(ctx: Context, ref: CredentialRef): Promise<string | undefined> {
  const credentials = ctx.get('credentials')
  return credentials ? (await credentials.resolve(ref))?.value : process.env[ref] || undefined
}

/** A route that names no credential finds its own, or needs none. */
export async function hasKey(ctx: Context, route: RouteSettings | undefined): Promise<boolean> {
  const ref = route?.values.apiKeyEnv
  return ref === undefined || (await resolveKey(ctx, ref)) !== undefined
}

/** A reference that no route names and no key is stored under, so that a key reaches its own route only. */
async function unusedReference(ctx: Context, id: string): Promise<CredentialRef> {
  const named = new Set([...routeSettings(ctx).values()].map(route => route.values.apiKeyEnv))
  const stem = id.toUpperCase().replaceAll('-', '_')
  for (let copy = 1; ; copy++) {
    const ref = `${stem}${copy > 1 ? `_${copy}` : ''}_API_KEY` as CredentialRef
    if (!named.has(ref) && (await resolveKey(ctx, ref)) === undefined) return ref
  }
}

async function customProfile(ctx: Context, { baseURL, key, models }: NewRoute & { kind: 'custom' }): Promise<object> {
  const api = 'openai-completions'
  if (models.length > 0) return { api, models: [...new Set(models)].map(id => ({ id })) }
  const listed = await service(ctx, 'llm')
    .discoverModels(MULTI_PROVIDER_SETTINGS, { api, baseURL, apiKey: key, signal: AbortSignal.timeout(15_000) })
    .catch((error: unknown) => {
      throw new WorksError('invalid', `The server did not list its models, so name them yourself. ${messageOf(error)}`)
    })
  if (listed.length === 0) throw new WorksError('invalid', 'The server lists no model, so name them yourself.')
  return { api, models: listed }
}

/** Stores the key, then the settings that name it. If DSH refuses those, the key is taken back. */
async function storeRoute(ctx: Context, ref: CredentialRef, key: string, namespace: string, patch: object) {
  const credentials = service(ctx, 'credentials')
  await credentials.set(ref, key)
  try {
    await service(ctx, 'settings').update(namespace as SettingsNamespace, patch)
  } catch (error) {
    await credentials.unset(ref)
    throw new WorksError('invalid', `DSH refused the provider: ${messageOf(error)}`)
  }
}

/** Gives the new route's id. It never replaces a key or a route that works. */
export async function addRoute(ctx: Context, route: NewRoute): Promise<string> {
  const id = route.kind === 'custom' ? route.id : route.kind === 'deepseek' ? DEEPSEEK_ROUTE : route.kind
  const existing = routeSettings(ctx).get(id)
  const isListed = service(ctx, 'llm')
    .listProviders()
    .some(provider => provider.id === id)
  if (isListed && (route.kind === 'custom' || (await hasKey(ctx, existing)))) {
    throw new WorksError('conflict', `The provider "${id}" is already set up. Change it in Settings → Models.`)
  }
  const ref = existing?.values.apiKeyEnv ?? (await unusedReference(ctx, id))
  const common = { apiKeyEnv: ref, ...(route.baseURL && { baseURL: route.baseURL }) }
  // DSH sends no request without a key, even to a server that wants none.
  const key = route.key ?? `unused-${randomUUID()}`
  if (id === DEEPSEEK_ROUTE && existing) {
    await storeRoute(ctx, ref, key, existing.namespace, common)
  } else {
    const profile = { ...common, ...(route.kind === 'custom' && (await customProfile(ctx, route))) }
    await storeRoute(ctx, ref, key, MULTI_PROVIDER_SETTINGS, { providers: { [id]: profile } })
  }
  return id
}
