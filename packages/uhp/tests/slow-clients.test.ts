/** The real listener, over tasks that the test makes itself. */
import { EventEmitter, once } from 'node:events'
import { connect } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { MAX_FEED_TASKS, STALL_MS } from '../src/domain/limits.ts'
import { listen } from '../src/host/http/listen.ts'
import { Task } from '../src/host/tasks/task.ts'

vi.mock('../src/domain/limits.ts', async original => ({ ...(await original()), STALL_MS: 500 }))

const PATIENT = { timeout: 30_000 }
const headers = { authorization: 'Bearer token' }
const newTask = () =>
  new Task({ id: 'resp_1', status: 'completed', metadata: {} }, { client: 'a', harnessId: 'chrn_1' }, text => text)

async function serve(runner: object) {
  const server = {
    tokens: { clientOf: () => 'a' },
    responses: { sessionOf: () => 'hsess1' },
    harnesses: { get: () => ({ id: 'chrn_1' }) },
    runner,
  }
  const listener = await listen(server, { host: '127.0.0.1', port: 0 })
  onTestFinished(listener.close)
  /** Sends the start of a request, and reads nothing. */
  function stall(line: string, rest = '\r\n') {
    const socket = connect(listener.port, '127.0.0.1').on('error', () => {})
    socket.write(`${line} HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer token\r\n${rest}`)
    onTestFinished(() => void socket.destroy())
    return socket
  }
  return { url: listener.url, stall }
}

describe('a client', () => {
  it('that stops reading is dropped, and no more is made for it than its socket takes', async () => {
    const seen = { events: 0, isReleased: false }
    async function* follow() {
      try {
        for (; seen.events < 1_000; seen.events++) yield { type: 'delta', delta: 'x'.repeat(1_000_000) }
      } finally {
        seen.isReleased = true
      }
    }
    ;(await serve({ follow })).stall('GET /v1/responses/resp_1?stream=true')
    await expect.poll(() => seen.isReleased, PATIENT).toBe(true)
    expect(seen.events).toBeLessThan(100)
  })

  it('that stops sending is dropped', async () => {
    const socket = (await serve({})).stall('POST /v1/responses', 'Content-Length: 100\r\n\r\n{"input":')
    await once(socket.resume(), 'close')
    expect(socket.bytesRead).toBe(0)
  })

  it('that waits in silence for its task is kept', async () => {
    const { url } = await serve({ read: () => sleep(3 * STALL_MS, { status: 'completed' }) })
    expect(await (await fetch(`${url}/v1/responses/resp_1`, { headers })).json()).toEqual({ status: 'completed' })
  })

  it('of a feed is dropped when it falls too many tasks behind, and not while it keeps up', async () => {
    const starts = new EventEmitter()
    const { url } = await serve({ tasks: new Map(), starts })
    const feed = await fetch(`${url}/v1/harnesses/chrn_1/events`, { headers })
    const reader = feed.body.pipeThrough(new TextDecoderStream()).getReader()
    function runTask() {
      const task = newTask()
      starts.emit('task', task)
      task.end()
    }
    for (let count = 0; count <= MAX_FEED_TASKS; count++) {
      runTask()
      for (let text = ''; !text.includes('response.completed');) text += (await reader.read()).value
    }
    for (let count = 0; count <= MAX_FEED_TASKS; count++) runTask()
    await expect.poll(() => starts.listenerCount('task'), PATIENT).toBe(0)
  })
})
