/** A plugin's API is one table of methods. The host's validation and every typed client derive from it. */
import { type FailureCode, WorksError } from '@dsh-works/core'
import type * as z from 'zod'

/** Keys are endpoints: `<namespace>/<method>`. */
export type Api = Record<string, { request: z.ZodType; result: z.ZodType }>

export type RequestOf<A extends Api, Endpoint extends keyof A> = z.input<A[Endpoint]['request']>
export type ResultOf<A extends Api, Endpoint extends keyof A> = z.output<A[Endpoint]['result']>

/** The host flattens a thrown error to `internal`, so failures travel inside the value. */
export type Reply = { ok: true; value: unknown } | { ok: false; error: { code: FailureCode; message: string } }

/** Posts `payload` to one of the host's endpoints and gives the `result` of its envelope. */
export type Transport = (
  endpoint: string,
  payload: unknown,
  signal?: AbortSignal,
) => Promise<{ ok: true; value: unknown } | { ok: false; error: { message: string } }>

export type Client<A extends Api> = <Endpoint extends keyof A & string>(
  endpoint: Endpoint,
  request: RequestOf<A, Endpoint>,
  signal?: AbortSignal,
) => Promise<ResultOf<A, Endpoint>>

/** Needs the API's type only, so no schema reaches the browser. A failure is thrown as a `WorksError`. */
export function createClient<A extends Api>(transport: Transport): Client<A> {
  return async (endpoint, request, signal) => {
    const envelope = await transport(endpoint, { args: { request } }, signal)
    if (!envelope.ok) throw new WorksError('unavailable', envelope.error.message)
    const reply = envelope.value as Reply
    if (!reply.ok) throw new WorksError(reply.error.code, reply.error.message)
    return reply.value as ResultOf<A, typeof endpoint>
  }
}
