import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, it } from 'vitest'
import { stringify } from 'yaml'
import { startCli } from '../support/cli.ts'
import { echo, flowOf, OUTPUT, TRIAGE } from '../support/flow.ts'

let cli
beforeAll(async () => void (cli = await startCli(echo)))
afterAll(() => cli.close())

async function flow(...args) {
  const { code, stdout, stderr } = await cli.run(['flow', ...args, '--json'])
  return { code, stderr, json: JSON.parse(stdout) }
}

it('runs a YAML file as people save it, on the models that the file and the command name', async () => {
  const nodes = TRIAGE.nodes.map(node => (node.id === 'each' ? { ...node, model: 'messages/other' } : node))
  const text = `\uFEFF${stringify({ ...TRIAGE, nodes })
    .replaceAll('"true"', 'true')
    .replaceAll('\n', '\r\n')}`
  const args = ['--input', '{"text":"crash","files":["a"]}', '--model', 'gateway/alpha', '--routes', cli.routesFile]
  const { code, json } = await flow('run', cli.write('triage.yaml', text), ...args)
  expect([code, json.status, json.outputs]).toEqual([0, 'completed', { out: [['<Check a>']] }])
  expect(cli.model.requests.map(({ model, prompt }) => `${model} ${prompt}`)).toEqual([
    'alpha Classify: crash',
    'other Check a',
  ])
})

it('imports, refuses the commands until they are allowed, waits for an approval, and exports', async () => {
  const nodes = { make: { type: 'command', command: 'touch made' }, ask: { type: 'approval' }, out: OUTPUT }
  const definition = flowOf(nodes, 'make>ask ask>out', { name: 'Make' })
  const { json: imported } = await flow('import', cli.write('make.json', JSON.stringify(definition)))
  expect(await flow('run', imported.id)).toMatchObject({ code: 2, stderr: expect.stringContaining('--allow-commands') })
  expect(existsSync(join(cli.folder, 'made'))).toBe(false)

  const waiting = await flow('run', 'make', '--allow-commands')
  expect(waiting).toMatchObject({
    code: 1,
    json: { status: 'waiting' },
    stderr: expect.stringContaining('flow approve'),
  })
  expect(existsSync(join(cli.folder, 'made'))).toBe(true)
  expect(await flow('approve', waiting.json.id, 'ask', '--value', '"yes"')).toMatchObject({
    code: 0,
    json: { outputs: { out: 'yes' } },
  })
  await flow('export', imported.id, '--out', 'again.json')
  expect(JSON.parse(readFileSync(join(cli.folder, 'again.json'), 'utf8'))).toEqual(definition)
})

it('lists and shows a waiting run, leaves it alone without its routes, and goes on after a rejection', async () => {
  const routes = JSON.parse(readFileSync(join(cli.folder, cli.routesFile), 'utf8'))
  const listed = [
    '--routes',
    cli.write('listed.json', JSON.stringify({ gateway: { ...routes.gateway, models: ['alpha'] } })),
  ]
  const nodes = { ask: { type: 'approval', value: "'draft'" }, redo: 'Redo {{ ask }}', out: OUTPUT }
  const file = cli.write('ask.json', JSON.stringify(flowOf(nodes, 'ask>redo:rejected redo>out', { name: 'Ask' })))
  const { json, stderr } = await flow('run', file, '--model', 'gateway/alpha', ...listed)
  expect(stderr).toContain(`flow approve ${json.id} 'ask' --routes 'listed.json'`)
  expect(await flow('reject', json.id, 'ask')).toMatchObject({ code: 2, stderr: expect.stringContaining('--routes') })
  expect((await cli.run(['flow', 'list'])).stdout).toMatch(new RegExp(`${json.id} .* Ask .* waiting`))
  expect(await flow('reject', json.id, 'ask', ...listed)).toMatchObject({ code: 0, json: { status: 'completed' } })
  expect(await cli.run(['flow', 'show', json.id])).toMatchObject({ code: 0, stdout: '<Redo draft>\n' })
})

it('resumes a run whose command was cut off without repeating it, and cancels it', async () => {
  const nodes = { slow: { type: 'command', command: 'echo once >> begun; sleep 600' } }
  const file = cli.write('slow.json', JSON.stringify(flowOf(nodes)))
  const { child, output, ended } = cli.spawn(['flow', 'run', file, '--allow-commands'])
  await expect.poll(() => existsSync(join(cli.folder, 'begun'))).toBe(true)
  child.kill('SIGKILL')
  await ended
  const [, id] = /^Run (\w+):/m.exec(output.stderr)
  expect(await flow('resume', id)).toMatchObject({ code: 1, json: { status: 'interrupted' } })
  expect(await flow('cancel', id)).toMatchObject({ code: 0, json: { status: 'cancelled' } })
  expect(readFileSync(join(cli.folder, 'begun'), 'utf8')).toBe('once\n')
})

it('cancels on Ctrl-C, and exits 1', async () => {
  const { child, ended } = cli.spawn([
    'flow',
    'run',
    cli.write('hang.json', JSON.stringify(flowOf({ a: 'hang' }))),
    '--json',
  ])
  await expect.poll(() => cli.model.requests.at(-1)).toMatchObject({ prompt: 'hang', state: 'open' })
  child.kill('SIGINT')
  const { code, stdout } = await ended
  expect([code, JSON.parse(stdout).status]).toEqual([1, 'cancelled'])
})

it('names the cause of bad input, and exits 2', async () => {
  expect(await flow('run', 'absent.json')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('absent.json cannot be read'),
  })
  expect(await flow('run', cli.write('bad.json', '{\n"a":'))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('line 2'),
  })
  expect(await cli.run(['flow', 'run', 'x', '--input', '{a'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Expected JSON'),
  })
})
