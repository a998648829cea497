/** A real Valkey or Redis on loopback, with a password, that keeps nothing on disk. */
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:net'
import { tmpdir } from 'node:os'

export const REDIS_PASSWORD = 'queue-pass-0123456789'

export async function startRedis() {
  const probe = createServer().listen(0, '127.0.0.1')
  await once(probe, 'listening')
  const { port } = probe.address()
  await once(probe.close(), 'close')
  let child, exited

  async function start() {
    const args = ['--bind', '127.0.0.1', '--port', String(port), '--save', '', '--requirepass', REDIS_PASSWORD]
    child = spawn(process.env.REDIS_SERVER_PATH || 'valkey-server', args, { cwd: tmpdir() })
    exited = once(child, 'exit')
    await new Promise((resolve, reject) => {
      child.stdout.on('data', text => String(text).includes('Ready to accept') && resolve(undefined))
      exited.then(() => reject(new Error('The queue server did not start.')), reject)
    })
  }

  async function kill() {
    child.kill('SIGKILL')
    await exited
  }

  await start()
  return { port, url: `redis://:${REDIS_PASSWORD}@127.0.0.1:${port}`, start, kill }
}
