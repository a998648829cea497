/** A plugin's host half. Whatever stops it from starting becomes the answer to its methods, and DSH goes on. */
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import { type PluginServices, WorksError } from '@dsh-works/core'
import type { Api } from '../api/method.ts'
import { Owner } from './owner.ts'
import { type Handlers, serve } from './remote.ts'
import { pluginServiceName, profileFolder } from './services.ts'
import { Store } from './store.ts'

const passive = process.env.DSH_WORKS_PASSIVE === '1'

export interface PluginHost {
  ctx: Context
  store: Store
  owner: Owner
  /** True in a host that a command booted for itself: it must start no recovery, queue or listener unasked. */
  passive: boolean
}

export interface RunningPlugin<A extends Api> {
  handlers: Handlers<A>
  /** What it offers to other plugins, who reach it through `pluginService`. */
  service?: PluginServices[keyof PluginServices]
  /** Ends work in flight. The store stays open until it resolves. */
  stop(): Promise<void>
}

export interface PluginDefinition<A extends Api> {
  /** Also names the store: `works/<name>.sqlite` in the profile's folder. */
  name: string
  api: A
  /** Also starts with a passive host, which otherwise starts a plugin at its first request. For one that has hooks. */
  eager?: true
  /** A dynamic import, made once DSH has booted, so that the plugin's libraries do not slow the boot. */
  load(): Promise<{ migrations: readonly string[]; start(host: PluginHost): RunningPlugin<A> }>
}

async function startPlugin<A extends Api>(
  ctx: Context,
  { name, load }: PluginDefinition<A>,
): Promise<RunningPlugin<A>> {
  const { migrations, start } = await load()
  const folder = join(profileFolder(ctx), 'works')
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  const store = new Store(join(folder, `${name}.sqlite`), migrations)
  let owner: Owner | undefined
  const close = () => {
    store.close()
    owner?.release()
  }
  try {
    owner = new Owner(join(folder, 'owners'))
    const plugin = start({ ctx, store, owner, passive })
    return { ...plugin, stop: () => plugin.stop().finally(close) }
  } catch (error) {
    close()
    throw error
  }
}

export function definePlugin<A extends Api>(definition: PluginDefinition<A>) {
  return {
    name: `works-${definition.name}`,
    apply(ctx: Context): void {
      let running: Promise<RunningPlugin<A>> | undefined
      let disposed = false

      /** A failed start is tried again by the next request, so a mended store needs no restart. */
      async function ready(): Promise<RunningPlugin<A>> {
        if (!running) await ctx.get('loader')?.await()
        if (disposed) throw new WorksError('unavailable', 'The plugin is shutting down.')
        running ??= startPlugin(ctx, definition).catch((error: unknown) => {
          running = undefined
          throw error
        })
        return running
      }

      ctx.provide(pluginServiceName(definition.name), { open: async () => (await ready()).service })
      serve(ctx, definition.api, async () => (await ready()).handlers)
      ctx.effect(() => {
        const eager = passive && !definition.eager ? undefined : setImmediate(() => void ready().catch(() => {}))
        return async () => {
          disposed = true
          clearImmediate(eager)
          await (await running?.catch(() => undefined))?.stop()
        }
      })
    },
  }
}
