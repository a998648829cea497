/** Bench's methods. `watch` reports the topics `suites`, `runs` and `run:<id>`. */
import {
  BENCH_LIMITS,
  BenchmarkCase,
  BenchmarkResult,
  BenchmarkRun,
  ModelRef,
  Outcome,
  RunSettings,
} from '@dsh-works/core'
import { type Api, Catalog, ExportPiece, ModelDetails, NewRoute, watchMethod } from '@dsh-works/kit'
import * as z from 'zod'

const id = z.string().min(1).max(200)
const byId = z.strictObject({ id })
const nothing = z.strictObject({})
const page = { offset: z.int().nonnegative().default(0), limit: z.int().min(1).max(500).default(100) }

export const SuiteSummary = z.object({
  id,
  name: z.string(),
  description: z.string().optional(),
  builtIn: z.boolean(),
  cases: z.int(),
  /** Cases that run as DSH sessions. */
  agentCases: z.int(),
  safetyCases: z.int(),
  /** Cases with a command check. Unless the suite is built in, they are skipped until a run authorises them. */
  commandCases: z.int(),
  /** Whether a run must name the `folder` that cases copy their workspace from. */
  needsFolder: z.boolean(),
})
export type SuiteSummary = z.infer<typeof SuiteSummary>

/** A command as a person must see it before authorising it: with the files that it may execute. */
export const SuiteCommand = z.object({
  command: z.string(),
  /** The checker's files, and those that the workspace is seeded with. */
  files: z.record(z.string(), z.string()),
  caseIds: z.array(z.string()),
})
export type SuiteCommand = z.infer<typeof SuiteCommand>

const column = z.string().max(500)

/** Which column of a CSV or JSONL file holds what. */
export const FieldMapping = z.strictObject({
  prompt: column,
  expected: column.optional(),
  check: z.enum(['number', 'choice', 'equals', 'contains', 'regex']).optional(),
  id: column.optional(),
  system: column.optional(),
  /** Text that goes before the prompt, such as a passage to read. */
  context: column.optional(),
  /** One column that holds a list of options, or one column for each option. */
  choices: z.array(column).max(26).optional(),
})
export type FieldMapping = z.infer<typeof FieldMapping>

export const SuiteFile = z.strictObject({
  /** Its ending says the format: .json, .yaml, .yml, .jsonl, .ndjson, .csv or .tsv. */
  filename: z.string().min(1).max(500),
  text: z.string().max(BENCH_LIMITS.fileBytes),
  /** Guessed when absent. */
  mapping: FieldMapping.optional(),
  name: z.string().trim().min(1).max(200).optional(),
})
export type SuiteFile = z.infer<typeof SuiteFile>

/** A case with its templates filled in: `prompt` and `system` are what the model gets. */
export const RenderedCase = BenchmarkCase.omit({ vars: true })
export type RenderedCase = z.infer<typeof RenderedCase>

export const ImportPreview = z.object({
  /** Present for a file of rows. */
  table: z.object({ columns: z.array(z.string()), mapping: FieldMapping.optional() }).optional(),
  /** Why the rows do not make a suite under this mapping. `suite` is then absent. */
  problem: z.string().optional(),
  suite: SuiteSummary.omit({ id: true, builtIn: true }).optional(),
  /** The first cases. */
  sample: z.array(RenderedCase),
  warnings: z.array(z.string()),
})
export type ImportPreview = z.infer<typeof ImportPreview>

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

export const ImportNotes = z.object({ mapping: FieldMapping.optional(), warnings: z.array(z.string()) })
export type ImportNotes = z.infer<typeof ImportNotes>

export const benchApi = {
  'benchmark/watch': watchMethod,

  'benchmark.models/list': { request: nothing, result: Catalog },
  'benchmark.models/describe': { request: ModelRef, result: ModelDetails },
  'benchmark.models/addRoute': { request: NewRoute, result: z.object({ id }) },

  'benchmark.suites/list': { request: nothing, result: z.array(SuiteSummary) },
  'benchmark.suites/cases': {
    request: z.strictObject({ id, ...page }),
    result: z.object({ total: z.int(), items: z.array(RenderedCase) }),
  },
  'benchmark.suites/commands': { request: byId, result: z.array(SuiteCommand) },
  'benchmark.suites/preview': { request: SuiteFile, result: ImportPreview },
  /** Importing the same suite again gives the stored one. */
  'benchmark.suites/import': {
    request: SuiteFile,
    result: ImportNotes.extend({ suite: SuiteSummary }),
  },
  'benchmark.suites/export': {
    request: z.strictObject({ id, format: z.enum(['json', 'yaml']).default('json') }),
    result: ExportPiece,
  },
  /** Runs keep their own copy of the cases. */
  'benchmark.suites/delete': { request: byId, result: nothing },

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

export type BenchApi = typeof benchApi
