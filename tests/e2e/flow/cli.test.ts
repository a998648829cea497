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
