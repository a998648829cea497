import { WorksError } from '@dsh-works/core'
import { QueryClient, QueryObserver } from '@tanstack/react-query'
import { afterEach, beforeEach, expect, it, vi } from 'vitest'
import { createLiveUpdates } from '../src/client/data/live.ts'

type Reply = { cursor: number; changed: string[] }

let page: EventTarget & { hidden: boolean }
beforeEach(() => {
  vi.useFakeTimers()
  vi.stubGlobal('document', (page = Object.assign(new EventTarget(), { hidden: false })))
})
afterEach(() => {
  vi.useRealTimers()
  vi.unstubAllGlobals()
})

function setUp() {
  const queries = new QueryClient()
  const polls: (PromiseWithResolvers<Reply> & { cursor?: number; signal: AbortSignal })[] = []
  const live = createLiveUpdates(queries, (cursor, signal) => {
    polls.push({ ...Promise.withResolvers<Reply>(), cursor, signal })
    return polls.at(-1)!.promise
  })

  /** A query that is on screen. */
  function show(topic: string | null, load: () => Promise<unknown> = async () => 0) {
    const queryFn = vi.fn(load)
    const observer = new QueryObserver(queries, { queryKey: [topic], queryFn })
    observer.subscribe(() => {})
    return { queryFn, data: () => observer.getCurrentResult().data }
  }

  async function answer(reply: Reply | Error, thenWaitMs = 5_000) {
    if (reply instanceof Error) polls.at(-1)!.reject(reply)
    else polls.at(-1)!.resolve(reply)
    await vi.advanceTimersByTimeAsync(thenWaitMs)
  }

  return { live, polls, show, answer }
}

it('reloads only the queries of a topic that changed', async () => {
  const { live, polls, show, answer } = setUp()
  const shown = [show('runs'), show('suites'), show(null)]
  live.hold()
  await answer({ cursor: 1, changed: [] })
  await answer({ cursor: 2, changed: ['runs'] })
  expect(shown.map(({ queryFn }) => queryFn.mock.calls.length)).toEqual([3, 2, 1])
  expect(polls.map(({ cursor }) => cursor)).toEqual([undefined, 1, 2])
})

it('does not settle for a first load that began before the first poll', async () => {
  const { live, show, answer } = setUp()
  let stored = 'old'
  const { data } = show('runs', () => new Promise(resolve => setTimeout(resolve, 1_000, stored)))
  live.hold()
  stored = 'new'
  await answer({ cursor: 7, changed: [] })
  expect(data()).toBe('new')
})

it('pauses between polls, however fast changes come', async () => {
  const { live, polls, answer } = setUp()
  live.hold()
  for (let cursor = 0; cursor < 100; cursor++) await answer({ cursor, changed: ['runs'] }, 10)
  expect(polls).toHaveLength(3)
})

it('holds one poll for any number of views, and none for a hidden tab or after the last view', async () => {
  const { live, polls } = setUp()
  const open = () => polls.filter(({ signal }) => !signal.aborted).length
  const setHidden = (hidden: boolean) => Object.assign(page, { hidden }).dispatchEvent(new Event('visibilitychange'))
  const [releaseFirst, releaseSecond] = [live.hold(), live.hold()]
  expect(open()).toBe(1)
  setHidden(true)
  expect(open()).toBe(0)
  setHidden(false)
  releaseFirst()
  expect(open()).toBe(1)
  releaseSecond()
  expect(open()).toBe(0)
})

it('says when the host is gone, and reloads everything when it is back', async () => {
  const { live, polls, show, answer } = setUp()
  live.hold()
  await answer({ cursor: 5, changed: [] })
  const { queryFn } = show('runs')
  await answer(new TypeError('Failed to fetch'))
  expect(live.isLost.get()).toBe(true)
  await answer(new WorksError('unavailable', 'The store is corrupt.'))
  expect(live.isLost.get()).toBe(false)
  expect(polls.at(-1)!.cursor).toBeUndefined()
  await answer({ cursor: 0, changed: [] })
  expect(queryFn).toHaveBeenCalledTimes(2)
})
