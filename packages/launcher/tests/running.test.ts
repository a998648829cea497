import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { createServer } from 'node:http'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, it, onTestFinished, vi } from 'vitest'
import { announceHost, claimHome, findRunningHost } from '../src/index.ts'

it.each([
  ['UHP_TOKEN', true],
  ['GATEWAY_API_KEY', false],
])('whether a running host suits a command that sets %s is %s', async (variable, suits) => {
  const home = claimHome({ DSH_HOME: mkdtempSync(join(tmpdir(), 'dsh-works-')) })
  const server = createServer((_request, response) => response.end()).listen(0, '127.0.0.1')
  onTestFinished(() => {
    server.close()
    vi.unstubAllEnvs()
    rmSync(home, { recursive: true })
  })
  await once(server, 'listening')
  announceHost(home, { pid: process.pid, url: `http://127.0.0.1:${server.address().port}` })
  vi.stubEnv(variable, 'set-for-this-command')
  expect((await findRunningHost(home)).sameEnvironment).toBe(suits)
})
