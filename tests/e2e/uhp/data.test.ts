import { execFileSync } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { globSync, readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { isRunning, KEYS } from '../support/host.ts'
import { storeOf } from '../support/plugin-check.ts'
import {
  bash,
  citationsOf,
  eventsOf,
  gate,
  HANG,
  play,
  resultsOf,
  startUhp,
  textOf,
  type Uhp,
  uhpClient,
  write,
} from '../support/uhp.ts'

let uhp: Uhp
let api: Uhp['api']
beforeAll(async () => ({ api } = uhp = await startUhp()))
afterAll(() => uhp.dsh.close())

const PNG = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=='
const saying = (text: string, ...parts: object[]) => [
  { role: 'user', content: [{ type: 'input_text', text }, ...parts] },
]
const sessionOf = response => `/sessions/${response.metadata.session_id}`
const after = response => ({ previous_response_id: response.id })

describe('files', () => {
  it('go in by upload and inline, and come out with the same bytes', async () => {
    const bytes = randomBytes(3_000_000)
    const upload = await api.upload('数据.bin', bytes)
    expect(upload).toMatchObject({ filename: '数据.bin', bytes: bytes.length })
    const inline = { type: 'input_file', filename: '../../note.txt', file_data: 'data:text/plain;base64,aGk=' }
    const prompt = play(bash('mkdir out; cp 数据.bin out/副本.bin; cat note.txt note-2.txt'), 'Copied.')
    const response = await api.run(saying(prompt, { type: 'input_file', file_id: upload.id }, inline, inline))
    expect(uhp.requestsFor(prompt)[0].prompt).toContain('- "数据.bin"\n- "note.txt"\n- "note-2.txt"')
    expect(resultsOf(response)[0]).toContain('hihi')
    const [citation, ...others] = citationsOf(response)
    expect([citation.filename, others]).toEqual(['out/副本.bin', []])
    const download = await fetch(citation.download_url, { headers: { authorization: `Bearer ${api.token}` } })
    expect(Buffer.from(await download.arrayBuffer()).equals(bytes)).toBe(true)
    expect(download.headers.get('x-content-type-options')).toBe('nosniff')
    expect(download.headers.get('content-disposition')).toContain(encodeURIComponent('副本.bin'))
    const preview = `/containers/${citation.container_id}/files/${citation.file_id}/pdf`
    expect(await api.refusal('GET', preview)).toBe('501 preview_unavailable')
  })

  it('of earlier tasks stay listed and unchanged, and all come in one archive', async () => {
    const first = await api.run(play(bash('printf one > a.txt; printf kept > b.txt'), 'Done.'))
    const second = await api.run(play(bash('printf two > a.txt; rm b.txt; touch empty'), 'Done.'), after(first))
    expect(citationsOf(second).map(file => file.filename)).toEqual(['a.txt', 'empty'])
    expect(String(await api.bytes(citationsOf(first)[0].download_url))).toBe('one')
    const { files } = await api.get(`${sessionOf(first)}/files`)
    expect(files.map(file => `${file.filename} ${file.bytes}`)).toEqual(['a.txt 3', 'b.txt 4', 'empty 0'])
    const archive = await api.bytes(`${sessionOf(first)}/files/archive`)
    // Entries are stored, not compressed, so each one's bytes follow its name.
    expect(archive.toString('latin1')).toMatch(/^PK[^]*a\.txttwoPK[^]*b\.txtkeptPK[^]*emptyPK/)
    expect(archive.readUInt16LE(archive.length - 12)).toBe(3)
  })

  it('are never read or written through a link, and hold no key', async () => {
    const outside = join(uhp.dsh.folder, 'private.txt')
    writeFileSync(outside, 'private')
    const command = `ln -s ${outside} link.txt; ln -s ${uhp.dsh.folder} up; mkfifo pipe; echo "a ${KEYS.gateway} b" > env.txt`
    const first = await api.run(play(bash(command), 'Done.'))
    const [citation, ...others] = citationsOf(first)
    expect([others, String(await api.bytes(citation.download_url))]).toEqual([[], 'a [redacted] b\n'])
    const inline = { type: 'input_file', filename: 'link.txt', file_data: 'data:,new' }
    const second = await api.run(saying(play(bash('cat link.txt link-2.txt'), 'Done.'), inline), after(first))
    expect(resultsOf(second)[0]).toContain('privatenew')
    const elsewhere = (await api.get(sessionOf(await api.run('Hi.')))).container_id
    for (const [container, file] of [
      [elsewhere, citation.file_id],
      [citation.container_id, 'link.txt'],
      [citation.container_id, '..%2Fbaseline.json'],
    ]) {
      expect(await api.refusal('GET', `/containers/${container}/files/${file}/content`)).toBe('404 file_not_found')
    }
  })

  it('that are images reach a model that can see, and a text-only one as files', async () => {
    const seeing = {
      api: 'openai-completions',
      baseURL: uhp.dsh.model.url,
      apiKeyEnv: 'GATEWAY_API_KEY',
      models: [{ id: 'eye', input: ['text', 'image'] }],
    }
    await uhp.dsh.callHost('settings.update', { ns: 'llm-pi-ai', patch: { providers: { seeing } } })
    const { id } = await api.upload('dot.png', Buffer.from(PNG, 'base64'))
    const images = [
      { type: 'input_image', image_url: `data:image/png;base64,${PNG}` },
      { type: 'input_image', file_id: id },
    ]
    const [seen, unseen] = [play('A dot.'), play('No idea.')]
    await api.run(saying(seen, ...images), { model: 'seeing/eye' })
    expect(JSON.stringify(uhp.requestsFor(seen)[0].body).match(/data:image\//g)).toHaveLength(2)
    const blind = await api.run(saying(unseen, images[1]))
    expect(blind).toMatchObject({
      status: 'completed',
      metadata: { warnings: [expect.stringContaining('takes no images')] },
    })
    expect(uhp.requestsFor(unseen)[0].prompt).toContain('"dot.png" (an image, which you cannot see)')
  })

  it("past a task's limit stay in the workspace, with a warning", async () => {
    const response = await api.run(play(bash('for n in $(seq 1002); do echo $n > $n; done'), 'Done.'))
    expect(citationsOf(response)).toHaveLength(1_000)
    expect(response.metadata.warnings).toEqual([expect.stringMatching(/^2 changed files/)])
  })

  it('past the limit are refused, and leave nothing', async () => {
    const uploads = () => readdirSync(join(uhp.dsh.home, 'works/uhp/uploads'))
    const before = uploads()
    const form = new FormData()
    form.set('file', new File([new Uint8Array(100 * 1024 * 1024 + 1)], 'large.bin'))
    const response = await api.send('POST', '/files', form)
    expect([response.status, (await response.json()).error]).toMatchObject([
      413,
      { code: 'file_too_large', detail: { max_bytes: 104_857_600 } },
    ])
    expect(await api.refusal('POST', '/responses', { input: 'x'.repeat(32 * 1024 * 1024) })).toBe('413 file_too_large')
    const cut = '--b\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\nhalf'
    expect(
      await api.refusal('POST', '/files', cut, { headers: { 'content-type': 'multipart/form-data; boundary=b' } }),
    ).toBe('400 invalid_input')
    expect(await api.refusal('POST', '/files', new FormData())).toBe('400 invalid_input')
    expect(uploads()).toEqual(before)
  })
})

it.each([
  ['broken JSON', '{"input":'],
  ['a list', '[]'],
  ['no input', {}],
  ['empty input', { input: ' ' }],
  ['a wrong type', { input: 'Hi', stream: 'yes' }],
  ['a resume item', { input: [{ type: 'resume' }] }],
  ['damaged base64', { input: saying('Hi', { type: 'input_file', file_data: 'data:;base64,a*b' }) }],
  ['an image that is none', { input: saying('Hi', { type: 'input_image', image_url: 'data:image/png;base64,aGk=' }) }],
  ['deep nesting', `{"input":"Hi","metadata":{"a":${'['.repeat(5_000)}${']'.repeat(5_000)}}}`],
])('refuses %s before any work', async (_name, body) => {
  const before = uhp.dsh.model.requests.length
  expect(await api.refusal('POST', '/responses', body)).toBe('400 invalid_input')
  expect(uhp.dsh.model.requests).toHaveLength(before)
})

describe('scope', () => {
  let routes: string[]
  let made
  beforeAll(async () => {
    const harness = await api.harness({ skills: [{ name: 'a', content: 'A' }] })
    const response = await api.run(play(write('a.txt', 'a'), 'Done.'), harness)
    made = { harness, response, upload: await api.upload('a.txt', 'a') }
    const [{ container_id, file_id }] = citationsOf(response)
    const under = (path: string, ends: string) => ends.split(',').map(end => end.replace(/^(\w+) ?/, `$1 ${path}`))
    routes = [
      ...under(
        `/harnesses/${harness.metadata.harness_id}`,
        'GET,PUT,DELETE,GET /models,GET /events,GET /skills/a/files',
      ),
      ...under(`/responses/${response.id}`, 'GET,DELETE,GET /input_items,POST /cancel'),
      ...under(
        sessionOf(response),
        'GET,DELETE,GET /turns,GET /files,GET /files/archive,POST /cancel,GET /share,POST /share,DELETE /share',
      ),
      ...under(`/containers/${container_id}/files/${file_id}`, 'GET /content,GET /pdf'),
      ...under(`/files/${made.upload.id}`, 'GET,DELETE,GET /content'),
      `DELETE /traces/${response.metadata.session_id}`,
    ]
  })

  it('needs a token on every route but discovery', async () => {
    for (const route of [
      ...routes,
      'GET /models',
      'GET /harnesses',
      'POST /harnesses',
      'POST /responses',
      'GET /sessions',
      'POST /files',
    ]) {
      const [method, path] = route.split(' ')
      expect(await api.refusal(method, path, undefined, { headers: { authorization: '' } }), route).toBe(
        '401 missing_credential',
      )
      expect(await uhpClient(() => uhp.base, 'uhp_wrong').refusal(method, path), route).toBe('401 invalid_credential')
    }
    expect((await (await fetch(`${uhp.base}/uhp`)).json()).conformance_class).toBe('full')
    expect(await api.refusal('GET', '/uhp', undefined, { headers: { 'uhp-version': '2020-01-01' } })).toBe(
      '400 unsupported_protocol_version',
    )
    expect(await api.refusal('GET', '/nothing')).toBe('404 dshworks_not_found')
  })

  it('gives another client 404 everywhere', async () => {
    const other = await uhp.clientNamed('stranger')
    for (const route of routes)
      expect(await other.refusal(...route.split(' ')), route).toMatch(
        /^404 (?:harness|response|session|file)_not_found$/,
      )
    const inputs = [
      after(made.response),
      made.harness,
      { input: saying('Hi', { type: 'input_file', file_id: made.upload.id }) },
    ]
    for (const fields of inputs)
      expect(await other.refusal('POST', '/responses', { input: 'Hi', ...fields })).toMatch(/^404/)
    expect((await other.get('/sessions')).sessions).toEqual([])
    expect((await other.get('/harnesses')).harnesses).toMatchObject([{ name: 'Default' }])
  })

  it('passes to a new token of the same name, and ends when a token is revoked', async () => {
    const heir = await uhp.clientNamed('first')
    expect(await heir.get(`/responses/${made.response.id}`)).toEqual(made.response)
    await uhp.call('uhp.tokens/revoke', { id: (await uhp.call('uhp.tokens/list', {})).at(-1).id })
    expect(await heir.refusal('GET', '/models')).toBe('401 invalid_credential')
  })
})

describe('sessions', () => {
  it('are paged, with a null cursor on a last page that is exactly full', async () => {
    const pager = await uhp.clientNamed('pager')
    for (const title of ['A', 'B', 'C', 'D']) await pager.run(title)
    const first = await pager.get('/sessions?limit=2&cursor=')
    const last = await pager.get(`/sessions?limit=2&cursor=${first.next_cursor}`)
    expect([[...first.sessions, ...last.sessions].map(({ title }) => title).join(''), last.next_cursor]).toEqual([
      'DCBA',
      null,
    ])
  })

  it("each have a workspace, yet add no folder to those that DSH searches for every session's log", async () => {
    const workspaces = new Set((await uhp.dsh.callHost('session.list')).items.map(({ cwd }) => cwd))
    expect(workspaces.size).toBeGreaterThan(3)
    expect(readdirSync(join(uhp.dsh.home, 'sessions'))).toHaveLength(1)
  })

  it('are shared read-only, redacted and as text, until the link is revoked', async () => {
    const response = await api.run(`${play('See /home/ada/notes and sk-abcdefghij0123456789')} <script>1</script>`)
    const { id, url } = await api.ok('POST', `${sessionOf(response)}/share`)
    expect((await api.get(`${sessionOf(response)}/share`)).url).toBe(url)
    expect((await (await fetch(url)).json()).turns).toMatchObject([{ output_text: 'See [path] and [redacted]' }])
    const page = await fetch(url, { headers: { accept: 'text/html' } })
    expect(page.headers.get('x-frame-options')).toBe('DENY')
    expect(await page.text()).toContain('&lt;script&gt;')
    for (const method of ['POST', 'DELETE']) expect((await fetch(url, { method })).status).toBe(404)
    expect(await uhpClient(() => uhp.base, id).refusal('GET', sessionOf(response))).toBe('401 invalid_credential')
    await api.ok('DELETE', `${sessionOf(response)}/share`)
    expect((await fetch(url)).status).toBe(404)
    expect((await api.ok('POST', `${sessionOf(response)}/share`)).url).not.toBe(url)
  })

  it.each([
    ['one session', async response => (await api.get(sessionOf(response))).status],
    ['the list', async () => (await api.get('/sessions')).sessions[0].status],
    ['the settings page', async () => (await uhp.call('uhp.tasks/list', { limit: 1 })).items[0].status],
  ])('whose task ran in another host, which has died, show as failed in %s', async (_where, statusOf) => {
    const response = await api.run('Hi.')
    const store = new DatabaseSync(storeOf(uhp.dsh, 'uhp'), { timeout: 10_000 })
    store.exec(`
      UPDATE responses SET owner = 'gone', head = json_set(head, '$.status', 'in_progress') WHERE id = '${response.id}';
      UPDATE sessions SET status = 'in_progress' WHERE id = '${response.metadata.session_id}'`)
    store.close()
    expect(await statusOf(response)).toBe('failed')
  })

  it.each(['sessions', 'traces'])(
    'deleted through /%s are cancelled, unreadable and gone from the disk',
    async alias => {
      const first = await api.run(play(write('a.txt', 'a'), 'Done.'))
      const prompt = play(HANG)
      await uhp.begin(prompt, after(first))
      const { url } = await api.ok('POST', `${sessionOf(first)}/share`)
      const { session_id: id } = first.metadata
      const { sessionId, cwd } = await uhp.lastSession()
      const onDisk = () => globSync([`sessions/*/${sessionId}`, `works/uhp/sessions/${id}`, cwd], { cwd: uhp.dsh.home })
      expect(onDisk()).toHaveLength(3)
      await api.ok('DELETE', `/${alias}/${id}`)
      await expect.poll(() => uhp.requestsFor(prompt)[0].state).toBe('aborted')
      for (const path of [
        sessionOf(first),
        `/responses/${first.id}`,
        citationsOf(first)[0].download_url.replace(uhp.base, ''),
      ]) {
        expect(await api.refusal('GET', path)).toMatch(/^404/)
      }
      expect([(await fetch(url)).status, onDisk()]).toEqual([404, []])
      await uhp.dsh.callHost('session.list')
    },
  )
})

describe('the listener', () => {
  it('refuses an address off loopback without TLS, and a taken port, and goes on as it was', async () => {
    const port = Number(new URL(uhp.base).port)
    await uhp.call('uhp.listener/set', { enabled: true, host: '127.0.0.1', port })
    const held = gate()
    const waiting = await api.send('POST', '/responses', { input: play(held.step), stream: true })
    for (const host of ['0.0.0.0', '::', '127.0.0.1.example.invalid']) {
      await expect(uhp.call('uhp.listener/set', { enabled: true, host, port })).rejects.toThrow('needs TLS')
    }
    await expect(uhp.call('uhp.listener/lease', { host: '127.0.0.1', port })).rejects.toThrow('is taken')
    const taken = Number(new URL(uhp.dsh.url).port)
    await expect(uhp.call('uhp.listener/set', { enabled: true, host: '127.0.0.1', port: taken })).rejects.toThrow(
      'is taken',
    )
    held.open()
    expect((await Array.fromAsync(eventsOf(waiting))).at(-1).type).toBe('response.completed')
    expect((await api.run('Hi.')).status).toBe('completed')
  })

  it('serves TLS', async () => {
    const tls = { cert: join(uhp.dsh.folder, 'cert.pem'), key: join(uhp.dsh.folder, 'key.pem') }
    const address = { host: '127.0.0.1', port: 0, tls }
    await expect(uhp.call('uhp.listener/lease', address)).rejects.toThrow('cannot be used')
    const subject = ['-subj', '/CN=test', '-addext', 'subjectAltName=IP:127.0.0.1']
    execFileSync(
      'openssl',
      ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-keyout', tls.key, '-out', tls.cert, ...subject],
      { stdio: 'pipe' },
    )
    const { id, url } = await uhp.call('uhp.listener/lease', address)
    const ask = `console.log((await (await fetch('${url}/v1/uhp')).json()).protocol)`
    const answer = execFileSync(process.execPath, ['--input-type=module', '-e', ask], {
      env: { NODE_EXTRA_CA_CERTS: tls.cert },
    })
    expect([url.slice(0, 6), String(answer)]).toEqual(['https:', 'uhp\n'])
    await uhp.call('uhp.listener/release', { id })
  })
})

it.each(['SIGKILL', 'SIGTERM'] as const)(
  'after %s, all is still there, and a task that was cut off has failed',
  async signal => {
    const upload = await api.upload('in.txt', 'uploaded')
    const [one, key] = [play(write('a.txt', 'a'), 'Remember the owl.'), { headers: { 'idempotency-key': signal } }]
    const done = await api.run(one, {}, key)
    const prompt = play(bash('printf half > half.txt; nohup sleep 600 >/dev/null 2>&1 & echo $!'), HANG)
    const cut = await uhp.begin(prompt, {}, 2)
    const stored = `SELECT 1 FROM outputs WHERE response_id = '${cut.id}' AND item LIKE '%So far%'`
    const store = new DatabaseSync(storeOf(uhp.dsh, 'uhp'), { readOnly: true })
    await expect.poll(() => store.prepare(stored).get()).toBeDefined()
    store.close()
    await uhp.restart(signal)

    expect([await api.get(`/responses/${done.id}`), await api.run(one, {}, key)]).toEqual([done, done])
    expect(String(await api.bytes(citationsOf(done)[0].download_url))).toBe('a')
    const failed = await api.get(`/responses/${cut.id}`)
    expect([failed.status, failed.error.code, textOf(failed)]).toEqual(['failed', 'harness_error', 'So far '])
    expect(isRunning(Number.parseInt(resultsOf(failed)[0]))).toBe(false)
    expect((await api.get(`${sessionOf(cut)}/files`)).files).toMatchObject([{ filename: 'half.txt' }])
    expect(uhp.requestsFor(prompt)).toHaveLength(2)

    const next = play(bash('cat a.txt in.txt'), 'Done.')
    const continued = await api.run(saying(next, { type: 'input_file', file_id: upload.id }), after(done))
    expect(resultsOf(continued)[0]).toContain('auploaded')
    expect(JSON.stringify(uhp.requestsFor(next)[0].turns)).toContain('Remember the owl.')
    const again = play('Back.')
    expect(textOf(await api.run(again, after(cut)))).toBe('Back.')
    expect(uhp.requestsFor(again)[0].prompt).toContain(prompt)
  },
)
