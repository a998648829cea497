/** Making runs and reading their results. */
import { BenchmarkResult, BenchmarkRun, Outcome, RunSettings } from '@dsh-works/core'
import { type Api, ExportPiece } from '@dsh-works/kit'
import * as z from 'zod'
import { byId, id, nothing, page } from './common.ts'
import { ImportNotes, RenderedCase, SuiteCommand, SuiteFile } from './suites.ts'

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

export const ReportFormat = z.enum(['json', 'csv', 'markdown', 'html'])
export type ReportFormat = z.infer<typeof ReportFormat>

export const runMethods = {
  /** Runs a stored suite, or a file without adding it to the list. */
  'benchmark.runs/start': {
    request: RunSettings.extend({ suiteId: id.optional(), file: SuiteFile.optional() }),
    result: BenchmarkRun.extend({ imported: ImportNotes.extend({ commands: z.array(SuiteCommand) }).optional() }),
  },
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
  'benchmark.runs/retry': { request: byId, result: BenchmarkRun },
  /** Makes the attempts that a cancelled or failed run still lacks. */
  'benchmark.runs/resume': { request: byId, result: BenchmarkRun },
  'benchmark.runs/delete': { request: byId, result: nothing },
  'benchmark.runs/export': {
    request: z.strictObject({ id, format: ReportFormat, cursor: z.int().nonnegative().optional() }),
    result: ExportPiece,
  },
} satisfies Api
