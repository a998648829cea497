/**
 * OpenAI's SDKs give up on a request after some minutes and send it again, with no idempotency key. They do mark it as
 * a resend, which lets it find the task that its first sending began, so that a long task does not run three times.
 */
import { hashOf } from '../stores/tokens.ts'
import type { Call } from './context.ts'

/** The SDKs pause for 8 s at most. */
const RESEND_MS = 60_000

interface Abandoned {
  /** Of the client and its request. */
  digest: string
  id: string
}

/** Tasks whose caller left before any answer. One that is still awaited is not here: like requests may well be meant. */
const abandoned = new Set<Abandoned>()

function claim(digest: string): string | undefined {
  const entry = [...abandoned].find(each => each.digest === digest)
  if (entry) abandoned.delete(entry)
  return entry?.id
}

/** Gives the id of the response: that of the task which this request's sender left, or else the one from `start`. */
export async function rejoinOrStart(call: Call, body: object, start: () => Promise<string>): Promise<string> {
  const resends = call.req.header('X-Stainless-Retry-Count')
  if (resends === undefined) return start()
  const digest = hashOf(JSON.stringify([call.var.client, body]))
  const id = (Number(resends) > 0 && claim(digest)) || (await start())
  rememberIfLeft(call, { digest, id })
  return id
}

function rememberIfLeft({ env: { outgoing } }: Call, entry: Abandoned): void {
  function remember(): void {
    abandoned.add(entry)
    setTimeout(() => abandoned.delete(entry), RESEND_MS).unref()
  }
  if (outgoing.destroyed) remember()
  else outgoing.once('close', () => outgoing.headersSent || remember())
}
