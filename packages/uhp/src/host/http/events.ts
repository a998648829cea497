/** Server-sent events, written no faster than the client takes them. */
import { once } from 'node:events'
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response'
import type { StreamEvent } from '../../domain/wire.ts'
import { logged } from '../tasks/outcome.ts'
import { type Call, untilClosed } from './context.ts'

const KEEP_ALIVE_MS = 15_000

export type Send = (event: StreamEvent) => Promise<void>

/** Events are numbered from `first`. The stream ends when `produce` does, and `signal` aborts when the client has gone. */
export function streamEvents(
  call: Call,
  first: number,
  produce: (send: Send, signal: AbortSignal) => Promise<void>,
): Response {
  const { outgoing } = call.env
  const signal = untilClosed(call)
  let number = first
  outgoing.setMaxListeners(0)
  outgoing.writeHead(200, {
    'Content-Type': 'text/event-stream',
    'Cache-Control': 'no-cache',
    'X-Accel-Buffering': 'no',
  })
  outgoing.flushHeaders()

  const keepAlive = setInterval(() => {
    if (!call.var.isAuthorised()) outgoing.destroy()
    // A write to a client that has stopped reading would count as activity, and keep it from being dropped.
    else if (outgoing.writableLength === 0) outgoing.write(': keep-alive\n\n')
  }, KEEP_ALIVE_MS)

  const send: Send = async event => {
    while (outgoing.writableNeedDrain) await once(outgoing, 'drain', { signal })
    signal.throwIfAborted()
    outgoing.write(
      `event: ${event.type}\nid: ${number}\ndata: ${JSON.stringify({ ...event, sequence_number: number++ })}\n\n`,
    )
  }
  void produce(send, signal)
    .catch((error: unknown) => signal.aborted || logged(error))
    .finally(() => {
      clearInterval(keepAlive)
      outgoing.end()
    })
  return RESPONSE_ALREADY_SENT
}
