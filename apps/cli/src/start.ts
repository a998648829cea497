/** `dsh-works start`: DSH with every plugin, until Ctrl-C. */
import { existsSync, readFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { parseEnv } from 'node:util'
import type { Command } from '@commander-js/extra-typings'
import { WorksError } from '@dsh-works/core'
import { announceHost, claimHome, findRunningHost } from '@dsh-works/launcher'
import { bootWithPlugins, readRoutes } from './boot.ts'
import { onInterrupt, wholeNumber } from './input.ts'
import { note } from './output.ts'

const USUAL_PORT = 4180

/** DSH reads DeepSeek's key from the environment or a `.env` file, and any key that was entered from its own file. */
function hasKey(home: string): boolean {
  const read = (path: string) => (existsSync(path) ? readFileSync(path, 'utf8') : '')
  const environments = [process.env, parseEnv(read('.env')), parseEnv(read(join(home, '.env')))]
  return (
    environments.some(env => env.DEEPSEEK_API_KEY) ||
    /^\s*(?!WORKS_)[A-Z]\w*:/m.test(read(join(home, '.credentials.yaml')))
  )
}

/** The usual port keeps the address, and what the browser stored for it, the same from day to day. */
function usualPortIfFree(): Promise<number> {
  return new Promise(resolve => {
    const probe = createServer().once('error', () => resolve(0))
    probe.listen(USUAL_PORT, '127.0.0.1', () => probe.close(() => resolve(USUAL_PORT)))
  })
}

export function addStartCommand(program: Command): void {
  program
    .command('start')
    .description('open DSH with every plugin')
    .option('--port <number>', `${USUAL_PORT} by default, or any free port if that is taken`, wholeNumber(0, 65_535))
    .option('--no-open', 'do not open the browser')
    .option('--routes <file>', 'add provider routes from a JSON or YAML file')
    .option('--hot-reload', "reload open pages when a plugin's browser code changes")
    .action(async ({ port, open, routes: routesFile, hotReload }) => {
      const home = claimHome()
      const running = await findRunningHost(home)
      if (running)
        throw new WorksError('conflict', `DSH is already running at ${running.url}. Open that, or stop it first.`)
      const routes = readRoutes(routesFile)
      const demo = !routesFile && !hasKey(home)
      if (demo) note('No key is set, so a scripted offline provider is added. Add a real one in Settings → Models.')

      const host = await bootWithPlugins({
        home,
        routes,
        demo,
        hotReload,
        port: port ?? (await usualPortIfFree()),
        openBrowser: open,
        onOutput: text => process.stdout.write(text),
      })
      announceHost(home, host)
      note(`DSH Works is ready. Its data is in ${home}. Press Ctrl-C to stop.`)
      let isAsked = false
      onInterrupt(() => {
        if (!isAsked) void host.stop()
        isAsked = true
      })
      const code = await host.exited
      if (!isAsked && code !== 0 && code !== 130) throw new WorksError('unavailable', 'DSH stopped unexpectedly.')
    })
}
