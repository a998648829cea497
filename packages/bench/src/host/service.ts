/** Connects Bench's methods to its stores and its runner. */
import {
  addRoute,
  describeModel,
  type Handlers,
  listCatalog,
  type PluginHost,
  type RunningPlugin,
} from '@dsh-works/kit/host'
import type { BenchApi } from '../api.ts'
import { runHandlers } from './run-handlers.ts'
import { RunStore } from './run-store.ts'
import { Runner } from './runner.ts'
import { suiteHandlers } from './suite-handlers.ts'
import { SuiteStore } from './suite-store.ts'
import { workerHandlers } from './worker-handlers.ts'

export { migrations } from './migrations.ts'

export function start(host: PluginHost): RunningPlugin<BenchApi> {
  const { ctx, store } = host
  const suites = new SuiteStore(store)
  const runs = new RunStore(store)
  const runner = new Runner(host, runs)
  const worker = workerHandlers(host)
  const handlers: Handlers<BenchApi> = {
    'benchmark/watch': ({ cursor }, signal) => store.watch(cursor, signal),

    'benchmark.models/list': () => listCatalog(ctx),
    'benchmark.models/describe': model => describeModel(ctx, model),
    'benchmark.models/addRoute': async route => ({ id: await addRoute(ctx, route) }),

    ...worker.handlers,
    ...suiteHandlers(ctx, suites),
    ...runHandlers(host, suites, runs, runner),
  }
  return { handlers, stop: () => runner.stop().finally(worker.stop) }
}
