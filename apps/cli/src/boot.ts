/** Boots the launcher's DSH with every plugin that this command carries. */
import { readdirSync } from 'node:fs'
import { basename, join } from 'node:path'
import { type ModelRef, WorksError } from '@dsh-works/core'
import { type BootOptions, bootHost, type Host, installPlugins, Route, type Routes } from '@dsh-works/launcher'
import * as z from 'zod'
import { readSettings } from './input.ts'
import { note } from './output.ts'

export const DEMO_ROUTE = 'scripted'

const tarballFolder = join(import.meta.dirname, '../dist')

/** A route serves the models that its file lists, and any of `models` that name it. */
export function readRoutes(path: string | undefined, models: ModelRef[] = []): Routes {
  const routes = path ? readSettings(path, z.record(z.string().regex(/^[\w.-]+$/), Route)) : {}
  const completed = Object.entries(routes).map(([id, route]): [string, Route] => {
    const named = models.filter(({ provider }) => provider === id).map(({ model }) => model)
    return [id, { ...route, models: [...new Set([...route.models, ...named])] }]
  })
  const usable = completed.filter(([, route]) => route.models.length > 0)
  if (path && usable.length === 0)
    throw new WorksError('invalid', `No route in ${path} has a model. List some under "models".`)
  return Object.fromEntries(usable)
}

interface PluginChoice {
  demo: boolean
  /** The plugins to load; all by default. */
  plugins?: string[]
}

export async function bootWithPlugins({
  demo: wantsDemo,
  plugins,
  ...boot
}: BootOptions & PluginChoice): Promise<Host> {
  const tarballs = readdirSync(tarballFolder).filter(name => name.endsWith('.tgz'))
  const unneeded = tarballs.map(name => basename(name, '.tgz')).filter(name => plugins && !plugins.includes(name))
  const options = { ...boot, disabledRows: unneeded.map(name => `works-${name}`) }
  await installPlugins(
    options,
    tarballs.map(name => join(tarballFolder, name)),
    () => note(`Installing the plugins into ${options.home}…`),
  )
  if (!wantsDemo) return bootHost(options)

  const demo = await (await import('./demo/index.ts')).startDemo()
  try {
    const host = await bootHost({
      ...options,
      env: { ...process.env, [demo.route.apiKeyEnv]: 'none' },
      routes: { ...options.routes, [DEMO_ROUTE]: demo.route },
      // A command must never fall back on scripted answers unasked.
      defaultModel: options.passive ? undefined : { provider: DEMO_ROUTE, model: demo.route.models[0]! },
    })
    void host.exited.then(demo.close)
    return host
  } catch (error) {
    await demo.close()
    throw error
  }
}
