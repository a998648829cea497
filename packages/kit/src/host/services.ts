/** DSH's services, looked up when they are needed: a plugin that waits for a missing one would stop the whole host. */
import { fileURLToPath } from 'node:url'
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/cordis-plugin-loader'
import type {} from '@deepseek-ai/dsh-agent'
import type {} from '@deepseek-ai/dsh-agent-default-model'
import type {} from '@deepseek-ai/dsh-agent-presets'
import type {} from '@deepseek-ai/dsh-credentials'
import type {} from '@deepseek-ai/dsh-llm'
import type {} from '@deepseek-ai/dsh-permission-presets'
import type {} from '@deepseek-ai/dsh-session-title'
import type {} from '@deepseek-ai/dsh-settings'
import type {} from '@deepseek-ai/dsh-shell'
import type {} from '@deepseek-ai/dsh-tools'
import type {} from '@deepseek-ai/dsh-user-approval'
import type {} from '@deepseek-ai/dsh-workspace'
import { type PluginServices, WorksError } from '@dsh-works/core'

export function service<Name extends keyof Context & string>(ctx: Context, name: Name): Context[Name] {
  const found = ctx.get(name)
  if (found === undefined) throw new WorksError('unavailable', `This DSH profile has no "${name}" service.`)
  return found as Context[Name]
}

/** Newer hosts name the profile's folder; on older ones it is the base of the Loader's tree. */
export function profileFolder(ctx: Context): string {
  const profile = ctx.get('profileContext') as { dir: string } | undefined
  return profile?.dir ?? fileURLToPath(ctx.baseUrl!)
}

export function homePath(ctx: Context, ...segments: string[]): string {
  return (ctx.get('dshHomePath') as (...segments: string[]) => string)(...segments)
}

export const pluginServiceName = (plugin: string): string => `works:${plugin}`

/** What another of our plugins offers; undefined when it is not installed. Asking starts it, if need be. */
export async function pluginService<Name extends keyof PluginServices>(
  ctx: Context,
  plugin: Name,
): Promise<PluginServices[Name] | undefined> {
  return (ctx.get(pluginServiceName(plugin)) as { open(): Promise<PluginServices[Name]> } | undefined)?.open()
}
