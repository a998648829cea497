/** The built `dsh-works` command, in a folder and a home of its own, with a scripted model behind every route. */
import { spawn } from 'node:child_process'
import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { type Script, startScriptedModel } from '@dsh-works/scripted-model'
import { repository, scratchFolder, scriptedRoutes } from './host.ts'

export async function startCli(script: Script = () => 'Hello.') {
  const folder = scratchFolder()
  const model = await startScriptedModel(script)
  const { env, routes } = scriptedRoutes(model.url)
  const running = new Set<{ child; ended }>()

  /** `changes` are laid over the environment; undefined removes a variable. */
  function spawnCli(args: string[], changes = {}) {
    const options = { cwd: folder, env: { ...env, DSH_HOME: join(folder, 'home'), ...changes } }
    const child = spawn(process.execPath, [join(repository, 'apps/cli/lib/main.js'), ...args], options)
    const output = { stdout: '', stderr: '' }
    for (const name of ['stdout', 'stderr']) child[name].setEncoding('utf8').on('data', text => (output[name] += text))
    const ended = new Promise(resolve => child.on('close', code => resolve({ code, ...output })))
    running.add({ child, ended })
    return { child, output, ended }
  }

  /** Gives the name, which is relative to the command's folder. */
  function write(name: string, content: string | Uint8Array) {
    writeFileSync(join(folder, name), content)
    return name
  }

  return {
    folder,
    model,
    write,
    /** For `--routes`: `gateway` and `messages`. */
    routesFile: write('routes.json', JSON.stringify(routes)),
    spawn: spawnCli,
    run: (args: string[], changes = {}) => spawnCli(args, changes).ended,
    async close() {
      for (const { child } of running) child.kill()
      await Promise.all([...running].map(({ ended }) => ended))
      await model.close()
      rmSync(folder, { recursive: true, force: true, maxRetries: 3 })
    },
  }
}
