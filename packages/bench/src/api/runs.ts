/** Making runs and reading their results. */
import { BenchmarkResult, BenchmarkRun, ModelTarget, Outcome, RunSettings, SpendingCap } from '@dsh-works/core'
import { type Api, ExportPiece } from '@dsh-works/kit'
import * as z from 'zod'
import { byId, id, nothing, page } from './common.ts'
import { ImportNotes, RenderedCase, revision, SuiteCommand, SuiteFile } from './suites.ts'

/** `failures` includes unreadable answers. `disagreements` are cases where some results pass and others do not. */
export const GridFilter = z.enum(['all', 'failures', 'errors', 'disagreements'])
export type GridFilter = z.infer<typeof GridFilter>

export const GridRow = z.object({
  caseId: z.string(),
  /** The case's title, or the start of its prompt. */
  title: z.string(),
  safety: z.boolean(),
  /** By target, then by repetition; null until the result is in. */
  outcomes: z.array(z.array(Outcome.nullable())),
})
export type GridRow = z.infer<typeof GridRow>

export const ReportFormat = z.enum(['json', 'csv', 'markdown', 'html', 'junit'])
export type ReportFormat = z.infer<typeof ReportFormat>

export const RunRequest = RunSettings.extend({
  suiteId: id.optional(),
  /** That of the suite whose commands a person was shown. If the suite has changed since, no run starts. */
  suiteRevision: revision.optional(),
  file: SuiteFile.optional(),
})
export type RunRequest = z.infer<typeof RunRequest>

const NewRun = BenchmarkRun.extend({ imported: ImportNotes.extend({ commands: z.array(SuiteCommand) }).optional() })

/** A `spendingCap` replaces the run's own, and null removes it. */
const goOn = z.strictObject({ id, spendingCap: SpendingCap.nullable().optional() })

export const RescoreRequest = RunRequest.pick({
  suiteId: true,
  suiteRevision: true,
  file: true,
  allowCommands: true,
  spendingCap: true,
}).extend({
  id,
  /** The run's own when absent; null for none. */
  judge: ModelTarget.nullable().optional(),
})
export type RescoreRequest = z.infer<typeof RescoreRequest>

export const runMethods = {
  /** Runs a stored suite, or a file without adding it to the list. */
  'benchmark.runs/start': {
    request: RunRequest,
    result: NewRun,
  },
  /** A new run of a run's stored answers, with another judge or the checks of another suite. It calls no target. */
  'benchmark.runs/rescore': { request: RescoreRequest, result: NewRun },
  'benchmark.runs/get': { request: byId, result: BenchmarkRun },
  /** Newest first. */
  'benchmark.runs/list': {
    request: z.strictObject(page),
    result: z.object({ total: z.int(), items: z.array(BenchmarkRun) }),
  },
  'benchmark.runs/grid': {
    request: z.strictObject({
      id,
      filter: GridFilter.default('all'),
      search: z.string().max(200).default(''),
      ...page,
    }),
    result: z.object({ total: z.int(), items: z.array(GridRow) }),
  },
  'benchmark.runs/results': {
    request: z.strictObject({ id, caseId: id }),
    result: z.object({ case: RenderedCase, results: z.array(BenchmarkResult) }),
  },
  'benchmark.runs/cancel': { request: byId, result: BenchmarkRun },
  /** Repeats the errors and nothing else. An answer that only lacks its checks or its verdict is kept. */
  'benchmark.runs/retry': { request: goOn, result: BenchmarkRun },
  /** Makes the attempts that a cancelled or failed run still lacks. */
  'benchmark.runs/resume': { request: goOn, result: BenchmarkRun },
  'benchmark.runs/delete': { request: byId, result: nothing },
  'benchmark.runs/export': {
    request: z.strictObject({ id, format: ReportFormat, cursor: z.int().nonnegative().optional() }),
    result: ExportPiece,
  },
} satisfies Api
