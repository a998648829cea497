import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { bootHost, claimHome, connect, dshCommand, runDsh } from '@dsh-works/launcher'
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest'
import { startCli } from '../support/cli.ts'
import { scriptedRoutes, tarballOf } from '../support/host.ts'
import {
  bash,
  citationsOf,
  delegate,
  eventsOf,
  followPlays,
  HANG,
  play,
  resultsOf,
  textOf,
  uhpClient,
  write,
} from '../support/uhp.ts'

const UHP_TOKEN = 'given-token-0123456789'

let cli: Awaited<ReturnType<typeof startCli>>
beforeAll(async () => (cli = await startCli(followPlays)))
afterAll(() => cli.close())

async function addressIn(output: () => string): Promise<() => string> {
  await expect.poll(output, { timeout: 180_000 }).toMatch(/UHP at \S+\n/)
  return () => /UHP at (\S+)/.exec(output())[1]
}

async function serve() {
  const server = cli.spawn(['uhp', 'serve', '--port', '0'], { UHP_TOKEN })
  return { ...server, base: await addressIn(() => server.output.stdout) }
}

it('`uhp serve` takes UHP_TOKEN and stored tokens, shares its tasks with a second host, and ends them on Ctrl-C', async () => {
  const made = await cli.run(['uhp', 'token', 'ci', '--json'])
  expect(made.code, made.stderr).toBe(0)
  const { id, value } = JSON.parse(made.stdout)
  const [first, second] = await Promise.all([serve(), serve()])
  const [api, elsewhere] = [first, second].map(({ base }) => uhpClient(base, UHP_TOKEN))
  const stored = uhpClient(first.base, value)
  expect(textOf(await stored.run(play('Stored.')))).toBe('Stored.')
  const probe = await api.run(play(bash('echo "[$UHP_TOKEN]"'), 'Done.'))
  expect(resultsOf(probe)[0].trim()).toBe('[]')

  const running = await api.run(play(HANG), { background: true })
  expect(await elsewhere.refusal('POST', '/responses', { input: 'Hi', previous_response_id: running.id })).toBe(
    '409 session_busy',
  )
  await elsewhere.ok('POST', `/responses/${running.id}/cancel`)
  expect((await elsewhere.ended(running.id)).status).toBe('cancelled')
  second.child.kill('SIGINT')

  expect((await cli.run(['uhp', 'token', '--revoke', id])).code).toBe(0)
  expect(await stored.refusal('GET', '/models')).toBe('401 invalid_credential')

  const events = eventsOf(await api.send('POST', '/responses', { input: play(HANG), stream: true }))
  while ((await events.next()).value.type !== 'response.output_text.delta');
  first.child.kill('SIGINT')
  expect((await Array.fromAsync(events)).at(-1).response).toMatchObject({
    status: 'failed',
    error: { code: 'harness_error' },
  })
  expect([(await first.ended).code, (await second.ended).code]).toEqual([0, 0])
})

it.each([
  [['--port', '0'], undefined, 'Set UHP_TOKEN'],
  [['--port', '0'], 'short', '8 or more'],
  [['--port', '0', '--host', '0.0.0.0'], UHP_TOKEN, 'needs TLS'],
  [['--tls-cert', 'cert.pem'], UHP_TOKEN, 'together'],
])('`uhp serve` refuses %j with the token %s', async (args, token, cause) => {
  expect(await cli.run(['uhp', 'serve', ...args], { UHP_TOKEN: token })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(cause),
  })
})

it('a temporary host leaves alone the workspaces that a running host adds meanwhile', async () => {
  const home = join(cli.folder, 'home')
  const boot = { home, cwd: cli.folder, env: scriptedRoutes(cli.model.url).env }
  const hosts = await Promise.all([bootHost(boot), bootHost({ ...boot, passive: true })])
  const stop = async () => void (await Promise.all(hosts.map(host => host.stop())))
  onTestFinished(stop)
  for (const [index, host] of hosts.entries()) {
    const path = join(cli.folder, `project-${index}`)
    mkdirSync(path)
    expect((await (await connect(host.url))('workspace.create', { path })).ok).toBe(true)
  }
  await stop()
  expect(readFileSync(join(home, 'storages/workspace.json'), 'utf8')).toContain('project-0')
  expect(readdirSync(join(home, '.launcher')).join()).not.toContain('storage-')
})

it('serves from a profile with no web UI', async () => {
  const home = claimHome({ DSH_HOME: join(cli.folder, 'bare') })
  const place = { home, env: { ...scriptedRoutes(cli.model.url).env, UHP_TOKEN, UHP_PORT: '0' } }
  await runDsh(place, ['plugin', '--profile', 'server', 'add', tarballOf('uhp')])
  const { file, args, env } = dshCommand(place, ['--profile', 'server'])
  const child = spawn(file, args, { env, cwd: cli.folder })
  const closed = once(child, 'close')
  onTestFinished(async () => void (child.kill() && (await closed)))
  let printed = ''
  for (const stream of [child.stdout, child.stderr]) stream.on('data', text => (printed += text))
  const api = uhpClient(await addressIn(() => printed), UHP_TOKEN)

  const first = await api.run(
    play(write('a.txt', 'a'), delegate(play('Helped.')), 'Done.'),
    await api.harness({ disabled_tools: ['bash'] }),
  )
  expect([first.status, resultsOf(first)[1], citationsOf(first).length]).toEqual(['completed', 'Helped.', 1])
  expect(textOf(await api.run(play('Again.'), { previous_response_id: first.id }))).toBe('Again.')
  expect(cli.model.requests.at(-1).tools.join()).not.toMatch(/bash|ask_user/)
  await api.ok('DELETE', `/sessions/${first.metadata.session_id}`)
  expect(printed).not.toMatch(/error/i)
})
