/** Boots DSH as a child process. */
import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { type ModelRef, WorksError } from '@dsh-works/core'
import { dshCommand, type DshPlace, PROFILE } from './dsh.ts'
import { launcherFile } from './home.ts'
import { privateStorage, withoutBrowser } from './passive.ts'
import { type Routes, routesRow } from './routes.ts'

const BOOT_TIMEOUT_MS = 120_000
const STOP_GRACE_MS = 10_000
const KEPT_LOG_CHARS = 100_000

/** Loaded into the host, so that it ends with its launcher even when that is killed. */
const END_WITH_PARENT = `if (process.channel) process.once('disconnect', () => process.kill(process.pid)).channel.unref()`

export interface BootOptions extends DshPlace {
  /** Any free port by default. */
  port?: number
  openBrowser?: boolean
  /** A passive host does what it is asked, and starts no recovery, queue or listener by itself. */
  passive?: boolean
  /** Reloads open pages when a plugin's browser code changes. It costs each tab one of its six connections. */
  hotReload?: boolean
  /** The ids of Loader rows to leave out of this one boot. */
  disabledRows?: string[]
  routes?: Routes
  /** Serves unless the user has chosen one. */
  defaultModel?: ModelRef
  onOutput?: (text: string) => void
}

export interface Host {
  /** As DSH printed it; on newer versions it holds a login token. */
  url: string
  pid: number
  /** The end of what DSH has printed. */
  log(): string
  /** The exit code, or null after a signal. */
  exited: Promise<number | null>
  stop(signal?: NodeJS.Signals): Promise<void>
}

function patchRows(options: BootOptions, storage: string): object[] {
  const { home, env = process.env, passive, hotReload, disabledRows = [], routes = {}, defaultModel } = options
  const rows: object[] = [...(hotReload ? [] : ['client-hmr']), ...disabledRows].map(id => ({ id, disabled: true }))
  if (Object.keys(routes).length > 0) rows.push(routesRow(routes))
  if (defaultModel) rows.push({ id: 'agent-default-model', config: defaultModel })
  if (passive) rows.push(privateStorage(home, storage), ...(env.DSH_BIN ? [] : withoutBrowser()))
  return rows
}

function bootFailure(log: string, port: number | undefined): WorksError {
  if (log.includes('EADDRINUSE')) return new WorksError('invalid', `Port ${port} is taken. Choose another with --port.`)
  return new WorksError('unavailable', `DSH did not start.\n${log.trim()}`)
}

export async function bootHost(options: BootOptions): Promise<Host> {
  const patch = launcherFile(options.home, `patch-${randomUUID()}.json`)
  const storage = launcherFile(options.home, `storage-${randomUUID()}`)
  const args = ['--profile', PROFILE, '--patch', patch, '--port', String(options.port ?? 0)]
  const command = dshCommand(options, options.openBrowser ? args : [...args, '--no-open'])
  mkdirSync(launcherFile(options.home), { recursive: true })
  writeFileSync(patch, JSON.stringify(patchRows(options, storage)))
  // A roomier young heap spares the boot, and a burst of requests, many collections.
  const nodeFlags = [
    '--min-semi-space-size=16',
    '--import',
    `data:text/javascript,${encodeURIComponent(END_WITH_PARENT)}`,
  ]
  const child = spawn(
    command.file,
    command.file === process.execPath ? [...nodeFlags, ...command.args] : command.args,
    {
      cwd: options.cwd,
      env: { ...command.env, DSH_WORKS_PASSIVE: options.passive ? '1' : undefined },
      stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
      // Ctrl-C then reaches the launcher alone, which can still cancel its work through the API.
      detached: options.passive && process.platform !== 'win32',
    },
  )

  let log = ''
  const printedUrl = Promise.withResolvers<string>()
  const record = (text: string) => {
    log = (log + text).slice(-KEPT_LOG_CHARS)
    options.onOutput?.(text)
    const url = /^dsh web: (http\S+)\s/m.exec(log)?.[1]
    if (url) printedUrl.resolve(url)
  }
  for (const stream of [child.stdout, child.stderr]) stream?.setEncoding('utf8').on('data', record)
  child.on('error', error => record(`${error.message}\n`))
  const exited = new Promise<number | null>(resolve => child.once('close', resolve)).finally(() =>
    rmSync(storage, { recursive: true, force: true }),
  )
  void exited.then(() => printedUrl.reject(bootFailure(log, options.port)))

  async function stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<void> {
    child.kill(signal)
    const force = setTimeout(() => child.kill('SIGKILL'), STOP_GRACE_MS)
    await exited
    clearTimeout(force)
  }

  const giveUp = setTimeout(() => void stop(), BOOT_TIMEOUT_MS)
  try {
    return { url: await printedUrl.promise, pid: child.pid!, log: () => log, exited, stop }
  } finally {
    clearTimeout(giveUp)
    rmSync(patch, { force: true })
  }
}
