/** Work that the host does on first use only, done before anything is timed. */
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import type { Context } from '@deepseek-ai/cordis'
import type { ModelRef } from '@dsh-works/core'
import { service } from '../services.ts'
import { userMessage } from './messages.ts'

/** Several times what makes V8 optimise the parser. */
const WARM_UP_CHUNKS = 1_000
const WARM_UP_LIMIT_MS = 2_000

/**
 * The HTTP parser of Node's fetch is WebAssembly. It is compiled during the first response and optimised during the
 * first stream, which takes tens of milliseconds. Only a real connection reaches it, so this streams to itself.
 */
export async function warmUpFetch(): Promise<void> {
  const server = createServer((_request, response) => {
    for (let chunk = 0; chunk < WARM_UP_CHUNKS; chunk++) response.write('data: {}\n\n')
    response.end()
  })
  try {
    await once(server.listen(0, '127.0.0.1'), 'listening')
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
    const { body } = await fetch(url, { method: 'POST', body: '{}', signal: AbortSignal.timeout(WARM_UP_LIMIT_MS) })
    await Array.fromAsync(body!.pipeThrough(new TextDecoderStream()))
  } finally {
    server.close().closeAllConnections()
  }
}

let fetchWarmedUp: Promise<void> | undefined

/**
 * An adapter loads its SDK on first use, which stalls the host and with it every stream that is being timed.
 * A request that is aborted before it starts makes the adapter do that, and sends nothing.
 */
export async function warmUp(ctx: Context, { provider, model }: ModelRef): Promise<void> {
  const options = { provider, model, messages: [userMessage('Hello')], signal: AbortSignal.abort() }
  // Whatever goes wrong here and matters goes wrong in the real request too, which reports it.
  await Promise.allSettled([(fetchWarmedUp ??= warmUpFetch()), Array.fromAsync(service(ctx, 'llm').stream(options))])
}
