/** One listening socket. Off loopback it needs TLS. */
import { once } from 'node:events'
import { readFile } from 'node:fs/promises'
import { createServer, type RequestListener } from 'node:http'
import { createServer as createSecureServer } from 'node:https'
import { type AddressInfo, isIPv4, isIPv6 } from 'node:net'
import { messageOf, WorksError } from '@dsh-works/core'
import { decodeFile } from '@dsh-works/kit'
import { getRequestListener } from '@hono/node-server'
import type { Address } from '../../api.ts'
import { invalid } from '../../domain/errors.ts'
import { MAX_CONNECTIONS, STALL_MS } from '../../domain/limits.ts'
import { VERSION } from '../../domain/wire.ts'
import { createApp } from './app.ts'
import type { Server } from './context.ts'

/** For streams to deliver their last event. */
const CLOSE_GRACE_MS = 500

const HEADERS = new Map([
  ['UHP-Version', VERSION],
  ['Cache-Control', 'no-store'],
  ['X-Content-Type-Options', 'nosniff'],
  ['X-Frame-Options', 'DENY'],
  ['Referrer-Policy', 'no-referrer'],
  ['Content-Security-Policy', "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'; sandbox"],
])

export interface Listener {
  url: string
  port: number
  close(): Promise<void>
}

export interface ListenOptions {
  /** Accepted beside the stored ones. */
  token?: string
  /** Awaited when all that can be checked without the port has passed. */
  makeRoom?(): Promise<void>
}

/** Another name may resolve to anything. */
const isLoopback = (host: string): boolean => host === '::1' || (isIPv4(host) && host.startsWith('127.'))

async function secureServer(tls: NonNullable<Address['tls']>, handle: RequestListener) {
  try {
    const [cert, key] = await Promise.all([tls.cert, tls.key].map(async path => decodeFile(await readFile(path), path)))
    if (!cert?.includes('CERTIFICATE-----') || !key?.includes('PRIVATE KEY-----')) throw new Error('expected PEM files')
    return createSecureServer({ cert, key }, handle)
  } catch (error) {
    throw new WorksError('invalid', `The TLS certificate or key cannot be used: ${messageOf(error)}`)
  }
}

export async function listen(
  server: Server,
  { port, tls, ...address }: Address,
  { token, makeRoom }: ListenOptions = {},
): Promise<Listener> {
  const host = address.host === 'localhost' ? '127.0.0.1' : address.host
  if (!tls && !isLoopback(host)) {
    throw new WorksError(
      'invalid',
      `${host} is not a loopback address, so it needs TLS. Give a certificate and its key.`,
    )
  }
  const route = getRequestListener(createApp(server, token).fetch, {
    // The process is DSH's, and its `Request` and `Response` stay as they are.
    overrideGlobalObjects: false,
    errorHandler: () => Response.json({ error: invalid(null, 'The request is malformed.').body }, { status: 400 }),
  })
  const handle: RequestListener = (incoming, outgoing) => {
    outgoing.setHeaders(HEADERS)
    // Browsers would hold it against every other port of the loopback address.
    if (tls && !isLoopback(host)) outgoing.setHeader('Strict-Transport-Security', 'max-age=31536000')
    // Silence is normal while a client waits for its task.
    outgoing.setTimeout(
      STALL_MS,
      () => void ((!incoming.complete || outgoing.writableLength > 0) && outgoing.destroy()),
    )
    route(incoming, outgoing).catch(() => outgoing.destroy())
  }
  const socket = tls ? await secureServer(tls, handle) : createServer(handle)
  socket.maxConnections = MAX_CONNECTIONS
  await makeRoom?.()
  await once(socket.listen(port, host), 'listening').catch((error: NodeJS.ErrnoException) => {
    const cause =
      error.code === 'EADDRINUSE' ? `Port ${port} is taken. Choose another.` : `Cannot listen there: ${error.message}`
    throw new WorksError('invalid', cause)
  })
  // A failed accept, as when the process is out of files, must not end DSH.
  socket.on('error', error => console.error('dsh-works: UHP listener:', error))

  const bound = (socket.address() as AddressInfo).port
  return {
    port: bound,
    url: `${tls ? 'https' : 'http'}://${isIPv6(host) ? `[${host}]` : host}:${bound}`,
    async close() {
      const force = setTimeout(() => socket.closeAllConnections(), CLOSE_GRACE_MS)
      await new Promise(resolve => socket.close(resolve))
      clearTimeout(force)
    },
  }
}
