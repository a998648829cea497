import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { createClient } from '@dsh-works/kit'
import { bootHost, connect } from '@dsh-works/launcher'
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest'
import { isRunning, startDsh } from '../support/host.ts'
import { boardOf, folderIn, latestRequest, obedientAgent, openGate, PNG, repositoryIn } from '../support/task-board.ts'

let dsh, board
beforeAll(async () => {
  dsh = await startDsh(['task-board'], obedientAgent)
  board = boardOf(dsh)
})
afterAll(() => dsh.close())

const read = (card, name) => readFileSync(join(card.branch.path, name), 'utf8')
const open = () => dsh.model.requests.filter(({ state }) => state === 'open')

it('keeps every column and every file through kill -9, ends what was left running, and continues in the same session', async () => {
  const [repo, checked] = [repositoryIn(dsh.folder), repositoryIn(dsh.folder)]
  const image = await board.call('addImage', { name: 'dot.png', mediaType: 'image/png', data: PNG })
  const resting = [
    await board.create(repo, 'Later', { images: [image] }),
    await board.call('create', { kind: 'manual', title: 'By hand', start: true }),
    await board.run(repo, 'RUN echo review > review.txt'),
    await board.act('approve', await board.run(repo, 'RUN echo done > done.txt')),
    await board.start(repo, 'Hello', { model: { provider: 'nobody', model: 'x' } }),
  ]
  const before = await Promise.all(resting.map(board.get))
  expect(before.map(({ status }) => status)).toEqual(['initialized', 'running', 'review', 'completed', 'failed'])

  const slow = 'sleep 600 & echo $! > pid; wait'
  await board.configure(checked, { check: slow })
  const started = [
    await board.start(
      repo,
      `RUN echo unsaved > unsaved.txt\nRUN ${slow}\nON cut off: RUN cp unsaved.txt continued.txt`,
    ),
    await board.start(checked, 'Hello'),
  ]
  const [working, checking] = await Promise.all(started.map(card => board.until(card, ({ branch }) => branch?.ready)))
  for (const card of [working, checking]) await expect.poll(() => read(card, 'pid')).toMatch(/\d\n/)
  const { sessionId } = await board.get(working)
  await dsh.stop('SIGKILL')
  const requests = dsh.model.requests.length
  await dsh.start()

  const interrupted = { status: 'failed', failure: { code: 'interrupted' } }
  expect(await board.settled(working)).toMatchObject({
    ...interrupted,
    usage: { input: 200 },
    branch: { diff: { files: 2 } },
  })
  expect(await board.settled(checking)).toMatchObject({ ...interrupted, check: { outcome: 'stopped' } })
  for (const card of [working, checking]) await expect.poll(() => isRunning(Number(read(card, 'pid')))).toBe(false)
  expect(await Promise.all(resting.map(board.get))).toEqual(before)
  expect([read(before[2], 'review.txt'), (await board.call('image', { id: image.id })).data]).toEqual(['review\n', PNG])
  expect(dsh.model.requests.length).toBe(requests)

  // Another card's merge is the only clean-up there is.
  await board.act('approve', before[2])
  await expect(board.act('delete', working)).rejects.toThrow('destroy work')
  expect(read(working, 'unsaved.txt')).toBe('unsaved\n')
  await board.act('start', working)
  expect(await board.settled(working)).toMatchObject({ status: 'review', sessionId, rounds: 2 })
  expect(read(working, 'continued.txt')).toBe('unsaved\n')
  expect((await board.rounds(working)).map(({ cause, outcome }) => `${cause} ${outcome}`)).toEqual([
    'start failed',
    'continue finished',
  ])
})

it('runs each of ten queued cards exactly once under a cap of three, across a restart', async () => {
  const place = folderIn(dsh.folder)
  let mostAtOnce = 0
  dsh.model.script = request => {
    mostAtOnce = Math.max(mostAtOnce, open().length)
    return obedientAgent(request)
  }
  const cards = await Promise.all(Array.from({ length: 10 }, () => board.start(place, 'WAIT queue')))
  await expect.poll(() => open().length).toBe(3)
  expect(await board.call('summary')).toMatchObject({ queued: 7, held: 'running' })
  await dsh.stop()
  await dsh.start()
  await expect.poll(() => open().length).toBe(3)
  openGate('queue')

  const ended = await Promise.all(cards.map(board.settled))
  expect(ended.map(({ status, failure }) => failure?.code ?? status).sort()).toEqual([
    ...Array(3).fill('interrupted'),
    ...Array(7).fill('review'),
  ])
  expect([cards.map(card => board.requests(card).length), mostAtOnce]).toEqual([Array(10).fill(1), 3])

  const cutOff = ended.find(({ failure }) => failure)
  await board.settled(await board.act('start', cutOff))
  expect(latestRequest(board.requests(cutOff).at(-1)).text).toContain('WAIT queue')
})

it("leaves a living host's cards alone from a temporary one, which can still stop them and take a round", async () => {
  const place = folderIn(dsh.folder)
  const reviewed = await board.run(place, 'Hello')
  const card = await board.start(place, 'WAIT never')
  await expect.poll(() => open().length).toBe(1)
  const host = await bootHost({ ...dsh.boot, passive: true })
  onTestFinished(() => host.stop())
  const other = createClient(await connect(host.url))

  await other('taskBoard/reject', { id: reviewed.id, feedback: 'From the other host.' })
  await board.settled(reviewed)
  expect((await board.get(card)).status).toBe('running')
  expect(await other('taskBoard/stop', { id: card.id })).toMatchObject({ failure: { code: 'stopped' } })
  await board.settled(await board.act('reject', reviewed, { feedback: 'From the first again.' }))
  expect(board.requests(reviewed).at(-1).prompt).toMatch(/From the other host.*From the first again/s)
})
