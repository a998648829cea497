import { expect, it, vi } from 'vitest'
import { Runner } from '../src/host/tasks/runner.ts'
import { Task } from '../src/host/tasks/task.ts'

vi.mock('../src/host/tasks/admit.ts', () => ({
  admit: async () => () => ({
    task: new Task({ id: 'resp_1', status: 'in_progress', metadata: {} }, { id: 'hsess1' }, text => text),
    plan: { timeoutMs: 60_000 },
  }),
}))
vi.mock('../src/host/tasks/work.ts', () => ({ work: async () => ({ status: 'completed' }) }))
vi.mock('../src/host/tasks/artifacts.ts', () => ({ collectArtifacts: async () => ({ kept: [], warnings: [] }) }))

it('serves a result that the store could not take, and stores it once it can', async () => {
  const log = vi.spyOn(console, 'error').mockImplementation(() => {})
  let isFull = true
  let stored = { status: 'in_progress' }
  const responses = {
    stillRunning: () => undefined,
    read: () => stored,
    finish(head) {
      if (isFull) throw new Error('database or disk is full')
      stored = head
    },
  }
  const runner = new Runner({ responses, store: { transaction: work => work() } })
  const id = await runner.start({}, {}, undefined)
  await expect.poll(() => log.mock.calls.length).toBe(1)
  expect([(await runner.result(id)).status, (await runner.read(id)).status]).toEqual(['completed', 'completed'])
  isFull = false
  await expect.poll(() => [stored.status, runner.tasks.size], { timeout: 30_000 }).toEqual(['completed', 0])
})
