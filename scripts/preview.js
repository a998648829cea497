/** DSH on port 4178, in a home of its own, rebuilt as you edit. Browser code reloads in place; host code restarts DSH. */
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { copyFileSync, existsSync, readFileSync, watch } from 'node:fs'
import { join } from 'node:path'
import { build, packages } from './build.js'
import { cache, root } from './toolchain.js'

const home = join(cache, 'preview-home')
const plugins = packages.filter(({ manifest }) => manifest.dsh && manifest.scripts?.build)
const hostCode = () => plugins.map(({ folder }) => readFileSync(join(folder, 'lib/index.js'), 'utf8')).join()

function start() {
  const args = [join(root, 'apps/cli/lib/main.js'), 'start', '--port', '4178', '--no-open', '--hot-reload']
  const code = hostCode()
  const child = spawn(process.execPath, args, { stdio: 'inherit', env: { ...process.env, DSH_HOME: home } })
  return { child, exited: once(child, 'exit'), code }
}

async function refresh() {
  build()
  if (hostCode() === running.code) {
    for (const { folder, manifest } of plugins) {
      copyFileSync(
        join(folder, 'lib/client.js'),
        join(home, 'profiles/web/node_modules', manifest.name, 'lib/client.js'),
      )
    }
  } else {
    running.child.kill()
    await running.exited
    running = start()
  }
}

build()
let running = start()
process.on('SIGTERM', () => process.exit())
process.on('exit', () => running.child.kill())
let queue = Promise.resolve()
let timer
for (const { folder } of packages.filter(each => existsSync(join(each.folder, 'src')))) {
  watch(join(folder, 'src'), { recursive: true }, () => {
    clearTimeout(timer)
    timer = setTimeout(() => (queue = queue.then(refresh).catch(error => console.error(error.message))), 200)
  })
}
