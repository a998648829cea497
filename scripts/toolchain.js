/** Finds or gets the programs that the project needs, into the ignored `.cache` folder. Runs on Node 20. */
import { spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'

export const root = dirname(dirname(fileURLToPath(import.meta.url)))
export const cache = join(root, '.cache')
const isWindows = process.platform === 'win32'
const NODE_MAJOR = 24

/** Standard output belongs to the command that the user asked for, so everything here goes to standard error. */
export function attempt(command, args, options = {}) {
  // On Windows, npm and pnpm are batch files, which only a shell starts.
  const shell = isWindows && /^p?npm$/.test(command)
  const quoted = shell ? args.map(arg => `"${arg}"`) : args
  return spawnSync(command, quoted, { cwd: root, stdio: ['ignore', 2, 2], shell, ...options }).status === 0
}

export function run(command, args, options) {
  if (!attempt(command, args, options)) throw new Error(`This failed: ${command} ${args.join(' ')}`)
}

/** Does `work` unless it was last done for the same `state`. */
export function unlessDone(stamp, state, work) {
  const hash = createHash('sha256').update(state).digest('hex')
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === hash) return
  work()
  mkdirSync(dirname(stamp), { recursive: true })
  writeFileSync(stamp, hash)
}

const onPath = name =>
  (process.env.PATH ?? '')
    .split(delimiter)
    .map(folder => join(folder, isWindows ? `${name}.exe` : name))
    .filter(path => existsSync(path))

const prependPath = folder => (process.env.PATH = `${folder}${delimiter}${process.env.PATH}`)

function suits(node) {
  const version = node === process.execPath ? process.version : spawnSync(node, ['--version']).stdout
  const [major, minor] = String(version).slice(1).split('.').map(Number)
  return major >= 24 || (major === 22 && minor >= 19)
}

function npmInstall(folder, spec) {
  mkdirSync(folder, { recursive: true })
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ private: true, allowScripts: { node: true } }))
  run('npm', ['install', '--prefix', folder, '--no-audit', '--no-fund', '--loglevel', 'error', spec])
}

function condaInstall(folder, spec) {
  const channel = ['--override-channels', '--channel', 'conda-forge']
  return attempt('micromamba', ['create', '--yes', '--quiet', '--prefix', join(cache, folder), ...channel, spec])
}

function aptInstall(name) {
  if (process.getuid?.() !== 0) return
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' }
  attempt('apt-get', ['update', '-qq'], { env })
  attempt('apt-get', ['install', '-y', '-qq', '--no-install-recommends', name], { env })
}

/** Gives a Node that DSH runs on, and puts it first on PATH. */
export function ensureNode() {
  const fromConda = join(cache, 'conda-node', isWindows ? 'node.exe' : 'bin/node')
  const fromNpm = join(cache, 'npm-node/node_modules/node/bin', isWindows ? 'node.exe' : 'node')
  const find = () =>
    [process.execPath, fromConda, fromNpm, ...onPath('node')].find(node => existsSync(node) && suits(node))
  let node = find()
  if (!node) {
    console.error(`DSH needs a newer Node than ${process.version}. Getting Node ${NODE_MAJOR} into .cache…`)
    if (!condaInstall('conda-node', `nodejs=${NODE_MAJOR}`)) {
      npmInstall(join(cache, 'npm-node'), `node@${NODE_MAJOR}`)
    }
    node = find()
    if (!node) throw new Error(`Node ${NODE_MAJOR} could not be installed. Install it yourself and try again.`)
  }
  prependPath(dirname(node))
  return node
}

/** Puts the pinned pnpm on PATH, where `dsh plugin` also looks for it, and installs from the lockfile. */
export function ensureDependencies() {
  const { packageManager } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'))
  const folder = join(cache, 'pnpm')
  unlessDone(join(folder, 'stamp'), packageManager, () => npmInstall(folder, packageManager))
  prependPath(join(folder, 'node_modules/.bin'))
  unlessDone(join(root, 'node_modules/.installed'), readFileSync(join(root, 'pnpm-lock.yaml')), () =>
    run('pnpm', ['install', '--frozen-lockfile', '--config.confirmModulesPurge=false']),
  )
}

/** Sets `CHROMIUM_PATH` for the browser tests. */
export function ensureChromium() {
  const find = () => ['chromium', 'chromium-browser', 'google-chrome'].flatMap(onPath)[0]
  if (process.env.CHROMIUM_PATH) return
  if (!find()) aptInstall('chromium')
  process.env.CHROMIUM_PATH = find() ?? playwrightChromium()
}

function playwrightChromium() {
  const options = { cwd: join(root, 'tests'), encoding: 'utf8' }
  run('pnpm', ['exec', 'playwright-core', 'install', '--no-shell', 'chromium'], options)
  return spawnSync('node', ['-p', "require('playwright-core').chromium.executablePath()"], options).stdout.trim()
}

/** Sets `REDIS_SERVER_PATH` for the tests and timings of workers. */
export function ensureRedis() {
  const fromConda = join(cache, 'valkey/bin/valkey-server')
  const find = () => [fromConda, ...['valkey-server', 'redis-server'].flatMap(onPath)].find(path => existsSync(path))
  if (process.env.REDIS_SERVER_PATH) return
  if (!find() && !condaInstall('valkey', 'valkey-server')) aptInstall('redis-server')
  if (!find()) throw new Error('Valkey or Redis is needed. Put valkey-server or redis-server on PATH.')
  process.env.REDIS_SERVER_PATH = find()
}
