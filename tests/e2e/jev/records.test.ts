/** What Jev stores: stages and the ledger, also across a crash. */
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { idleStep, startJev } from '../support/jev.ts'

let jev
beforeAll(async () => {
  jev = await startJev()
})
afterAll(() => jev.close())

describe('stage navigation', () => {
  const decide = ({ text }, state) => {
    const number = Number(/Item (\d+)/.exec(state[/step [\d.]*\d/.exec(text)[0]])?.[1] ?? 99)
    return number < 30 ? 'understanding' : number < 99 ? 'implementation' : 'delivery'
  }
  let sessionId
  const stages = () => jev.call('jev.stages/get', { sessionId })
  async function analyse(mode) {
    await jev.use('stages', mode, { decide })
    await jev.call('jev.stages/analyse', { sessionId })
    await expect.poll(async () => (await stages()).progress).toBeUndefined()
    expect(jev.model.requests).toEqual([])
    return stages()
  }

  it('sends nothing until it is asked to', async () => {
    await jev.use('stages', 'on', {
      script: ({ step }) => (step < 99 ? { text: 'Next. '.repeat(200), ...idleStep(step) } : 'Done.'),
    })
    const session = await jev.open()
    await session.run('Do many things')
    sessionId = session.sessionId
    expect(jev.judge.requests).toEqual([])
  })

  it('off', () => expect(analyse('off')).rejects.toThrow('Stage navigation is off.'))

  it('down', async () =>
    expect(await analyse('down')).toMatchObject({ unlabelled: 100, failure: { kind: 'rejected' } }))

  it('observe', async () => {
    expect((await analyse('observe')).unlabelled).toBe(100)
    expect((await jev.call('jev.ledger/list', { sessionId, outcome: 'observed' })).total).toBe(3)
  })

  it('on: 100 steps take three requests, and each stage leads to its steps', async () => {
    const map = await analyse('on')
    expect(map.stages.map(({ kind, start, count }) => [kind, start, count])).toEqual([
      ['understanding', 0, 30],
      ['implementation', 30, 69],
      ['delivery', 99, 1],
    ])
    expect(jev.judge.requests).toHaveLength(3)
    const { items } = await jev.call('jev.stages/steps', { sessionId, offset: 30, limit: 1 })
    expect(items).toMatchObject([{ turn: 1, step: 31, calls: [{ arguments: expect.stringContaining('Item 30') }] }])
    await analyse('on')
    expect(jev.judge.requests).toEqual([])
  })

  it('keeps the stages, the settings, the ledger and a queued correction across kill -9', async () => {
    const before = await stages()
    await jev.use('interjections', 'on', { decide: () => 'correction', script: () => ({ end: 'hang' }) })
    const session = await jev.open()
    await session.send('Start')
    await expect.poll(() => jev.model.requests.length).toBe(1)
    await session.send('Use tabs instead')
    await expect.poll(() => jev.judge.requests[0]?.isClosed).toBe(true)
    // DSH writes its log in batches.
    await new Promise(resolve => setTimeout(resolve, 1_000))
    const read = () => Promise.all([jev.call('jev.settings/get', {}), jev.call('jev.ledger/totals', {})])
    const stored = await read()

    await jev.dsh.stop('SIGKILL')
    await jev.dsh.start()
    expect(await read()).toEqual(stored)
    expect(await stages()).toEqual(before)
    jev.model.script = () => 'Done.'
    await session.send('Go on')
    await expect
      .poll(() => jev.model.requests.at(-1).prompt.match(/Use tabs instead|Go on/g))
      .toEqual(['Use tabs instead', 'Go on'])
  })
})

it('keeps the newest entries only, and totals for all', async () => {
  await jev.call('jev.ledger/clear', {})
  await jev.use('completion', 'on', { decide: () => 'complete', limits: { ledgerEntries: 10 } })
  const session = await jev.open()
  for (let number = 0; number < 12; number++) await session.run(`Task ${number}`)
  expect((await jev.call('jev.ledger/list', {})).total).toBe(10)
  expect(await jev.call('jev.ledger/totals', {})).toMatchObject({ entries: 12, requests: 12, tokens: 12 * 320 })
})

it('acts in a temporary host, where no method of its own is ever called', async () => {
  await jev.use('completion', 'on', { decide: () => 'complete' })
  await jev.dsh.stop()
  jev.dsh.boot.passive = true
  await jev.dsh.start()
  const session = await jev.open()
  await session.run('A task from the command line')
  expect(jev.judge.requests).toHaveLength(1)
})
