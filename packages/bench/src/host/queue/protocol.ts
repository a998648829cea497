/** What a run and its workers agree on. Neither side trusts what it reads from the queue. */
import { CheckResult, ModelTarget, ToolCall, Usage, WorksError } from '@dsh-works/core'
import { Redis } from 'ioredis'
import * as z from 'zod'
import { RenderedCase } from '../../api.ts'

/** Holds the version of this protocol, so that other releases never take each other's jobs. */
export const PREFIX = 'dsh-works-bench-1'

/** A run holds a lease while it wants answers. Work whose lease has gone is dropped, even in the middle. */
export const leaseKey = (lease: string): string => `${PREFIX}:lease:${lease}`

/** A worker listens to the queues that it can serve: routes that it has keys for, and actions if it may act. */
export const queueName = (kind: 'call' | 'session' | 'command', provider = ''): string =>
  kind === 'command' ? 'commands' : `${kind}s-${encodeURIComponent(provider)}`

const timeoutMs = z.number().positive()

export const JobData = z.object({
  lease: z.uuid(),
  call: z
    .object({
      target: ModelTarget,
      ...RenderedCase.pick({ system: true, history: true, prompt: true }).shape,
      timeoutMs,
      retryOutages: z.boolean().optional(),
    })
    .optional(),
  action: z
    .object({
      jobId: z.string().regex(/^unattended-[\da-f-]{36}$/),
      testCase: RenderedCase,
      target: ModelTarget,
      output: z.string().optional(),
      latencyMs: z.number().optional(),
      truncated: z.boolean().optional(),
      timeoutMs,
    })
    .optional(),
})
export type JobData = z.infer<typeof JobData>

export const JobResult = z.object({
  answer: z
    .object({
      text: z.string(),
      usage: Usage.optional(),
      latencyMs: z.number(),
      stoppedBy: z.enum(['tokens', 'steps', 'time']).optional(),
      effortDropped: z.literal(true).optional(),
      failure: z.object({ code: z.string(), message: z.string(), status: z.int().optional() }).optional(),
      toolCalls: z.array(ToolCall).optional(),
    })
    .optional(),
  checks: z.array(CheckResult).optional(),
  problem: z.string().optional(),
  /** The worker stopped before it was done. */
  interrupted: z.literal(true).optional(),
})
export type JobResult = z.infer<typeof JobResult>

/** Refuses a server that does not answer now. Once connected, it waits out any outage. */
export async function connectRedis(url: string): Promise<Redis> {
  const redis = new Redis(url, { lazyConnect: true, maxRetriesPerRequest: null, retryStrategy: () => 500 })
  let cause = ''
  redis.on('error', (error: Error) => (cause = error.message))
  try {
    await redis.connect()
    return redis
  } catch {
    redis.disconnect()
    throw new WorksError('invalid', `The queue server at ${new URL(url).host} cannot be used: ${cause}`)
  }
}

/** BullMQ reports every failed reconnection as an error, and an error that nobody listens to would end DSH. */
export function quiet<Emitter extends { on(event: 'error', listener: () => void): unknown }>(
  emitter: Emitter,
): Emitter {
  emitter.on('error', () => {})
  return emitter
}
