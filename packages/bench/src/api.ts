/** Bench's methods. `watch` reports the topics `suites`, `runs` and `run:<id>`. */
import { ModelRef } from '@dsh-works/core'
import { type Api, Catalog, ModelDetails, NewRoute, watchMethod } from '@dsh-works/kit'
import * as z from 'zod'
import { id, nothing } from './api/common.ts'
import { runMethods } from './api/runs.ts'
import { suiteMethods } from './api/suites.ts'
import { workerMethods } from './api/workers.ts'
import { verdictMethods } from './api/verdict.ts'

export * from './api/runs.ts'
export * from './api/suites.ts'
export * from './api/verdict.ts'

export const benchApi = {
  'benchmark/watch': watchMethod,

  'benchmark.models/list': { request: nothing, result: Catalog },
  'benchmark.models/describe': { request: ModelRef, result: ModelDetails },
  'benchmark.models/addRoute': { request: NewRoute, result: z.object({ id }) },

  ...suiteMethods,
  ...runMethods,
  ...workerMethods,
  ...verdictMethods,
} satisfies Api

export type BenchApi = typeof benchApi
