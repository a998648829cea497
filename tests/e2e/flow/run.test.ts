import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { flowCommandKey } from '@dsh-works/core'
import { exportPieces } from '@dsh-works/kit'
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest'
import { flowReply } from '../../../apps/cli/src/demo/flow.ts'
import { echo, flowOf, flowsOf, INPUT, MERGE, OUTPUT, statusesOf, TRIAGE, when } from '../support/flow.ts'
import { isRunning, KEYS, startDsh, unsandboxedFolder } from '../support/host.ts'
import { storeOf } from '../support/plugin-check.ts'

let dsh, flows
beforeAll(async () => {
  dsh = await startDsh(['flow'])
  flows = flowsOf(dsh)
})
afterAll(() => dsh.close())
beforeEach(() => {
  dsh.model.requests.length = 0
  dsh.model.script = echo
})

const command = (text, more = {}) => ({ type: 'command', command: text, ...more })
const agent = (prompt, more) => ({ type: 'agent', prompt, ...more })
const fileOf = flow => ({ filename: 'flow.json', text: JSON.stringify(flow) })
const open = () => dsh.model.requests.filter(({ state }) => state === 'open')

describe('model calls', () => {
  it('runs the example of the manual down each branch, and sums its tokens', async () => {
    const run = await flows.run(TRIAGE, { input: { text: 'a crash', files: ['a', 'b'] }, model: 'gateway/alpha' })
    expect(run).toMatchObject({ status: 'completed', outputs: { out: [['<Check a>', '<Check b>']] } })
    expect(flows.prompts().sort()).toEqual(['Check a', 'Check b', 'Classify: a crash'])
    expect(dsh.model.requests[0]).toMatchObject({
      model: 'alpha',
      tools: [],
      system: expect.stringContaining('"enum":["bug","idea"]'),
    })
    expect(statusesOf(run).thanks).toBe('skipped')
    const usageOf = path => run.steps.find(step => step.path === path).usage
    expect(usageOf('each')).toMatchObject({ input: 20, output: 10 })
    expect(run.usage.output).toBe(10 + usageOf('kind').output)

    expect((await flows.run(TRIAGE, { input: { text: 'x' } })).outputs).toEqual({ out: ['<Thank the author of x>'] })
  })

  it('joins two parallel conditions exactly once', async () => {
    const nodes = { input: INPUT, a: when('input.a'), b: when('input.b'), all: MERGE, after: '{{ all }}', out: OUTPUT }
    const flow = flowOf(nodes, 'input>a input>b a>all:true b>all:true all>after after>out')
    for (const [a, b] of [
      [true, true],
      [false, true],
      [false, false],
    ])
      await flows.run(flow, { input: { a, b } })
    expect(flows.prompts()).toEqual(['[true,true]', '[true]'])
  })

  it('tells the model when its answer does not fit the schema, and fails when it never does', async () => {
    const flow = flowOf({ a: agent('Count', { schema: { type: 'object', required: ['n'] } }), out: OUTPUT }, 'a>out')
    dsh.model.script = ({ prompt }) => (prompt.includes('does not fit') ? 'Here:\n```json\n{"n": 2}\n```' : '{"m": 1}')
    expect((await flows.run(flow)).outputs).toEqual({ out: { n: 2 } })
    expect(flows.prompts()[1]).toMatch(/^Count\n[^]*\{"m": 1\}[^]*required property 'n'/)
    dsh.model.script = () => 'No.'
    expect(await flows.run(flow)).toMatchObject({
      status: 'failed',
      failure: expect.stringMatching(/^a: .*no valid JSON/),
    })
  })

  it('takes neither a cut, an empty nor a late answer for a result', async () => {
    dsh.model.script = ({ prompt }) =>
      ({ cut: { text: 'half', end: 'length' }, empty: { text: '' }, late: { end: 'hang' } })[prompt]
    const node = prompt => agent(prompt, { onError: 'branch', timeoutSeconds: prompt === 'late' ? 0.3 : 60 })
    const nodes = { a: node('cut'), b: node('empty'), c: node('late'), all: MERGE, out: OUTPUT }
    const { outputs } = await flows.run(flowOf(nodes, 'a>all:error b>all:error c>all:error all>out'))
    expect(outputs.out.map(({ error }) => error).join('\n')).toMatch(/cut off.*\n.*empty answer.*\n.*within 0.3 s/)
  })

  it('starts no request past the token cap', async () => {
    const run = await flows.run(flowOf({ a: 'a', b: 'b', c: 'c' }, 'a>b b>c', { tokenCap: 20 }))
    expect(run).toMatchObject({ status: 'failed', failure: 'The run reached its cap of 20 tokens, with 30 spent.' })
    expect(flows.prompts()).toEqual(['a', 'b'])
  })

  it('refuses a flow with problems before any request, naming each node', async () => {
    const flow = flowOf({
      ok: 'ok',
      a: agent('a', { model: 'gateway/omega' }),
      b: '{{ c }}',
      c: agent('c', { schema: { type: 'nope' } }),
    })
    await expect(flows.start(flow)).rejects.toThrow(
      /- a: gateway\/omega cannot be used.*\n- b: .*not upstream.*\n- c: The JSON Schema/,
    )
    await expect(flows.start(flowOf({ a: 'a' }), { cwd: join(dsh.folder, 'absent') })).rejects.toThrow(
      'working directory',
    )
    expect(flows.prompts()).toEqual([])
  })

  it('continues from the failed node after a fix, and runs one node', async () => {
    const each = { type: 'map-agent', items: "['x', 'y']", prompt: '{{ item }}' }
    const flow = prompt => flowOf({ each, b: prompt, out: OUTPUT }, 'each>b b>out')
    const failed = await flows.run(flow('break'))
    expect(failed).toMatchObject({ status: 'failed', failure: expect.stringMatching(/^b: .*No such thing/) })
    const fixed = flow('fixed {{ each }}')
    expect((await flows.call('flow/check', { definition: fixed, runId: failed.id })).stale).toEqual(['b', 'out'])

    const run = await flows.run(fixed, { from: failed.id, cwd: undefined })
    expect(run).toMatchObject({ outputs: { out: '<fixed ["<x>","<y>"]>' }, usage: { input: 10 } })
    const one = await flows.run(fixed, { from: run.id, cwd: undefined, only: 'b', pins: { each: ['pin'] } })
    expect(one.steps.map(({ path, source }) => [path, source])).toEqual([
      ['each', 'pinned'],
      ['b', undefined],
    ])
    expect(flows.prompts().slice(2)).toEqual(['break', 'fixed ["<x>","<y>"]', 'fixed ["pin"]'])
    expect((await flows.call('flow.runs/graph', { id: failed.id })).bundle).toEqual(flow('break'))
  })

  it('reads files by glob, and none outside the working directory', async () => {
    const cwd = join(dsh.folder, 'files')
    mkdirSync(cwd)
    writeFileSync(join(cwd, 'b.md'), '\uFEFFbee')
    writeFileSync(join(cwd, 'a.md'), 'ay')
    writeFileSync(join(dsh.folder, 'private.md'), 'private')
    symlinkSync(dsh.folder, join(cwd, 'link'))
    const flow = flowOf(
      { input: { type: 'input', fields: [{ name: 'docs', type: 'files' }] }, out: OUTPUT },
      'input>out',
    )
    const read = docs => flows.run(flow, { cwd, input: { docs } })
    expect((await read('**/*.md')).outputs.out.docs).toEqual([
      { path: 'a.md', text: 'ay' },
      { path: 'b.md', text: 'bee' },
    ])
    for (const glob of ['../*.md', 'link/*.md'])
      expect((await read(glob)).failure).toContain('outside the working directory')
    expect((await read('*.txt')).failure).toContain('No file')
  })
})

describe('commands and sessions', () => {
  it('passes values as data, and branches on the exit code', async () => {
    const text = '$(touch spliced); "quoted"'
    const run = command('printf %s "$TEXT"; cat >&2; exit 3', { env: { TEXT: '{{ input.text }}' }, stdin: 'in' })
    const flow = flowOf(
      { input: INPUT, run, bad: when('run.exitCode != 0'), out: { type: 'output', value: 'run' } },
      'input>run run>bad bad>out:true',
    )
    const { outputs } = await flows.run(flow, { input: { text }, allowCommands: true })
    expect(outputs.out).toEqual({ exitCode: 3, stdout: text, stderr: expect.stringMatching(/in$/), truncated: false })
    expect(existsSync(join(dsh.folder, 'spliced'))).toBe(false)
  })

  it('keeps imported commands off until a person authorises them, in subflows too, and again after an import over it', async () => {
    const inner = flowOf({ deep: command('echo deep') }, '', { name: 'Inner' })
    const file = fileOf(
      flowOf({ top: command('echo top'), sub: { type: 'subflow', flow: 's' } }, '', { subflows: { s: inner } }),
    )
    const { id, problems } = await flows.call('flow/import', file)
    expect(problems.map(({ node }) => node)).toEqual(['top', 'sub'])
    async function authorise(wanted) {
      const { cwd: _cwd, ...flow } = await flows.call('flow/get', { id: wanted })
      await flows.call('flow/put', { ...flow, authorised: [flowCommandKey(flow.definition.nodes[0])] })
    }
    await authorise(id)
    await expect(flows.start(undefined, { id })).rejects.toThrow(/sub: .*is off until.*echo deep/)
    await authorise('Inner')
    expect((await flows.run(undefined, { id })).status).toBe('completed')

    await flows.call('flow/import', { ...file, id })
    await expect(flows.start(undefined, { id })).rejects.toThrow(/echo top\n.*echo deep/)
    await expect(flows.start(undefined, { file })).rejects.toThrow('is off until')
  })

  it('does not take a run of one node for the authorisation of the others, and shows all that a command is given', async () => {
    const file = fileOf(flowOf({ a: 'a', b: command('sh', { env: { MODE: 'x' }, stdin: 'echo hi' }) }))
    const { id: from } = await flows.run(undefined, { file, only: 'a' })
    for (const only of [undefined, 'b']) {
      await expect(flows.call('flow/run', { from, only })).rejects.toThrow(
        /is off until.*: sh \(with MODE="x", standard input "echo hi"\)/,
      )
    }
    expect((await flows.rested(await flows.call('flow/run', { from, only: 'a' }))).status).toBe('completed')
  })

  it('ends a failed run at once, though its other nodes wait for a slot that another run holds', async () => {
    const items = JSON.stringify(Array.from({ length: 64 }, (_, index) => index))
    const holder = await flows.start(flowOf({ each: { type: 'map-agent', items, prompt: 'hang', concurrency: 64 } }))
    await expect.poll(() => open().length).toBe(64)
    const late = { type: 'approval', value: '1', timeoutSeconds: 0.2 }
    const { id } = await flows.start(flowOf({ queued: 'queued', late }))
    await expect.poll(async () => (await flows.call('flow.runs/get', { id })).status).toBe('failed')
    await flows.call('flow/cancel', { id: holder.id })
    expect(flows.prompts()).not.toContain('queued')
  })

  it.each([
    ['workspace-write', false, ['by-command', 'by-editor', 'by-shell']],
    ['read-only', false, []],
    ['read-only', true, []],
  ])('under %s (unattended: %s), writes %j', async (permission, unattended, written) => {
    const cwd = unsandboxedFolder()
    const calls = [
      { name: 'bash', arguments: { command: 'touch by-shell', description: 'Write' } },
      { name: 'str_replace_editor', arguments: { command: 'create', path: join(cwd, 'by-editor'), file_text: 'x' } },
    ]
    dsh.model.script = ({ step }) => (calls[step] ? { toolCalls: [calls[step]] } : 'Done.')
    const flow = flowOf(
      { a: agent('Write', { preset: 'minimal' }), b: command('touch by-command'), out: OUTPUT },
      'a>out',
    )
    const run = await flows.run(flow, { cwd, permission, unattended, allowCommands: true })
    expect(run.outputs).toEqual({ out: 'Done.' })
    expect(readdirSync(cwd).sort()).toEqual(written)
    expect(run.steps[0].sessionId).toMatch(unattended ? /^unattended-/ : /^session-/)
  })

  it('takes the folder and the permission of a session that is no longer open', async () => {
    const cwd = unsandboxedFolder()
    const { steps } = await flows.run(flowOf({ a: agent('a', { preset: 'minimal', readOnly: true }) }), { cwd })
    const { sessionId } = steps[0]
    expect(await flows.run(flowOf({ a: 'a' }), { sessionId, cwd: undefined })).toMatchObject({
      cwd,
      permission: 'read-only',
    })
    await expect(
      flows.start(flowOf({ a: 'a' }), { sessionId, cwd: undefined, permission: 'workspace-write' }),
    ).rejects.toThrow("that session's")
  })

  it('stops a session at the token cap', async () => {
    dsh.model.script = () => ({
      toolCalls: [{ name: 'bash', arguments: { command: 'true' } }],
      usage: { input: 90, output: 10 },
    })
    const run = await flows.run(flowOf({ a: agent('Loop', { preset: 'minimal' }) }), { tokenCap: 250 })
    expect(run).toMatchObject({ status: 'failed', usage: { input: 270, output: 30 } })
    expect(dsh.model.requests).toHaveLength(3)
  })

  it.each([
    ['review', { report: expect.stringContaining('average.js, line 1') }],
    ['fix', { testOutput: expect.stringMatching(/pass 1/) }],
    ['panel', { answer: expect.stringContaining('All three') }],
    ['triage', {}],
  ])('runs the template %s on the offline script', async (template, outputs) => {
    dsh.model.script = flowReply
    const { id } = await flows.call('flow/fromTemplate', { template })
    const run = await flows.rested(await flows.call('flow/run', { id }))
    expect([run.status, run.failure, run.outputs]).toEqual([
      template === 'triage' ? 'waiting' : 'completed',
      undefined,
      outputs,
    ])
    if (template === 'panel') expect(new Set(dsh.model.requests.map(({ model }) => model)).size).toBe(3)
  })
})

describe('stored flows', () => {
  it('refuses a save over a revision that it has not seen, and keeps versions', async () => {
    const put = (nodes, over = {}) => flows.call('flow/put', { definition: flowOf(nodes), ...over })
    const { id } = await put({ a: 'one' })
    await put({ a: 'two', b: 'b' }, { id, revision: 1 })
    await expect(put({ a: 'other tab' }, { id, revision: 1 })).rejects.toMatchObject({ code: 'conflict' })
    await put({ a: 'three', b: 'b' }, { id, revision: 2 })
    await put({}, { id, revision: 3 })
    expect((await flows.call('flow/versions', { id })).items.map(({ revision }) => revision)).toEqual([4, 3, 1])
    expect((await flows.call('flow/get', { id, revision: 3 })).definition).toEqual(flowOf({ a: 'three', b: 'b' }))
  })

  it.each(['json', 'yaml'])('exports as %s what it imported over another flow', async format => {
    const withField = (name, more) =>
      flowOf({ input: { type: 'input', fields: [{ name }] }, sub: { type: 'subflow', flow: 's' } }, 'input>sub', {
        name,
        subflows: { s: flowOf({ a: `${name}\n  007: "true"\n` }, '', { name: 'Part' }) },
        ...more,
      })
    const x = await flows.call('flow/import', fileOf(withField('x', {})))
    const y = await flows.call('flow/import', fileOf(withField('y', { tokenCap: 5 })))
    const { filename, text } = await flows.call('flow/export', { id: x.id, format })
    await flows.call('flow/import', { filename, text, id: y.id })
    expect((await flows.call('flow/export', { id: y.id, format })).text).toBe(text)
  })

  it('keeps the graph of a deleted flow in its runs', async () => {
    const definition = flowOf({ a: 'kept' })
    const { id } = await flows.call('flow/put', { definition })
    const run = await flows.run(undefined, { id })
    await flows.call('flow/delete', { id })
    const recovered = await flows.call('flow.runs/recover', { id: run.id })
    expect((await flows.call('flow/get', { id: recovered.id })).definition).toEqual(definition)
  })

  it('keeps keys out of the store, and paths out of exports', async () => {
    const key = KEYS.gateway
    dsh.model.script = () => `It is ${key}, in ${dsh.folder}/x`
    const each = {
      type: 'map-agent',
      items: 'input.items',
      prompt: `{{ item }} ${key} ${dsh.folder}/y`,
      concurrency: 32,
    }
    const { id } = await flows.call('flow/put', { definition: flowOf({ input: INPUT, each }, 'input>each') })
    const run = await flows.run(undefined, { id, input: { key, items: Array.from({ length: 520 }, (_, n) => n) } })
    const pieces = await Array.fromAsync(exportPieces(cursor => flows.call('flow.runs/export', { id: run.id, cursor })))
    const exported = pieces.map(({ text }) => text).join('')
    expect([pieces.length, JSON.parse(exported).steps.length]).toEqual([2, 522])
    for (const text of [exported, (await flows.call('flow/export', { id })).text])
      expect(text).not.toContain(dsh.folder)
    const folder = dirname(storeOf(dsh, 'flow'))
    const stored = readdirSync(folder).flatMap(name =>
      name.startsWith('flow') ? readFileSync(join(folder, name), 'latin1') : [],
    )
    expect([exported, ...stored].filter(text => text.includes(key))).toHaveLength(0)
  })
})

describe('stopping and crashing', () => {
  it('stops mid-stream: no further request, and a final state that survives a restart', async () => {
    const { id } = await flows.start(
      flowOf({ a: 'hang', b: 'b', c: 'c', s: agent('hang', { preset: 'minimal' }) }, 'a>b b>c'),
    )
    await expect
      .poll(async () => (await flows.call('flow.runs/get', { id })).steps.map(step => step.preview))
      .toEqual(['half an answer ', 'half an answer '])
    expect((await flows.call('flow/cancel', { id })).status).toBe('cancelled')
    await expect.poll(open).toEqual([])
    await dsh.stop('SIGKILL')
    await dsh.start()
    const run = await flows.rested({ id })
    expect([run.status, statusesOf(run)]).toEqual(['cancelled', { a: 'cancelled', s: 'cancelled' }])
    expect(dsh.model.requests).toHaveLength(2)
  })

  it.each(['SIGKILL', 'SIGTERM'])(
    'after %s, resumes model calls, and holds commands, sessions and approvals for a person',
    async signal => {
      const cwd = join(dsh.folder, signal)
      mkdirSync(cwd)
      const each = { type: 'map-agent', items: "['1', '2', 'hang', '4']", prompt: '{{ item }}', concurrency: 1 }
      const calls = await flows.start(flowOf({ a: 'a', each, out: OUTPUT }, 'a>each each>out'))
      const slow = command('echo $$ >> pids; [ -e again ] || sleep 100')
      const acting = await flows.start(flowOf({ slow, after: 'after' }, 'slow>after'), { cwd, allowCommands: true })
      const asking = await flows.run(
        flowOf({ a: 'draft', ask: { type: 'approval', message: 'Send {{ a }}?' }, out: OUTPUT }, 'a>ask ask>out'),
      )
      const session = await flows.start(flowOf({ s: agent('hang in a session', { preset: 'minimal' }) }))
      const pids = () =>
        (existsSync(join(cwd, 'pids')) ? readFileSync(join(cwd, 'pids'), 'utf8').match(/\d+/g) : null) ?? []
      await expect.poll(() => [open().length, pids().length]).toEqual([2, 1])
      await dsh.stop(signal)
      dsh.model.requests.length = 0
      dsh.model.script = ({ prompt }) => `again ${prompt}`
      await dsh.start()

      expect((await flows.rested(calls)).outputs).toEqual({ out: ['<1>', '<2>', 'again hang', 'again 4'] })
      expect(await flows.rested(acting)).toMatchObject({ status: 'interrupted', holds: [{ path: 'slow' }] })
      expect(pids().map(Number).map(isRunning)).toEqual([false])
      expect((await flows.rested(session)).status).toBe('interrupted')
      await flows.call('flow.runs/decide', { id: session.id, path: 's', approve: false })
      expect((await flows.rested(session)).failure).toBe('s: It was interrupted, and not run again.')
      expect(flows.prompts()).toEqual(['hang', '4'])
      writeFileSync(join(cwd, 'again'), '')
      await flows.call('flow.runs/decide', { id: acting.id, path: 'slow', approve: true })
      expect([(await flows.rested(acting)).status, pids().length]).toEqual(['completed', 2])

      const step = { id: asking.id, path: 'ask' }
      expect(await flows.call('flow.runs/step', step)).toMatchObject({
        status: 'waiting',
        input: { message: 'Send <draft>?', value: '<draft>' },
      })
      await flows.call('flow.runs/decide', { ...step, approve: true, value: 'edited' })
      await expect(flows.call('flow.runs/decide', { ...step, approve: false })).rejects.toMatchObject({
        code: 'conflict',
      })
      expect((await flows.rested(asking)).outputs).toEqual({ out: 'edited' })
    },
  )

  // Last, since it leaves a passive host.
  it("leaves a dead host's run alone in a passive host, until it is asked to resume it", async () => {
    const { id } = await flows.start(flowOf({ a: 'a', b: 'hang', out: OUTPUT }, 'a>b b>out'))
    await expect.poll(flows.prompts).toEqual(['a', 'hang'])
    await dsh.stop('SIGKILL')
    dsh.model.script = () => 'resumed'
    dsh.boot.passive = true
    await dsh.start()
    expect([(await flows.call('flow.runs/get', { id })).status, flows.prompts()]).toEqual(['running', ['a', 'hang']])
    await flows.call('flow.runs/resume', { id })
    expect([(await flows.rested({ id })).outputs, flows.prompts()]).toEqual([{ out: 'resumed' }, ['a', 'hang', 'hang']])
  })
})
