/**
 * What DSH's adapters do not pass on about a request: when it left, its HTTP status, and why it could not connect.
 * Node's fetch publishes these on diagnostics channels. An adapter with a transport of its own leaves them unset.
 */
import { AsyncLocalStorage } from 'node:async_hooks'
import { subscribe, unsubscribe } from 'node:diagnostics_channel'

export interface Wire {
  /** By `performance.now()`: when the request had been written, so after loading an SDK and after connecting. */
  sentAt?: number
  status?: number
  /** Such as `ENOTFOUND` or `CERT_HAS_EXPIRED`. */
  networkError?: { code: string; message: string }
}

interface Published {
  request: object
  response: { statusCode: number }
  error: unknown
}

const current = new AsyncLocalStorage<Wire>()
const wires = new WeakMap<object, Wire>()
let watchers = 0

/** A name with several addresses fails as an `AggregateError`, whose own message is empty. */
export function networkErrorOf(error: unknown): Wire['networkError'] {
  const cause = error instanceof AggregateError ? error.errors[0] : error
  const { code, message } = (cause ?? {}) as Partial<NodeJS.ErrnoException>
  return typeof code === 'string' ? { code, message: message?.trim() ?? '' } : undefined
}

const listeners = Object.entries({
  'undici:request:create'({ request }: Published) {
    const wire = current.getStore()
    if (!wire) return
    wires.set(request, wire)
    // After a redirect or a token refresh, the last request is the one that answers.
    wire.status = undefined
  },
  'undici:request:bodySent'({ request }: Published) {
    const wire = wires.get(request)
    if (wire && wire.status === undefined) wire.sentAt = performance.now()
  },
  'undici:request:headers'({ request, response }: Published) {
    const wire = wires.get(request)
    if (wire) wire.status = response.statusCode
  },
  'undici:request:error'({ request, error }: Published) {
    const wire = wires.get(request)
    if (wire) wire.networkError = networkErrorOf(error)
  },
}) as [string, (published: unknown) => void][]

/** Sees only the requests that `work` makes, and costs the host nothing once it has ended. */
export async function watchWire<Result>(work: () => Promise<Result>): Promise<{ result: Result; wire: Wire }> {
  const wire: Wire = {}
  if (watchers++ === 0) for (const [channel, listener] of listeners) subscribe(channel, listener)
  try {
    return { result: await current.run(wire, work), wire }
  } finally {
    if (--watchers === 0) {
      for (const [channel, listener] of listeners) unsubscribe(channel, listener)
      current.disable()
    }
  }
}
