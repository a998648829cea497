/**
 * Has workers perform a run's steps. The run keeps its slots, its checkpoints and its store, so limits hold across all
 * workers, each attempt is stored once, and the queue may lose everything without loss to the run.
 */
import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Redactor } from '@dsh-works/core'
import { Queue, QueueEvents } from 'bullmq'
import type { Performer } from '../performer.ts'
import { connectRedis, type JobData, JobResult, leaseKey, PREFIX, queueName, quiet } from './protocol.ts'

const CHECK_INTERVAL_MS = 2_000
const LEASE_SECONDS = 30
const KEPT_EVENTS = 1_000
/** For the jobs of a run that died before it could remove them. */
const KEPT_JOBS = { age: 600 }
const MAX_LOSSES = 5
const LOST: JobResult = { interrupted: true }

interface Line {
  queue: Queue
  events: QueueEvents
  /** By job id. A job is absent from `added` until the server has it. */
  waiting: Map<string, (result: JobResult) => void>
  added: Set<string>
}

export interface Dispatcher extends Performer {
  close(): Promise<void>
}

/** `onWaiting` gets the queues that have work but no worker. */
export async function openDispatcher(
  url: string,
  redactor: Redactor,
  onWaiting: (queues: string[]) => void,
): Promise<Dispatcher> {
  const redis = await connectRedis(url)
  const lease = randomUUID()
  const renewLease = () => redis.set(leaseKey(lease), '1', 'EX', LEASE_SECONDS)
  await renewLease()
  // First in line after an outage, so that no job comes back to a server that has forgotten the lease.
  redis.on('ready', () => void renewLease().catch(() => {}))
  const lines = new Map<string, Line>()
  const read = (value: unknown): JobResult => JobResult.safeParse(value).data ?? LOST

  function lineOf(name: string): Line {
    const known = lines.get(name)
    if (known) return known
    const options = { connection: redis, prefix: PREFIX }
    const queue = quiet(new Queue(name, { ...options, streams: { events: { maxLen: KEPT_EVENTS } } }))
    const line: Line = {
      queue,
      events: quiet(new QueueEvents(name, { ...options, lastEventId: '0' })),
      waiting: new Map(),
      added: new Set(),
    }
    line.events.on('completed', ({ jobId, returnvalue }) => line.waiting.get(jobId)?.(read(returnvalue)))
    line.events.on('failed', ({ jobId }) => line.waiting.get(jobId)?.(LOST))
    lines.set(name, line)
    return line
  }

  /** Events are lost in an outage, and so are the jobs of a server that keeps nothing on disk. */
  async function check(): Promise<void> {
    if (redis.status !== 'ready') return onWaiting(['server'])
    await renewLease()
    const unserved: string[] = []
    for (const [name, { queue, waiting, added }] of lines) {
      for (const id of added) {
        const job = await queue.getJob(id)
        if (!job || job.finishedOn) waiting.get(id)?.(read(job?.returnvalue))
      }
      // Some hosted servers do not say who is connected.
      if (waiting.size > 0 && (await queue.getWorkersCount().catch(() => 1)) === 0) unserved.push(name)
    }
    onWaiting(unserved)
  }
  const timer = setInterval(() => void check().catch(() => {}), CHECK_INTERVAL_MS)

  function perform(name: string, work: Omit<JobData, 'lease'>, signal: AbortSignal): Promise<JobResult> {
    const { queue, waiting, added } = lineOf(name)
    const jobId = randomUUID()
    const { promise, resolve, reject } = Promise.withResolvers<JobResult>()
    const abort = () => reject(signal.reason)
    signal.throwIfAborted()
    signal.addEventListener('abort', abort)
    waiting.set(jobId, resolve)
    const options = { jobId, removeOnComplete: KEPT_JOBS, removeOnFail: KEPT_JOBS }
    queue
      .add('step', { lease, ...redactor.withoutKeys(work) }, options)
      .then(() => waiting.has(jobId) && added.add(jobId), reject)
    return promise.finally(() => {
      signal.removeEventListener('abort', abort)
      waiting.delete(jobId)
      added.delete(jobId)
      queue.remove(jobId).catch(() => {})
    })
  }

  return {
    async call(call, signal) {
      for (let losses = 0; ; losses++) {
        const { answer, problem } = await perform(queueName('call', call.target.provider), { call }, signal)
        if (answer) return answer
        if (problem !== undefined || losses === MAX_LOSSES) {
          return {
            text: '',
            latencyMs: 0,
            failure: { code: 'WORKER', message: problem ?? `Workers lost this call ${losses + 1} times.` },
          }
        }
      }
    },
    act: (action, signal) =>
      perform(
        queueName(action.output === undefined ? 'session' : 'command', action.target.provider),
        { action },
        signal,
      ),
    async close() {
      clearInterval(timer)
      // A server that is down must not hold up a cancel; the lease then runs out by itself.
      await Promise.race([redis.del(leaseKey(lease)).catch(() => {}), sleep(1_000, undefined, { ref: false })])
      for (const { queue, events } of lines.values()) for (const part of [queue, events]) part.close().catch(() => {})
      redis.disconnect()
    },
  }
}
