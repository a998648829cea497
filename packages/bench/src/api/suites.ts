/** Listing, importing and exporting suites. */
import { BENCH_LIMITS, BenchmarkCase } from '@dsh-works/core'
import { type Api, ExportPiece } from '@dsh-works/kit'
import * as z from 'zod'
import { byId, id, nothing, page } from './common.ts'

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

export const ImportNotes = z.object({ mapping: FieldMapping.optional(), warnings: z.array(z.string()) })
export type ImportNotes = z.infer<typeof ImportNotes>

export const suiteMethods = {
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
} satisfies Api
