/** What every subject of `npm run perf` needs. A subject exports `async function* measure(runs)`, which yields figures. */
import { execFile, spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { quantile } from '@dsh-works/core'

export interface Figure {
  name: string
  value: string
  target?: { text: string; isMet: boolean }
}

export const median = (values: number[]) => quantile(Float64Array.from(values).sort(), 0.5)

export function speedUp(name: string, ours: number, peer: { name: string; seconds: number }, atLeast?: number): Figure {
  const ratio = peer.seconds / ours
  return {
    name,
    value: `${ours.toPrecision(3)} s, ${peer.name} ${peer.seconds.toPrecision(3)} s: ${ratio.toFixed(1)}x`,
    target: atLeast ? { text: `${atLeast}x`, isMet: ratio >= atLeast } : undefined,
  }
}

/** Installs exact versions, such as `name@1.2.3`, into a temporary folder that later runs find again. */
export function installPeers(name: string, specs: string[]): string {
  const folder = join(tmpdir(), 'dsh-works-peers', name)
  const stamp = join(folder, specs.join('+').replaceAll('/', '_'))
  if (existsSync(stamp)) return folder
  console.error(`Installing ${specs.join(', ')} into ${folder}…`)
  mkdirSync(folder, { recursive: true })
  writeFileSync(join(folder, 'package.json'), '{ "private": true, "type": "module" }')
  // Their install scripts only download browsers and models.
  const args = ['install', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel', 'error', ...specs]
  if (spawnSync('npm', args, { cwd: folder, stdio: ['ignore', 2, 2] }).status !== 0)
    throw new Error(`${name} did not install.`)
  writeFileSync(stamp, '')
  return folder
}

/** Runs a Node program as a whole process, from spawn to exit. It rejects unless the exit code is 0. */
export async function timeNode(args: string[], options: { cwd: string; env: NodeJS.ProcessEnv }) {
  const startedAt = performance.now()
  const { stdout } = await promisify(execFile)(process.execPath, args, { ...options, maxBuffer: Infinity })
  return { seconds: (performance.now() - startedAt) / 1000, stdout }
}

/** Pass to `--import`: some peers report that their telemetry is off, so only loopback requests are let through. */
export const LOOPBACK_ONLY = `data:text/javascript,${encodeURIComponent(`
  const realFetch = fetch
  globalThis.fetch = async (input, init) =>
    new URL(input.url ?? input).hostname === '127.0.0.1' ? realFetch(input, init) : new Response('{}')
`)}`
