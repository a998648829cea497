/** Behind `npm start`, `npm test`, `npm run works` and `npm run perf`. It needs nothing but Node 20 and npm. */
import { spawn } from 'node:child_process'
import { join } from 'node:path'
import { build } from './build.js'
import { ensureChromium, ensureDependencies, ensureNode, ensureRedis, root, run } from './toolchain.js'

const [task, ...args] = process.argv.slice(2)

function handOver(node, script) {
  // npm has moved to the repository's root, but paths in the arguments start from where the user is.
  const child = spawn(node, [join(root, script), ...args], { stdio: 'inherit', cwd: process.env.INIT_CWD })
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => child.kill(signal))
  child.on('exit', code => process.exit(code ?? 1))
}

try {
  const node = ensureNode()
  ensureDependencies()
  build()
  if (task !== 'works') ensureRedis()
  if (task === 'test') {
    ensureChromium()
    for (const script of ['verify', 'test:browser']) run('pnpm', ['run', script], { stdio: ['ignore', 1, 2] })
  } else {
    handOver(node, task === 'perf' ? 'tests/perf/main.ts' : 'apps/cli/lib/main.js')
  }
} catch (error) {
  console.error(error.message)
  process.exit(1)
}
