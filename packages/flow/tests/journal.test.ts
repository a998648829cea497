import { NO_USAGE } from '@dsh-works/core'
import { Store } from '@dsh-works/kit/host/store'
import { afterEach, beforeEach, expect, it, vi } from 'vitest'
import { StoredJournal } from '../src/host/journal.ts'
import { migrations } from '../src/host/migrations.ts'
import { RunStore } from '../src/host/run-store.ts'
import { flowOf, run, untilAborted } from './support.ts'

let store, steps, journal
beforeEach(() => {
  vi.useFakeTimers({ toFake: ['setTimeout'] })
  store = new Store(':memory:', migrations)
  ;({ steps } = new RunStore(store).create({ id: 'run', usage: NO_USAGE }, {}, 'owner'))
  journal = new StoredJournal(store, steps, () => {})
})
afterEach(() => {
  vi.useRealTimers()
  store.close()
})

const each = (concurrency, items = '[0, 1, 2, 3, 4, 5]') => ({
  type: 'map-agent',
  items,
  prompt: '{{ item }}',
  concurrency,
})
const rows = () => steps.children('each').map(({ path, status }) => `${path} ${status}`)
const turns = async () => {
  for (let turn = 0; turn < 10; turn++) await new Promise(resolve => setImmediate(resolve))
}

it('stores a quick item once, and before the next one is asked for', async () => {
  const put = vi.spyOn(steps, 'put')
  const storedBefore = []
  const ask = async () => storedBefore.push(rows().length)
  await run(flowOf({ each: each(2) }), { ask }, { journal })
  expect(storedBefore).toEqual([0, 0, 2, 2, 4, 4])
  expect(put.mock.calls.filter(([{ type }]) => type === 'item')).toHaveLength(6)
  expect(steps.find('each')).toMatchObject({ status: 'done', progress: { done: 6, failed: 0, total: 6 } })
})

it('shows slow items soon, in the order in which they began', async () => {
  const ask = ({ prompt }, work) => (prompt === '1' ? prompt : untilAborted(work))
  void run(flowOf({ each: each(2) }), { ask }, { journal })
  await turns()
  vi.runAllTimers()
  expect(rows()).toEqual(['each[0] running', 'each[1] done', 'each[2] running'])
  expect(steps.find('each').progress.done).toBe(1)
})

it('stores an item before its side effects begin', async () => {
  async function ask(_call, { begin, path }) {
    await begin({ jobId: 'job' })
    return steps.find(path).jobId
  }
  await run(flowOf({ each: each(1, '[0, 1]') }), { ask }, { journal })
  expect(steps.find('each').value).toEqual(['job', 'job'])
})

it('never shows a run as waiting while an item is at work', async () => {
  const executor = { ask: (_call, work) => untilAborted(work), decision: () => new Promise(() => {}) }
  void run(flowOf({ check: { type: 'approval', value: '1' }, each: each(1) }), executor, { journal })
  await turns()
  expect([steps.holds().length, steps.openStatus()]).toEqual([1, 'running'])
})
