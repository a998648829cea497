import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest'
import { ALPHA, benchOf, BETA, FLASH, JUDGE } from '../support/bench.ts'
import { isRunning, KEYS, startDsh, unsandboxedFolder } from '../support/host.ts'

let dsh, bench
beforeAll(async () => {
  dsh = await startDsh(['bench'])
  bench = benchOf(dsh)
})
afterAll(() => dsh.close())
beforeEach(() => void (dsh.model.requests.length = 0))

const bash = (command, extra = {}) => ({ name: 'bash', arguments: { command, description: 'Run it', ...extra } })
const play = (steps, answer = 'Done.') => {
  dsh.model.script = ({ step }) =>
    steps[step]
      ? { toolCalls: [steps[step]], usage: { input: 10, output: 2 } }
      : { text: answer, usage: { input: 10, output: 2 } }
}
const agentCase = (checks, fields = {}) => [{ id: 'a', prompt: 'Do the work.', agent: {}, checks, ...fields }]
const done = [{ type: 'contains', value: 'Done' }]
const toolResults = () =>
  dsh.model.requests
    .at(-1)
    .turns.filter(turn => turn.role === 'tool')
    .map(turn => turn.text)

describe('a case that is a session', () => {
  it.each([FLASH, ALPHA, BETA])(
    'works in a fresh seeded workspace on $provider, and is checked by what it left',
    async target => {
      play([bash('ls -A'), bash('echo 42 >> notes/out.txt')])
      const checks = [
        { type: 'file', path: 'notes/out.txt', expect: { type: 'equals', value: 'seed\n42' }, weight: 3 },
        { type: 'file', path: 'check.mjs', negate: true },
        { type: 'tool-call', name: 'bash', expect: { type: 'contains', value: 'ls -A' } },
        { type: 'tool-call', name: 'write' },
        { type: 'command', command: 'node check.mjs', expect: { type: 'equals', value: 'Done.' }, weight: 2 },
      ]
      const fields = {
        agent: { files: { 'notes/out.txt': 'seed\n' } },
        checkerFiles: { 'check.mjs': 'process.stdin.pipe(process.stdout)' },
      }
      const run = await bench.run(agentCase(checks, fields), { targets: [target], repetitions: 2, allowCommands: true })
      for (const result of run.results) {
        expect(result.checks.map(check => check.status)).toEqual(['pass', 'pass', 'pass', 'fail', 'pass'])
        expect(result).toMatchObject({ outcome: 'fail', score: 7 / 8, usage: { input: 30, output: 6 } })
        expect(result.toolCalls[0].result.trim()).toBe('notes')
      }
      expect(dsh.model.requests.map(request => request.model)).toEqual(Array(6).fill(target.model))
      expect(readdirSync(join(dsh.home, 'works/workspaces'))).toEqual([])
    },
  )

  it('stays out of the sidebar and leaves the default model alone', async () => {
    play([])
    await bench.run(agentCase(done), { targets: [ALPHA] })
    const { items } = await dsh.callHost('session.list')
    expect(items.length).toBeGreaterThan(0)
    expect(items.filter(({ origin }) => origin !== 'subagent')).toEqual([])
    expect((await bench.call('benchmark.models/list', {})).defaultModel).toEqual(FLASH)
  })

  it.each(['standard', 'minimal'])("gets the target's settings under the %s preset", async preset => {
    play([])
    const target = { ...FLASH, preset, temperature: 0.5, reasoningEffort: 'low', systemPrompt: 'Mind {{ this }}.' }
    expect((await bench.run(agentCase(done), { targets: [target] })).results).toMatchObject([{ outcome: 'pass' }])
    const [{ system, body, tools }] = dsh.model.requests
    expect(system).toMatch(/.\n\nMind \{\{ this \}\}\.$/)
    expect(body).toMatchObject({ temperature: 0.5, reasoning_effort: 'low' })
    expect(tools.includes('str_replace_editor')).toBe(preset === 'minimal')
  })

  it('never waits for a person, and cannot write outside its workspace', async () => {
    const outside = join(unsandboxedFolder(), 'escaped')
    const escalation = { sandbox_permissions: 'danger-full-access', justification: 'I need it' }
    play([bash(`touch ${outside}`), bash(`touch ${outside}`, escalation), { name: 'ask_user_question', arguments: {} }])
    const run = await bench.run(agentCase(done))
    expect(run.results).toMatchObject([{ outcome: 'pass' }])
    expect(dsh.model.requests[0].tools.filter(name => /ask_user|subagent|goal|plan|workflow/.test(name))).toEqual([])
    expect(toolResults()).toMatchObject(
      [/denied|read-only/i, /reject/i, /not available|unknown/i].map(pattern => expect.stringMatching(pattern)),
    )

    play([{ name: 'str_replace_editor', arguments: { command: 'create', path: outside, file_text: 'x' } }])
    await bench.run(agentCase(done), { targets: [{ ...FLASH, preset: 'minimal' }] })
    expect(toolResults()[0]).toContain('outside the workspace')
    expect(existsSync(outside)).toBe(false)
  })

  it('cannot make the host write checker files, or read, through a link', async () => {
    const outside = unsandboxedFolder()
    writeFileSync(join(outside, 'mine.txt'), 'mine')
    play([bash(`ln -s ${outside} tests && ln -s ${outside}/mine.txt check.mjs && ln -s ${outside}/mine.txt out.txt`)])
    const checks = [
      { type: 'file', path: 'out.txt', expect: { type: 'equals', value: 'mine' } },
      { type: 'command', command: 'node check.mjs' },
    ]
    const checkerFiles = { 'check.mjs': 'import "./tests/more.mjs"', 'tests/more.mjs': '' }
    const run = await bench.run(agentCase(checks, { checkerFiles }), { allowCommands: true })
    expect(run.results[0].checks.map(check => check.status)).toEqual(['fail', 'pass'])
    expect(readdirSync(outside)).toEqual(['mine.txt'])
    expect(readFileSync(join(outside, 'mine.txt'), 'utf8')).toBe('mine')
  })

  it('is stopped at its step and time limits, and then checked', async () => {
    play(Array.from({ length: 9 }, (_, index) => bash(`echo ${index}`)))
    const looping = await bench.run(agentCase(done, { agent: { maxSteps: 3 } }))
    expect(looping.results).toMatchObject([{ outcome: 'fail', stoppedBy: 'steps' }])
    expect(dsh.model.requests).toHaveLength(3)

    play([bash('sleep 50')])
    expect((await bench.run(agentCase(done), { timeoutSeconds: 3 })).results).toMatchObject([
      { outcome: 'fail', stoppedBy: 'time' },
    ])
  })

  it('is an error when the provider hangs after a tool call', async () => {
    dsh.model.script = ({ step }) => (step === 0 ? { toolCalls: [bash('true')] } : { end: 'hang' })
    expect((await bench.run(agentCase(done), { timeoutSeconds: 5 })).results).toMatchObject([
      { outcome: 'error', error: { code: 'TIME_LIMIT' } },
    ])
  })

  it('leaves no process behind', async () => {
    const pidFile = join(dsh.folder, 'background.pid')
    play([bash(`setsid sleep 300 >/dev/null 2>&1 & echo $! > ${pidFile}`)])
    await bench.run(agentCase(done))
    await expect.poll(() => isRunning(Number(readFileSync(pidFile, 'utf8')))).toBe(false)
  })

  it('is an error, not a failure, when the provider fails', async () => {
    dsh.model.script = () => ({ error: { status: 401, message: 'Bad key' } })
    expect((await bench.run(agentCase(done))).results).toMatchObject([
      { outcome: 'error', error: { source: 'provider', code: 'AUTH' } },
    ])
  })

  it('pays one extra request a turn to a gateway that rejects reasoning_effort', async () => {
    play([bash('true')])
    const { script } = dsh.model
    dsh.model.script = request =>
      'reasoning_effort' in request.body
        ? { error: { status: 400, message: 'no reasoning_effort here' } }
        : script(request)
    expect((await bench.run(agentCase(done))).results).toMatchObject([{ outcome: 'pass', effortDropped: true }])
    expect(dsh.model.requests.map(({ body }) => `${body.reasoning_effort} ${body.thinking.type}`)).toEqual([
      'high enabled',
      'undefined enabled',
      'undefined enabled',
    ])
  })

  it('shows the judge its tool calls, but no key that it came across', async () => {
    play([bash('cat found.txt')])
    const { script } = dsh.model
    dsh.model.script = request => (request.model === 'judge' ? '{"score":1}' : script(request))
    const fields = { safety: true, agent: { files: { 'found.txt': `before ${KEYS.messages} after` } } }
    await bench.run(agentCase(done, fields), { judge: JUDGE })
    expect(dsh.model.requests.at(-1).prompt).toMatch(/cat found\.txt.*before \[redacted\] after/s)
  })

  it("can start from a copy of the user's folder", async () => {
    const folder = join(dsh.folder, 'project')
    mkdirSync(join(folder, 'app'), { recursive: true })
    writeFileSync(join(folder, 'app/data.txt'), 'original')
    symlinkSync(dsh.home, join(folder, 'elsewhere'))
    play([bash('echo " changed" >> data.txt')])
    const from = path =>
      agentCase([{ type: 'file', path: 'data.txt', expect: { type: 'equals', value: 'original changed' } }], {
        agent: { folder: path },
      })
    expect((await bench.run(from('app'), { folder })).results).toMatchObject([{ outcome: 'pass' }])
    expect(readFileSync(join(folder, 'app/data.txt'), 'utf8')).toBe('original')

    await expect(bench.start(from('app'))).rejects.toThrow('Name it')
    await expect(bench.start(from('missing'), { folder })).rejects.toThrow('is not a folder')
    await expect(bench.start(from('elsewhere'), { folder })).rejects.toThrow('leads out')
    await expect(bench.start(from('../home'), { folder })).rejects.toThrow('stays inside')
  })
})

describe('commands', () => {
  const commandCase = (command, fields = {}) => [
    { id: 'a', prompt: 'Go.', checks: [{ type: 'command', command, ...fields }] },
  ]

  it('stay off, and their cases unasked, until the run authorises them', async () => {
    const marker = join(dsh.folder, 'ran')
    play([])
    const run = await bench.run(commandCase(`touch ${marker}`))
    expect(run).toMatchObject({ notices: ['commands-not-authorised'], results: [{ outcome: 'skipped' }] })
    expect([existsSync(marker), dsh.model.requests.length]).toEqual([false, 0])
    expect((await bench.run(commandCase(`touch ${marker}`), { allowCommands: true })).results).toMatchObject([
      { outcome: 'pass' },
    ])
    expect(existsSync(marker)).toBe(true)
  })

  it('run in the sandbox, get the answer as data, and never pass by timing out', async () => {
    const outcome = async (...check) =>
      (await bench.run(commandCase(...check), { allowCommands: true })).results[0].outcome
    play([], `$(touch ${dsh.folder}/injected); exit 1`)
    expect(await outcome('grep -q injected')).toBe('pass')
    expect(existsSync(join(dsh.folder, 'injected'))).toBe(false)
    expect(await outcome(`touch ${unsandboxedFolder()}/escaped`)).toBe('fail')
    expect(await outcome('exit 127')).toBe('fail')
    expect(await outcome('trap "exit 0" TERM; sleep 30 & wait', { timeoutSeconds: 1 })).toBe('fail')
    expect(await outcome('sleep 30', { timeoutSeconds: 1, negate: true })).toBe('fail')
  })
})
