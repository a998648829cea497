/** The `dsh` command: which one, and how it is run. */
import { execFile } from 'node:child_process'
import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { delimiter, dirname, join, resolve } from 'node:path'
import { promisify } from 'node:util'
import { WorksError } from '@dsh-works/core'
import { launcherFile } from './home.ts'

export const PROFILE = 'web'

export interface DshPlace {
  home: string
  cwd?: string
  /** The whole environment; this process's by default. */
  env?: NodeJS.ProcessEnv
}

function pinnedBin(): string {
  const require = createRequire(import.meta.url)
  const manifest = require.resolve('@deepseek-ai/dsh/package.json')
  return join(dirname(manifest), (require(manifest) as { bin: { dsh: string } }).bin.dsh)
}

export function dshCommand({ home, env = process.env }: DshPlace, args: string[]) {
  const chosen = env.DSH_BIN || pinnedBin()
  const bin = /[\\/]/.test(chosen) ? resolve(chosen) : chosen
  if (/[\\/]/.test(bin) && !existsSync(bin))
    throw new WorksError('invalid', `DSH_BIN names ${bin}, which does not exist.`)
  const isScript = /\.[cm]?js$/.test(bin)
  return {
    file: isScript ? process.execPath : bin,
    args: isScript ? [bin, ...args] : args,
    env: {
      NODE_COMPILE_CACHE: launcherFile(home, 'compile-cache'),
      ...env,
      DSH_HOME: home,
      DSH_TELEMETRY_DISABLED: '1',
      // Agents and checks that run `node` get the one that runs DSH.
      PATH: [dirname(process.execPath), env.PATH].join(delimiter),
    },
  }
}

/** Runs a `dsh` command to its end and gives its standard output. */
export async function runDsh(place: DshPlace, args: string[]): Promise<string> {
  const command = dshCommand(place, args)
  try {
    return (await promisify(execFile)(command.file, command.args, { env: command.env, cwd: place.cwd })).stdout
  } catch (error) {
    const { message, stdout = '' } = error as Error & { stdout?: string }
    throw new WorksError('unavailable', `${message}\n${stdout}`.trim())
  }
}
