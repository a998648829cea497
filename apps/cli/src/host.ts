/** Which DSH a command talks to: the user's own, the launcher's running one, or one booted for the command. */
import { Command } from '@commander-js/extra-typings'
import { messageOf, type ModelRef, WorksError } from '@dsh-works/core'
import type { Transport } from '@dsh-works/kit'
import { claimHome, connect, findRunningHost } from '@dsh-works/launcher'
import { bootWithPlugins, DEMO_ROUTE, readRoutes } from './boot.ts'
import { note } from './output.ts'

export const hostCommand = (name: string, description: string) =>
  new Command(name)
    .description(description)
    .exitOverride()
    .option('--url <address>', 'use your own running DSH, at the address that it printed')
    .option('--routes <file>', 'add provider routes from a JSON or YAML file')
    .option('--json', 'print one redacted JSON document')

export interface HostChoice {
  url?: string
  routes?: string
  /** The models that the command names. */
  models?: ModelRef[]
  /** All that the work needs, so that a temporary host boots without the others. */
  plugins?: string[]
  /** For work that must end with the command. */
  temporary?: boolean
}

export async function withHost(choice: HostChoice, work: (transport: Transport) => Promise<void>): Promise<void> {
  const { url, models = [] } = choice
  if (url) {
    if (choice.routes)
      throw new WorksError('invalid', '--routes cannot change the DSH at --url. Add them in its Settings → Models.')
    const transport = await connect(url).catch((error: unknown) => {
      throw new WorksError('invalid', messageOf(error))
    })
    note(`Using the DSH at ${new URL(url).origin}`)
    return work(transport)
  }

  const home = claimHome()
  const routes = readRoutes(choice.routes, models)
  const running = choice.routes || choice.temporary ? undefined : await findRunningHost(home)
  if (running?.sameEnvironment) {
    note(`Using the running DSH at ${new URL(running.url).origin}`)
    return work(running.transport)
  }

  note(`Using a temporary DSH in ${home}${running ? ' (the running one has other keys or endpoints)' : ''}`)
  const demo = !(DEMO_ROUTE in routes) && models.some(({ provider }) => provider === DEMO_ROUTE)
  const host = await bootWithPlugins({ home, routes, demo, plugins: choice.plugins, passive: true })
  try {
    await work(await connect(host.url))
  } finally {
    await host.stop()
  }
}
