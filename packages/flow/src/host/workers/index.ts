/** The work of nodes, done by DSH. Nothing that comes back holds a key in use, so none reaches the store. */
import { randomUUID } from 'node:crypto'
import { FLOW_LIMITS, messageOf, parseModelName } from '@dsh-works/core'
import { type Context, createRedactor, runCommand, SharedSlots } from '@dsh-works/kit/host'
import type { CommandCall, Work } from '../../domain/executor.ts'
import type { RunContext, Workers } from '../runner.ts'
import { ask } from './agent.ts'
import { readFiles } from './files.ts'

/** Over all runs: sessions and commands at once. Plain calls have `FLOW_LIMITS.concurrency` on each route. */
const JOBS_AT_ONCE = 16

async function command(ctx: Context, { run }: RunContext, call: CommandCall, work: Work) {
  const jobId = randomUUID()
  const seconds = work.timeoutSeconds ?? FLOW_LIMITS.commandSeconds
  await work.begin({ jobId })
  const { timedOut, ...result } = await runCommand(ctx, {
    ...call,
    jobId,
    cwd: run.cwd,
    mode: run.permission === 'read-only' ? 'read-only' : 'workspace-write',
    timeoutMs: seconds * 1000,
    signal: work.signal,
  })
  if (timedOut) throw new Error(`The command did not end within ${seconds} s.`)
  return result
}

export function dshWorkers(ctx: Context): Workers {
  const slots = new SharedSlots()
  return async context => {
    const redactor = await createRedactor(ctx)
    const job = slots.claim('jobs', JOBS_AT_ONCE, context.signal)
    const routes = new Map<string, typeof job>()
    function route(provider: string) {
      if (!routes.has(provider)) {
        routes.set(provider, slots.claim(`route ${provider}`, FLOW_LIMITS.concurrency, context.signal))
      }
      return routes.get(provider)!
    }
    const withoutKeys = (result: Promise<unknown>) =>
      result.then(
        value => redactor.withoutKeys(value),
        (error: unknown) => Promise.reject(new Error(redactor.withoutKeys(messageOf(error)))),
      )
    return {
      ask(call, work) {
        const slot = call.preset ? job : route(parseModelName(call.model).provider)
        return withoutKeys(slot(() => ask(ctx, context, call, work), work.signal))
      },
      command: (call, work) => withoutKeys(job(() => command(ctx, context, call, work), work.signal)),
      readFiles: (globs, { signal }) => withoutKeys(readFiles(context.run.cwd, globs, signal)),
    }
  }
}
