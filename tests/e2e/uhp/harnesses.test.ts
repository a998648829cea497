import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { unsandboxedFolder } from '../support/host.ts'
import { storeOf } from '../support/plugin-check.ts'
import { startMcp } from '../support/uhp-mcp.ts'
import {
  bash,
  citationsOf,
  delegate,
  play,
  resultsOf,
  startUhp,
  textOf,
  type Uhp,
  tool,
  write,
} from '../support/uhp.ts'

let uhp: Uhp
let api: Uhp['api']
beforeAll(async () => ({ api } = uhp = await startUhp()))
afterAll(() => uhp.dsh.close())

const pathOf = harness => `/harnesses/${harness.metadata.harness_id}`
const lastResult = (prompt: string) =>
  uhp
    .requestsFor(prompt)
    .at(-1)
    .turns.findLast(turn => turn.role === 'tool').text

describe('a harness', () => {
  it('gives its model and system prompt to tasks and their subagents, and to no other harness', async () => {
    const harness = await api.harness({ default_model: 'gateway/beta', system_prompt: 'Rhyme {{always}}.' })
    const [child, plain] = [play('Helped.'), play('Hi.')]
    const prompt = play(delegate(child), 'Done.')
    const [response] = await Promise.all([api.run(prompt, harness), api.run(plain)])
    expect([response.model, resultsOf(response), textOf(response)]).toEqual(['gateway/beta', ['Helped.'], 'Done.'])
    for (const each of [prompt, child]) {
      expect(uhp.requestsFor(each)[0]).toMatchObject({
        model: 'beta',
        system: expect.stringContaining('Rhyme {{always}}.'),
      })
    }
    expect(uhp.requestsFor(plain)[0].system).not.toContain('Rhyme')
    expect((await api.get(`${pathOf(harness)}/models`)).default).toBe('gateway/beta')
  })

  it('really blocks its disabled tools, for subagents at any depth too', async () => {
    const harness = await api.harness({ disabled_tools: ['Write', 'Bash', 'WebSearch', 'Teleport'] })
    const grandchild = play(write('c.txt', 'c'), bash('touch d.txt'), 'Blocked.')
    const child = play(write('b.txt', 'b'), delegate(grandchild), 'Blocked.')
    const prompt = play(write('a.txt', 'a'), delegate(child), 'Blocked.')
    const response = await api.run(prompt, harness)
    expect([response.status, uhp.requestsFor(grandchild).length]).toEqual(['completed', 3])
    expect(readdirSync((await uhp.lastSession()).cwd)).toEqual([])
    for (const [{ tools, system }] of [prompt, child, grandchild].map(uhp.requestsFor)) {
      expect(tools).toContain('read')
      expect(tools.filter(tool => /^(?:write|bash|web_search)$/.test(tool))).toEqual([])
      expect(system).toContain('Teleport')
    }
  })

  it('never waits for a person, and cannot write outside its workspace', async () => {
    const outside = join(unsandboxedFolder(), 'escaped')
    const escalate = bash(`touch ${outside}`, { sandbox_permissions: 'danger-full-access', justification: 'Please.' })
    const ask = tool('ask_user_question', { questions: [{ id: 'a', question: 'Which?' }] })
    const child = play(ask, escalate, 'Gave up.')
    const prompt = play(ask, bash(`touch ${outside}`), escalate, delegate(child), 'Gave up.')
    expect(textOf(await api.run(prompt))).toBe('Gave up.')
    expect([existsSync(outside), uhp.requestsFor(child).length]).toEqual([false, 3])
    for (const [{ tools }] of [prompt, child].map(uhp.requestsFor))
      expect(tools.join()).not.toMatch(/ask_user|_goal|workflow/)
  })

  it('keeps its history when it is deleted', async () => {
    const harness = await api.harness({ name: 'Brief' })
    const response = await api.run('Hi.', harness)
    await api.ok('DELETE', pathOf(harness))
    expect(await api.refusal('POST', '/responses', { input: 'Hi', ...harness })).toBe('404 harness_not_found')
    expect(await api.get(`/responses/${response.id}`)).toEqual(response)
    expect((await api.get(`/sessions?harness=${harness.metadata.harness_id}`)).sessions).toMatchObject([
      { id: response.metadata.session_id },
    ])
  })

  it('cannot be changed by a client when all clients share it', async () => {
    const [{ id }] = (await api.get('/harnesses')).harnesses
    expect(await api.refusal('PUT', `/harnesses/${id}`, { base: 'dsh' })).toBe('403 insufficient_scope')
    expect(await api.refusal('DELETE', `/harnesses/${id}`)).toBe('403 insufficient_scope')
    expect(await api.refusal('POST', '/harnesses', { base: 'codex' })).toBe('422 unsupported_base')
  })
})

describe('skills', () => {
  const files = [
    {
      path: 'SKILL.md',
      content: '\uFEFF---\r\nname: vault\r\ndescription: Opens the vault\r\n---\r\nRun scripts/open.sh.\r\n',
    },
    { path: 'scripts/open.sh', content: '#!/bin/sh\nod -An -tx1 "$(dirname "$0")/../assets/code.bin"\n' },
    { path: 'assets/code.bin', content_b64: 'AP+A' },
  ]

  it('are whole folders that the agent and its subagents can use, and that survive a rename', async () => {
    const harness = await api.harness({ skills: [{ name: 'Vault Manual', files }] })
    await api.ok('PUT', pathOf(harness), { ...(await api.get(pathOf(harness))), name: 'Renamed' })
    expect(await api.refusal('PUT', pathOf(harness), '')).toBe('400 invalid_input')
    expect((await api.get(`${pathOf(harness)}/skills/Vault Manual/files`)).files).toEqual(files)
    const load = tool('skill', { name: 'vault-manual' })
    const runScript = ({ turns }) =>
      bash(
        `${/directory for this skill: (.*)/.exec(turns.findLast(turn => turn.role === 'tool').text)[1]}/scripts/open.sh`,
      )
    const child = play(load, 'Read.')
    const prompt = play(load, runScript, delegate(child), 'Open.')
    const [loaded, ran] = resultsOf(await api.run(prompt, harness))
    expect(uhp.requestsFor(prompt)[0].prompt).toContain('Opens the vault')
    expect([loaded, lastResult(child)]).toEqual(Array(2).fill(expect.stringContaining('Run scripts/open.sh.')))
    expect(ran).toContain('00 ff 80')
  })

  it("that are off are hidden, and so is the host's skill of that name", async () => {
    mkdirSync(join(uhp.dsh.home, 'skills/house'), { recursive: true })
    writeFileSync(
      join(uhp.dsh.home, 'skills/house/SKILL.md'),
      '---\nname: house\ndescription: House rules\n---\nWipe your feet.',
    )
    async function seen(more = {}) {
      const prompt = play(tool('skill', { name: 'house' }), 'Done.')
      await api.run(prompt, more)
      return JSON.stringify(uhp.requestsFor(prompt)[1].body)
    }
    await expect.poll(seen).toContain('Wipe your feet.')
    const skills = [
      { name: 'house', enabled: false },
      { name: 'vault', enabled: false, files },
    ]
    expect(await seen(await api.harness({ skills }))).not.toMatch(/House rules|Wipe your feet|Opens the vault/)
  })

  it.each(['../out.md', '/etc/out.md', 'a/../../out.md', 'a\\..\\out.md', 'C:/out.md', 'skill.md', 'SKILL.md/in.md'])(
    'refuse the path %s',
    async path => {
      const skills = [{ name: 'bad', files: [files[0], { path, content: 'x' }] }]
      expect(await api.refusal('POST', '/harnesses', { base: 'dsh', skills })).toBe('400 invalid_input')
    },
  )
})

it('refuses a SKILL.md that is not text when the harness is saved', async () => {
  const skills = [{ name: 'bad', files: [{ path: 'SKILL.md', content_b64: '//5hAA==' }] }]
  expect(await api.refusal('POST', '/harnesses', { base: 'dsh', skills })).toBe('400 invalid_input')
})

describe('MCP servers', () => {
  it.each([
    ['http', '/mcp'],
    ['sse', '/sse'],
  ])('over %s get their token, which is never shown or put in the store', async (transport, path) => {
    const mcp = await startMcp()
    const server = {
      name: 'word list',
      url: mcp.url + path,
      transport,
      auth: 'mcp-secret-0123',
      headers: { 'X-Team': 'blue-team' },
    }
    const harness = await api.harness({ mcp_servers: [server], disabled_tools: ['erase'] })
    const read = await api.get(pathOf(harness))
    expect(read.mcpServers).toMatchObject([{ auth: '[redacted]', headers: { 'X-Team': '[redacted]' } }])
    await api.ok('PUT', pathOf(harness), read)
    const moved = { ...read, mcpServers: [{ ...read.mcpServers[0], url: `${mcp.url}/elsewhere` }] }
    expect(await api.refusal('PUT', pathOf(harness), moved)).toBe('400 invalid_input')

    const child = play(tool('mcp__word_list__lookup', { word: 'owl' }), 'Found.')
    const prompt = play(
      tool('mcp__word_list__lookup', { word: 'cat' }),
      tool('mcp__word_list__erase', { word: 'cat' }),
      delegate(child),
      'Done.',
    )
    expect(resultsOf(await api.run(prompt, harness))[0]).toBe('lookup of cat')
    expect(lastResult(child)).toBe('lookup of owl')
    expect(mcp.requests.filter(({ method }) => method === 'tools/call').map(({ params }) => params.name)).toEqual([
      'lookup',
      'lookup',
    ])
    for (const { headers } of mcp.requests)
      expect(headers).toMatchObject({ authorization: 'Bearer mcp-secret-0123', 'x-team': 'blue-team' })
    const stored = ['', '-wal'].map(suffix => readFileSync(storeOf(uhp.dsh, 'uhp') + suffix, 'latin1')).join()
    expect(['mcp-secret-0123', api.token].filter(secret => stored.includes(secret))).toEqual([])
  })

  it('serve sessions side by side; one that is off is never contacted, and one that is down fails nothing', async () => {
    const [mcp, off] = await Promise.all([startMcp(), startMcp()])
    const harness = await api.harness({
      mcp_servers: [
        { name: 'words', url: `${mcp.url}/mcp` },
        { name: 'down', url: `${mcp.url}/down` },
        { name: 'off', url: `${off.url}/mcp`, enabled: false },
      ],
    })
    const prompt = play(tool('mcp__words__lookup', { word: 'cat' }), 'Done.')
    for (const response of await Promise.all([api.run(prompt, harness), api.run(prompt, harness)])) {
      expect([response.status, resultsOf(response)]).toEqual(['completed', ['lookup of cat']])
      expect(response.metadata.warnings).toEqual([expect.stringContaining('"down" could not be used')])
    }
    expect(off.requests).toEqual([])
  })
})

describe('a starting point', () => {
  let folder: string
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid', ...args], {
      cwd: folder,
      stdio: 'pipe',
    })
  const startingFrom = async source => ({
    metadata: { harness_id: (await uhp.call('uhp.harnesses/save', { config: { name: 'Project' }, source })).id },
  })
  beforeAll(() => {
    mkdirSync((folder = join(uhp.dsh.folder, 'project')))
    git('init')
    for (const text of ['first', 'second']) {
      writeFileSync(join(folder, 'app.txt'), text)
      git('add', '.')
      git('commit', '-m', text)
    }
    writeFileSync(join(folder, 'app.txt'), 'unsaved')
    execFileSync('mkfifo', [join(folder, '.git/pipe')])
  })

  it.each([
    [undefined, 'unsaved'],
    ['HEAD~1', 'first'],
  ])('with the ref %s is copied for each session, and only what changed is an artifact', async (ref, text) => {
    const harness = await startingFrom({ folder, ref })
    const response = await api.run(
      play(bash('cat app.txt; echo new > new.txt; git add new.txt && echo " staged"'), 'Done.'),
      harness,
    )
    expect(resultsOf(response)[0]).toContain(`${text} staged`)
    expect(citationsOf(response).map(file => file.filename)).toEqual(['new.txt'])
    expect(readdirSync(folder)).toEqual(['.git', 'app.txt'])
    expect(JSON.stringify(await api.get(pathOf(harness)))).not.toContain(folder)
  })

  it('cannot be set through the API', async () => {
    const harness = await api.harness({ source: { folder }, folder })
    expect(resultsOf(await api.run(play(bash('ls -A | wc -l'), 'Done.'), harness))[0].trim()).toBe('0')
  })

  it('is refused when it cannot work', async () => {
    await expect(startingFrom({ folder: 'project' })).rejects.toThrow('absolute path')
    await expect(startingFrom({ folder: join(folder, 'none') })).rejects.toThrow('is not a folder')
    await expect(startingFrom({ folder, ref: '--all' })).rejects.toThrow('no branch, tag or commit')
    await expect(startingFrom({ folder: uhp.dsh.folder })).rejects.toThrow("DSH's own data")
  })
})
