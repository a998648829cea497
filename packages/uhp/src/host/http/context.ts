/** What every route is given, and how it reads a JSON body. */
import { nestsDeeperThan } from '@dsh-works/kit/documents/text'
import type { HttpBindings } from '@hono/node-server'
import type { Context, Hono } from 'hono'
import { invalid, tooLarge } from '../../domain/errors.ts'
import { MAX_BODY_BYTES, MAX_NESTING } from '../../domain/limits.ts'
import type { Host } from '../stores/index.ts'
import type { Caller } from '../tasks/admit.ts'
import type { Runner } from '../tasks/runner.ts'

const DISCARD_PAUSE_MS = 500
const DISCARD_MS = 10_000

export interface Env {
  Bindings: HttpBindings
  Variables: Caller & {
    /** False once the token is revoked, for a stream that outlasts its request. */
    isAuthorised(): boolean
  }
}
export type App = Hono<Env>
export type Call = Context<Env>
export type Server = Host & { runner: Runner }

/** An absent body reads as an empty object. Hono's own reader would keep the text for as long as the call lasts. */
export async function readJson({ env: { incoming } }: Call): Promise<Record<string, unknown>> {
  const refusal = () => tooLarge('The body', MAX_BODY_BYTES)
  if (Number(incoming.headers['content-length']) > MAX_BODY_BYTES) throw refusal()
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of incoming.iterator({ destroyOnReturn: false })) {
    if ((size += chunk.length) > MAX_BODY_BYTES) throw refusal()
    chunks.push(chunk)
  }
  let value: unknown
  try {
    value = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(Buffer.concat(chunks)).trim() || '{}')
  } catch {
    throw invalid(null, 'The body is not JSON in UTF-8.')
  }
  if (typeof value !== 'object' || value === null || Array.isArray(value))
    throw invalid(null, 'The body is not a JSON object.')
  if (nestsDeeperThan(MAX_NESTING, value))
    throw invalid(null, `The body is nested more than ${MAX_NESTING} levels deep.`)
  return value as Record<string, unknown>
}

/** A client that is still sending would see a broken pipe, and not the answer. This waits for it, but not for long. */
export async function discardBody({ env: { incoming } }: Call): Promise<void> {
  if (incoming.complete || incoming.destroyed) return
  const { promise, resolve } = Promise.withResolvers<void>()
  const [pause, limit] = [DISCARD_PAUSE_MS, DISCARD_MS].map(ms => setTimeout(resolve, ms))
  incoming
    .on('data', () => pause!.refresh())
    .once('end', resolve)
    .resume()
  await promise
  for (const timer of [pause, limit]) clearTimeout(timer)
}

/** Aborts when the connection is done with this call, answered or not. */
export function untilClosed({ env: { outgoing } }: Call): AbortSignal {
  const closed = new AbortController()
  if (outgoing.destroyed) closed.abort()
  outgoing.once('close', () => closed.abort())
  return closed.signal
}
