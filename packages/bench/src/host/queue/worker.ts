/** Performs other hosts' steps, with this host's routes and keys. */
import { messageOf, parseOrRefuse } from '@dsh-works/core'
import { createRedactor, listCatalog, type PluginHost } from '@dsh-works/kit/host'
import { type Job, Worker } from 'bullmq'
import type { WorkerSettings, WorkerStatus } from '../../api/workers.ts'
import { localPerformer } from '../performer.ts'
import { clearAwayJob } from '../workspace.ts'
import { connectRedis, JobData, type JobResult, leaseKey, PREFIX, queueName, quiet } from './protocol.ts'

const LEASE_CHECK_MS = 500
/** Together, how long a job stays with a worker that has died. */
const LIVENESS = { lockDuration: 10_000, stalledInterval: 2_000 }

export interface QueueWorker {
  status(): WorkerStatus
  stop(): Promise<void>
}

export async function startWorker({ ctx, store, owner }: PluginHost, settings: WorkerSettings): Promise<QueueWorker> {
  for (const { job, owner: id } of store.all<{ job: string; owner: string }>('SELECT * FROM worker_jobs')) {
    if (owner.isAlive(id)) continue
    await clearAwayJob(ctx, job)
    store.run('DELETE FROM worker_jobs WHERE job = ?', job)
  }
  const routes = (await listCatalog(ctx)).routes.filter(({ hasKey }) => hasKey).map(({ id }) => id)
  const redactor = await createRedactor(ctx)
  const redis = await connectRedis(settings.redis)
  const performer = localPerformer(ctx)
  const running = new Map<AbortController, Promise<unknown>>()
  let done = 0
  let isStopping = false

  async function perform({ call, action }: JobData, job: Job, signal: AbortSignal): Promise<JobResult> {
    if (call) return { answer: await performer.call(call, signal) }
    // Anyone who can write to the queue chooses what is in it, whichever queue it is.
    if (!action || !settings.allowCommands) return { problem: 'The worker was started without --allow-commands.' }
    if (job.attemptsStarted > 1) return { interrupted: true }
    store.run('REPLACE INTO worker_jobs VALUES (?, ?)', action.jobId, owner.id)
    return performer.act(action, signal).finally(() => store.run('DELETE FROM worker_jobs WHERE job = ?', action.jobId))
  }

  async function take(job: Job, controller: AbortController): Promise<JobResult> {
    let timer: NodeJS.Timeout | undefined
    try {
      const data = parseOrRefuse(JobData, job.data, 'The job')
      const checkLease = async () => (await redis.exists(leaseKey(data.lease))) || controller.abort()
      await checkLease()
      if (isStopping) controller.abort()
      timer = setInterval(() => void checkLease().catch(() => {}), LEASE_CHECK_MS)
      controller.signal.throwIfAborted()
      const result = await perform(data, job, controller.signal)
      done++
      return result
    } catch (error) {
      return controller.signal.aborted ? { interrupted: true } : { problem: messageOf(error) }
    } finally {
      clearInterval(timer)
    }
  }

  async function process(job: Job): Promise<JobResult> {
    const controller = new AbortController()
    const result = take(job, controller)
    running.set(controller, result)
    return redactor.withoutKeys(await result.finally(() => running.delete(controller)))
  }

  // An agent has a shell, so a session is a command too.
  const actions = settings.allowCommands ? [queueName('command'), ...routes.map(id => queueName('session', id))] : []
  const options = { connection: redis, prefix: PREFIX, concurrency: settings.concurrency, ...LIVENESS }
  const workers = [...routes.map(id => queueName('call', id)), ...actions].map(name =>
    quiet(new Worker(name, process, options)),
  )
  await Promise.all(workers.map(worker => worker.waitUntilReady()))

  return {
    status: () => ({ routes, connected: redis.status === 'ready', running: running.size, done }),
    async stop() {
      isStopping = true
      const isConnected = redis.status === 'ready'
      const closed = Promise.allSettled(workers.map(worker => worker.close(!isConnected)))
      for (const controller of running.keys()) controller.abort()
      // Handing the jobs back spares their runs the wait for a dead worker.
      if (isConnected) await closed
      redis.disconnect()
      await Promise.all(running.values())
    },
  }
}
