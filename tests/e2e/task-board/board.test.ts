import { readdirSync, readFileSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { exportPieces } from '@dsh-works/kit'
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest'
import { KEYS, startDsh } from '../support/host.ts'
import { storeOf } from '../support/plugin-check.ts'
import { boardOf, folderIn, latestRequest, obedientAgent, openGate, PNG, repositoryIn } from '../support/task-board.ts'

let dsh, board, place
beforeAll(async () => {
  dsh = await startDsh(['task-board'], obedientAgent)
  board = boardOf(dsh)
  place = folderIn(dsh.folder)
})
afterAll(() => dsh.close())
afterEach(async () => {
  dsh.model.script = obedientAgent
  await board.clear()
})

const manual = (title, fields = {}) => board.call('create', { kind: 'manual', title, ...fields })
const edit = ({ id, revision, kind, title, prompt, cwd, dependsOn }, change) =>
  board.call('edit', { id, revision, kind, title, prompt, cwd, dependsOn, ...change })
const streaming = card => expect.poll(() => board.requests(card).at(-1)?.state).toBe('open')
const addImage = () => board.call('addImage', { name: 'dot.png', mediaType: 'image/png', data: PNG })
const exported = async () =>
  (await Array.fromAsync(exportPieces(cursor => board.call('export', { cursor })))).map(({ text }) => text).join('')

describe('a card', () => {
  it('is moved by hand when it is manual, and calls no model', async () => {
    const card = await manual('Water the plants', { start: true })
    for (const to of ['failed', 'review', 'completed', 'initialized'])
      expect((await board.act('move', card, { to })).status).toBe(to)
    await expect(board.act('followUp', card, { text: 'Hello' })).rejects.toThrow('has no agent')
    expect(board.requests(card)).toEqual([])
  })

  it('gives the agent its criteria, and takes feedback into a second round of the same session', async () => {
    const card = await board.run(place, 'RUN echo {{ x }} > out.txt', {
      title: 'Write it',
      criteria: ['Is short', 'Is kind'],
    })
    expect(card).toMatchObject({ status: 'review', rounds: 1, usage: { input: 200, output: 20 } })
    expect(latestRequest(board.requests(card)[0]).text).toMatch(
      /^# Task #\d+: Write it\n\nRUN echo {{ x }}.*## Acceptance criteria\n\n- Is short\n- Is kind/s,
    )
    await expect(board.act('reject', card)).rejects.toThrow('Say what should change')
    await board.act('tick', card, { criterion: 'Is short', met: true })
    await board.act('reject', card, {
      feedback: 'Be kinder.',
      comments: [{ path: 'out.txt', line: 1, code: '{{ x }}', text: 'Not this.' }],
    })

    expect(await board.settled(card)).toMatchObject({
      status: 'review',
      rounds: 2,
      met: [],
      sessionId: card.sessionId,
      usage: { input: 300 },
    })
    const second = board.requests(card).at(-1)
    expect(second.step).toBe(2)
    expect(latestRequest(second).text).toBe(
      'The reviewer sent your work back.\n\nBe kinder.\n\nOn out.txt, line 1:\n\n```\n{{ x }}\n```\n\nNot this.\n\nThe reviewer has not accepted these criteria yet:\n\n- Is kind',
    )
    expect(await board.rounds(card)).toMatchObject([
      { cause: 'start', answers: ['Done after 1 step(s).'], usage: { input: 200 }, outcome: 'finished' },
      { cause: 'feedback', answers: ['Done after 0 step(s).'], usage: { input: 100 } },
    ])
    expect((await board.act('approve', card)).status).toBe('completed')
  })

  it('takes a follow-up while it runs, and tells the session of an edit', async () => {
    const card = await board.start(place, 'WAIT follow-up')
    await streaming(card)
    await board.act('followUp', card, { text: 'One more thing.' })
    openGate('follow-up')
    await edit(await board.settled(card), { prompt: 'Something else.', preset: (await board.get(card)).preset })
    await board.act('followUp', card, { text: 'See above.' })
    await board.settled(card)
    expect(board.requests(card).map(request => latestRequest(request).text)).toEqual([
      expect.stringContaining('WAIT follow-up'),
      'One more thing.',
      expect.stringMatching(/Something else\..*See above\.$/s),
    ])
  })

  it('sends its images to a model that can see them, and says so when it cannot', async () => {
    const eyes = {
      api: 'openai-completions',
      baseURL: dsh.model.url,
      apiKeyEnv: 'GATEWAY_API_KEY',
      models: [{ id: 'v', input: ['text', 'image'] }],
    }
    await dsh.callHost('settings.update', { ns: 'llm-pi-ai', patch: { providers: { eyes } } })
    const images = [await addImage()]
    const seeing = await board.run(place, 'Look.', { images, model: { provider: 'eyes', model: 'v' } })
    expect(JSON.stringify(board.requests(seeing)[0].body)).toContain(PNG)
    const blind = await board.run(place, 'Look.', { images })
    expect([blind.status, await board.events(blind)]).toEqual(['review', expect.arrayContaining(['images-left-out'])])
    await expect(board.call('addImage', { name: 'x.png', mediaType: 'image/png', data: btoa('text') })).rejects.toThrow(
      'x.png',
    )
  })

  it('fails at once, with the cause, when it cannot start', async () => {
    await board.call('configure', { maxRunning: 1 })
    await board.start(place, 'WAIT never')
    const unknown = await board.start(place, 'Hello', { model: { provider: 'nobody', model: 'x' } })
    expect(unknown).toMatchObject({
      status: 'failed',
      failure: { code: 'start', message: expect.stringContaining('no provider "nobody"') },
    })
    expect(await board.call('flows')).toEqual([])
    expect((await board.start(place, 'Hello', { flow: 'any' })).failure.message).toContain(
      'Flow plugin is not installed',
    )
    const gone = folderIn(dsh.folder)
    const card = await board.create(gone, 'Hello')
    rmSync(gone.path, { recursive: true })
    expect((await board.act('start', card)).failure.message).toContain('does not exist')
    await expect(board.create(gone, 'Hello')).rejects.toThrow('does not exist')
  })

  it("waits for a person after a provider's error, and a retry repeats what the model never read", async () => {
    dsh.model.script = () => ({ error: { status: 401, message: `Bad key ${KEYS['deepseek-official']}` } })
    const card = await board.run(place, 'RUN echo retried > retried.txt')
    expect(card).toMatchObject({
      status: 'failed',
      failure: { code: 'agent', message: expect.stringContaining('Bad key [redacted]') },
    })
    expect([board.requests(card).length, (await board.call('summary')).attention]).toEqual([1, 1])
    dsh.model.script = obedientAgent
    await board.act('start', card)
    expect([(await board.settled(card)).status, place.read('retried.txt')]).toEqual(['review', 'retried\n'])
  })

  it('ends its round when the model answers feedback with nothing', async () => {
    const card = await board.run(place, 'Hello')
    const retryPolicy = { mode: 'normal', maxRetries: 0 }
    await dsh.callHost('settings.update', { ns: 'llm-deepseek', patch: { retryPolicy } })
    dsh.model.script = () => ''
    expect(await board.settled(await board.act('reject', card, { feedback: 'Again.' }))).toMatchObject({
      rounds: 2,
      messages: [],
    })
  })

  it.each([
    ['question', 'Which colour?', 'CALL ask_user_question {"questions":[{"id":"q","question":"Which colour?"}]}'],
    [
      'approval',
      'Needs the cache',
      'CALL bash {"command":"true","description":"Try","sandbox_permissions":"danger-full-access","justification":"Needs the cache"}',
    ],
  ])('says when it waits for a person: %s', async (waitingFor, activity, prompt) => {
    const card = await board.until(
      await board.start(place, prompt),
      ({ progress, status }) => progress?.waitingFor || status !== 'running',
    )
    expect(card.progress).toEqual({ phase: 'agent', waitingFor, activity: expect.stringContaining(activity) })
    expect((await board.call('summary')).attention).toBe(1)
    await board.act('stop', card)
    expect((await board.call('summary')).attention).toBe(0)
  })

  it('comes back from the archive once, with its history, and runs nothing', async () => {
    const card = await board.run(place, 'Hello')
    await board.act('archive', card)
    expect((await board.call('list')).total).toBe(0)
    await expect(board.act('start', card)).rejects.toThrow('archived')
    await board.act('restore', card)
    expect((await board.call('list')).items).toMatchObject([
      { id: card.id, status: 'review', rounds: 1, queued: false },
    ])
    expect([(await board.rounds(card)).length, board.requests(card).length]).toEqual([1, 1])
  })

  it('refuses a stale edit, and keeps no key in use', async () => {
    const key = KEYS.gateway
    const card = await manual('First')
    await edit(card, { title: `Rotate ${key}` })
    await expect(edit(card, { title: 'Second' })).rejects.toThrow('edited elsewhere')
    place.write({ 'key.txt': key })
    await board.configure(place, { check: 'cat key.txt; exit 1', checkRetries: 0 })
    dsh.model.script = () => `The key is ${key}`
    await board.act('reject', await board.run(place, 'Hello'), { feedback: key }).then(board.settled)
    await board.configure(place, {})
    const folder = dirname(storeOf(dsh, 'task-board'))
    const stored = readdirSync(folder)
      .filter(name => name.startsWith('task-board'))
      .map(name => readFileSync(join(folder, name), 'latin1'))
      .join()
    expect([stored.includes('The key is [redacted]'), stored.includes(key)]).toEqual([true, false])
  })

  it('is found by words in any order, by number and by filters', async () => {
    const [first, second] = [
      await manual('修复登录 Page', { criteria: ['100% done'] }),
      await board.create(place, 'ＬＯＧＩＮ form'),
    ]
    const found = async filter =>
      (await board.call('column', { status: 'initialized', ...filter })).items.map(({ id }) => id)
    expect(await found({})).toEqual([second.id, first.id])
    expect((await board.call('folders')).used).toEqual([place.path])
    for (const filter of [{ search: 'page 登录' }, { search: '%' }, { search: `#${first.id}` }, { only: 'manual' }])
      expect(await found(filter)).toEqual([first.id])
    for (const filter of [{ search: 'login' }, { cwd: place.path }, { only: 'agent' }])
      expect(await found(filter)).toEqual([second.id])
  })
})

describe('the queue', () => {
  it.each(['delete', 'archive'])('stops the session of a card on %s, and frees its slot', async verb => {
    await board.call('configure', { maxRunning: 1 })
    const slow = await board.start(place, 'WAIT never')
    const next = await board.start(place, 'Hello')
    await streaming(slow)
    expect([next.status, next.queued, (await board.call('summary')).held]).toEqual(['initialized', true, 'running'])
    await board.act(verb, slow)
    expect((await board.settled(next)).status).toBe('review')
    await expect.poll(() => board.requests(slow).map(({ state }) => state)).toEqual(['aborted'])
  })

  it('pauses while too many cards wait for review, but not for work that was sent back', async () => {
    const other = await board.run(place, 'Hello')
    const first = await board.run(place, 'Hello')
    await board.call('configure', { maxReview: 1 })
    const next = await board.start(place, 'Hello')
    expect([next.queued, (await board.call('summary')).held]).toEqual([true, 'review'])
    await board.settled(await board.act('reject', first, { feedback: 'Again.' }))
    await board.act('approve', other)
    expect((await board.get(next)).queued).toBe(true)
    await board.act('approve', first)
    expect((await board.settled(next)).status).toBe('review')
  })

  it('starts a card only when all of its prerequisites are done, and never because one has gone', async () => {
    const [a, b] = [await manual('A'), await manual('B')]
    const c = await board.start(place, 'Hello', { dependsOn: [a.id, b.id] })
    await board.act('move', a, { to: 'completed' })
    await board.act('move', b, { to: 'failed' })
    expect((await board.call('column', { status: 'initialized' })).items).toMatchObject([
      { queued: true, blockers: [{ id: b.id, state: 'failed' }] },
    ])
    await board.act('delete', a)
    await board.act('delete', b)
    const stranded = await board.get(c)
    expect(stranded).toMatchObject({
      status: 'initialized',
      queued: false,
      prerequisites: [{ id: b.id, state: 'deleted' }],
    })
    await expect(board.act('start', c)).rejects.toThrow(`#${b.id} was deleted`)
    expect(board.requests(c)).toEqual([])
    await edit(stranded, { dependsOn: [] })
    expect((await board.settled(await board.act('start', c))).status).toBe('review')
  })

  it('refuses a cycle and an unknown prerequisite', async () => {
    const a = await manual('A')
    const b = await manual('B', { dependsOn: [a.id] })
    await expect(edit(a, { dependsOn: [b.id] })).rejects.toThrow(`#${a.id} → #${b.id} → #${a.id}`)
    await expect(manual('C', { dependsOn: ['99999'] })).rejects.toThrow('no card #99999')
    await expect(board.act('move', b, { to: 'running' })).rejects.toThrow('prerequisites')
  })
})

it('lets an agent put a plan on the board and read it, but nothing more', async () => {
  const repo = repositoryIn(dsh.folder)
  const plan = [
    { key: 'ui', title: 'UI', prompt: 'Build it', dependsOn: ['api'] },
    { key: 'api', title: 'API', prompt: 'Serve it', criteria: ['Fast'] },
  ]
  const loop = [
    { title: 'Fine' },
    { key: 'x', title: 'X', dependsOn: ['y'] },
    { key: 'y', title: 'Y', dependsOn: ['x'] },
  ]
  const calls = [loop, [{ title: 'Fine' }, { title: 'Z', dependsOn: ['#99999'] }], plan].map(
    tasks => `CALL works_task_create ${JSON.stringify({ tasks })}`,
  )
  const planner = await board.run(repo, [...calls, 'CALL works_task_list {"status":"initialized"}'].join('\n'))
  const { items } = await board.call('list', { status: 'initialized' })
  expect(items).toMatchObject([
    { title: 'API', criteria: ['Fast'], cwd: repo.path, queued: false },
    { title: 'UI', dependsOn: [items[0].id] },
  ])
  const { tools, turns } = board.requests(planner).at(-1)
  expect(tools.filter(name => name.startsWith('works_')).sort()).toEqual(['works_task_create', 'works_task_list'])
  const results = turns.filter(({ role }) => role === 'tool').map(({ text }) => text)
  expect(results).toEqual(
    ['wait for each other', 'no card #99999', 'until a person starts', '"total":2'].map(text =>
      expect.stringContaining(text),
    ),
  )
})

describe('export and import', () => {
  it('carries cards, rounds, logs and images, but no path, and switches no command on', async () => {
    const repo = repositoryIn(dsh.folder)
    const image = await addImage()
    const done = await board.act(
      'approve',
      await board.run(repo, 'RUN echo b > b.txt', { images: [image], criteria: ['Works'] }),
    )
    const open = await board.run(repo, 'RUN echo c > c.txt')
    const later = await board.start(repo, 'Hello', { dependsOn: [done.id, open.id] })
    await board.configure(repo, { setup: 'make deps', check: 'make test', copy: ['.env'] })
    const [text, rounds, events] = [await exported(), await board.rounds(done), await board.events(done)]
    expect(text).not.toContain(dsh.folder)
    expect(await board.call('import', { text })).toMatchObject({ added: 0, known: 3 })

    for (const card of [later, open, done]) await board.act('delete', card, { discard: true })
    const elsewhere = repositoryIn(dsh.folder)
    const folders = { [JSON.parse(text).cards[0].folder]: elsewhere.path }
    const requests = dsh.model.requests.length
    const report = await board.call('import', { text: `\uFEFF${text.replaceAll('\n', '\r\n')}`, folders })
    expect(report).toMatchObject({ added: 3, commands: [{ command: 'make deps' }, { command: 'make test' }] })
    const { items } = await board.call('list')
    expect(items).toMatchObject([
      { status: 'completed', cwd: elsewhere.path, criteria: ['Works'], images: [image], rounds: 1, usage: done.usage },
      { status: 'failed', failure: { code: 'imported', message: expect.stringContaining(open.branch.name) } },
      { status: 'initialized', queued: false, dependsOn: [items[0].id, items[1].id] },
    ])
    expect([await board.rounds(items[0]), await board.events(items[0])]).toEqual([rounds, [...events, 'imported']])
    expect((await board.call('image', { id: image.id })).data).toBe(PNG)
    expect((await board.call('repository', { cwd: elsewhere.path })).settings).toMatchObject({
      setup: '',
      check: '',
      copy: ['.env'],
    })
    expect(dsh.model.requests.length).toBe(requests)
  })

  it('adds nothing from a file with a fault, and names the fault', async () => {
    await manual('Kept', { images: [await addImage()] })
    const file = JSON.parse(await exported())
    const [card] = file.cards
    const fresh = (id, change = {}) => ({ ...card, id, uid: crypto.randomUUID(), ...change })
    const faults = {
      'not an export': { cards: [], format: 'other' },
      'newer plugin': { schemaVersion: 2 },
      'cards[1].status': { cards: [fresh('1'), fresh('2', { status: 'lost' })] },
      'wait for each other': { cards: [fresh('1', { dependsOn: ['2'] }), fresh('2', { dependsOn: ['1'] })] },
      'a card twice': { cards: [fresh('1'), fresh('1')] },
      damaged: { cards: [fresh('1'), fresh('2', { imageData: ['AAAA'] })] },
    }
    for (const [cause, change] of Object.entries(faults)) {
      await expect(board.call('import', { text: JSON.stringify({ ...file, ...change }) })).rejects.toThrow(cause)
    }
    expect((await board.call('list')).total).toBe(1)

    const many = Array.from({ length: 450 }, (_, index) => fresh(String(index + 1), { archived: false }))
    await board.call('import', { text: JSON.stringify({ ...file, cards: many }) })
    expect(JSON.parse(await exported()).cards).toHaveLength(451)
  })
})
