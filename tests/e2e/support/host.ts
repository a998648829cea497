/** Real DSH in a fresh home, with packed plugins installed and a scripted model behind every route. */
import { spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { homedir, tmpdir } from 'node:os'
import { join } from 'node:path'
import { isSensitiveVariable } from '@dsh-works/core'
import { type Api, createClient } from '@dsh-works/kit'
import { type BootOptions, bootHost, claimHome, connect, installPlugins } from '@dsh-works/launcher'
import { type Script, startScriptedModel } from '@dsh-works/scripted-model'
import { expect, onTestFinished } from 'vitest'

export const repository = join(import.meta.dirname, '../../..')
export const tarballOf = (plugin: string) => join(repository, 'apps/cli/dist', `${plugin}.tgz`)
export const scratchFolder = () => realpathSync(mkdtempSync(join(tmpdir(), 'dsh-works-')))

/** A folder that DSH's sandbox protects, as it does not the temporary one. It lasts for one test. */
export function unsandboxedFolder() {
  // A checkout may itself lie in the temporary folder, so this is in the user's cache.
  const parent = join(homedir(), '.cache')
  mkdirSync(parent, { recursive: true })
  const folder = mkdtempSync(join(parent, 'dsh-works-test-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  return folder
}

/** A process that has ended, but that nobody has waited for yet, is not running. */
export const isRunning = (pid: number) =>
  /^\s*[^Z\s]/.test(spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).stdout)

/** Each route has a key of its own, so that a test can tell which one a request carried. */
export const KEYS = {
  'deepseek-official': 'deepseek-route-0123456789',
  gateway: 'gateway-route-0123456789',
  messages: 'messages-route-0123456789',
}

/** This process's environment without the developer's own keys, endpoints and DSH home. */
export const cleanEnvironment = () =>
  Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !isSensitiveVariable(name) && !/^DEEPSEEK_|^DSH_(?!BIN$)/.test(name),
    ),
  )

/**
 * `deepseek-official` is DSH's own adapter and takes any model id. `gateway` (OpenAI chat completions) and `messages`
 * (Anthropic Messages) go through its multi-provider adapter, and serve alpha, beta and judge.
 */
export function scriptedRoutes(url: string) {
  const models = ['alpha', 'beta', 'judge']
  return {
    env: {
      ...cleanEnvironment(),
      DEEPSEEK_BASE_URL: url,
      DEEPSEEK_API_KEY: KEYS['deepseek-official'],
      GATEWAY_API_KEY: KEYS.gateway,
      MESSAGES_API_KEY: KEYS.messages,
    },
    routes: {
      gateway: { api: 'openai-completions', baseURL: `${url}/gateway`, apiKeyEnv: 'GATEWAY_API_KEY', models },
      messages: { api: 'anthropic-messages', baseURL: `${url}/messages-route`, apiKeyEnv: 'MESSAGES_API_KEY', models },
    } as const,
  }
}

export async function startDsh(plugins: string[], script: Script = () => 'Hello.', options: Partial<BootOptions> = {}) {
  const folder = scratchFolder()
  const home = claimHome({ DSH_HOME: join(folder, 'home') })
  const model = await startScriptedModel(script)
  const boot = { home, cwd: folder, ...scriptedRoutes(model.url), ...options }
  await installPlugins(boot, plugins.map(tarballOf))
  let host = await bootHost(boot)
  let transport = await connect(host.url)
  let printed = ''

  const dsh = {
    /** Scratch space, removed by `close`. */
    folder,
    home,
    model,
    /** For `runDsh`, or to boot a second host on the same home. */
    boot,
    get url() {
      return host.url
    },
    /** Keeps working across restarts. */
    client: <A extends Api>() => createClient<A>((...call) => transport(...call)),
    /** One of DSH's own methods, such as `settings.update`. */
    async callHost(endpoint: string, payload: unknown = {}) {
      const reply = await transport(endpoint, payload)
      if (!reply.ok) throw new Error(`${endpoint}: ${reply.error.message}`)
      return reply.value
    },
    async stop(signal?: NodeJS.Signals) {
      await host.stop(signal)
      printed += host.log()
    },
    /** After `stop`, on the same port. */
    async start() {
      host = await bootHost({ ...boot, port: Number(new URL(host.url).port) })
      transport = await connect(host.url)
    },
    /** Fails if DSH ever printed anything but its address. */
    async close() {
      await dsh.stop()
      await model.close()
      rmSync(folder, { recursive: true, force: true, maxRetries: 3 })
      const expected = /^dsh web: |ExperimentalWarning|--trace-warnings|^$/
      expect(printed.split('\n').filter(line => !expected.test(line))).toEqual([])
    },
  }
  return dsh
}

export type Dsh = Awaited<ReturnType<typeof startDsh>>
