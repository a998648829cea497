/** Lending this host to runs on other machines, and what can be a target besides a model. */
import { BENCH_LIMITS, QueueAddress } from '@dsh-works/core'
import type { Api } from '@dsh-works/kit'
import * as z from 'zod'
import { id, nothing } from './common.ts'

export const WorkerSettings = z.strictObject({
  redis: QueueAddress,
  /** On each route. */
  concurrency: z.int().min(1).max(BENCH_LIMITS.concurrency),
  /** Commands, and sessions, which can run any. */
  allowCommands: z.boolean().default(false),
})
export type WorkerSettings = z.infer<typeof WorkerSettings>

export const WorkerStatus = z.object({
  routes: z.array(z.string()),
  connected: z.boolean(),
  running: z.int(),
  done: z.int(),
})
export type WorkerStatus = z.infer<typeof WorkerStatus>

export const workerMethods = {
  /** Only in a host that a command booted for itself, so that the worker ends with that command. */
  'benchmark.workers/start': { request: WorkerSettings, result: WorkerStatus },
  'benchmark.workers/status': { request: nothing, result: WorkerStatus },
  /** Null when the Flow plugin is not installed. */
  'benchmark.models/flows': { request: nothing, result: z.array(z.object({ id, name: z.string() })).nullable() },
} satisfies Api
