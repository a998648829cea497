/** The methods of `benchmark.workers`. The queue's libraries load only when a worker starts. */
import { WorksError } from '@dsh-works/core'
import { type Handlers, type PluginHost, pluginService } from '@dsh-works/kit/host'
import type { workerMethods } from '../api/workers.ts'
import type { QueueWorker } from './queue/worker.ts'

export function workerHandlers(host: PluginHost): { handlers: Handlers<typeof workerMethods>; stop(): Promise<void> } {
  let worker: Promise<QueueWorker> | undefined
  return {
    handlers: {
      'benchmark.workers/start': async settings => {
        if (worker || !host.passive)
          throw new WorksError('conflict', 'A worker needs a host of its own: use `bench worker`.')
        worker = import('./queue/worker.ts').then(({ startWorker }) => startWorker(host, settings))
        return (await worker).status()
      },
      'benchmark.workers/status': async () => {
        if (!worker) throw new WorksError('not-found', 'This host is not a worker.')
        return (await worker).status()
      },
      'benchmark.models/flows': async () => (await (await pluginService(host.ctx, 'flow'))?.list()) ?? null,
    },
    stop: async () => (await worker?.catch(() => undefined))?.stop(),
  }
}
