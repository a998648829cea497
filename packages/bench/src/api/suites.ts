/** Listing, importing, editing and exporting suites. */
import { BENCH_LIMITS, BenchmarkCase, BenchmarkSuite, CheckResult, RelativePath } from '@dsh-works/core'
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
  /** The JSON files in which later cases differ from the first. */
  otherData: z.array(z.object({ caseId: z.string(), path: z.string(), text: z.string() })).optional(),
})
export type SuiteCommand = z.infer<typeof SuiteCommand>

const column = z.string().max(500)

/** Which column of a CSV or JSONL file holds what. With neither `prompt` nor `template`, it amends the guess. */
export const FieldMapping = z.strictObject({
  prompt: column.optional(),
  /** A Nunjucks template over the columns, in place of `prompt`. */
  template: z.string().max(100_000).optional(),
  expected: column.optional(),
  check: z.enum(['number', 'choice', 'label', 'equals', 'contains', 'starts-with', 'regex']).optional(),
  id: column.optional(),
  system: column.optional(),
  /** Text that goes before the prompt, such as a passage to read. */
  context: column.optional(),
  /** One column that holds a list of options, or one column for each option. */
  choices: z.array(column).max(26).optional(),
  /** How the expected column points to an option, where the rows do not settle it. */
  answerAs: z.enum(['letter', 'text', 'index-from-0', 'index-from-1']).optional(),
  /** The decimal mark of expected numbers, where the rows do not settle it. */
  decimalMark: z.enum(['.', ',']).optional(),
})
export type FieldMapping = z.infer<typeof FieldMapping>

export const SuiteFile = z.strictObject({
  /** Its ending says the format: .json, .yaml, .yml, .jsonl, .ndjson, .csv or .tsv. */
  filename: z.string().min(1).max(500),
  text: z.string().max(BENCH_LIMITS.fileBytes),
  /** Guessed when absent. */
  mapping: FieldMapping.optional(),
  name: BenchmarkSuite.shape.name.optional(),
  /** The texts of the files that it names, by their paths from its folder, with `/` between the steps. */
  siblings: z.record(RelativePath, z.string()).optional(),
  /** Scores a case on its remaining checks when some cannot be carried over. Otherwise such a case is skipped. */
  partial: z.boolean().optional(),
})
export type SuiteFile = z.infer<typeof SuiteFile>

/** A case with its templates filled in: `prompt` and `system` are what the model gets. */
export const RenderedCase = BenchmarkCase.omit({ vars: true })
export type RenderedCase = z.infer<typeof RenderedCase>

export const ImportPreview = z.object({
  /** Present for a file of rows. */
  table: z
    .object({
      columns: z.array(z.string()),
      mapping: FieldMapping.optional(),
      /** The rows are promptfoo's tests, which bring their own checks; only the prompt is left to map. */
      holdsTests: z.boolean().optional(),
    })
    .optional(),
  /** Why the file does not make a suite under this mapping, or with these siblings. `suite` is then absent. */
  problem: z.string().optional(),
  /** Paths and globs that the file names, and `siblings` lacks. */
  missing: z.array(z.string()).optional(),
  /** Cases that have both checks that were carried over and checks that were not; see `partial`. */
  partialCases: z.int().optional(),
  suite: SuiteSummary.omit({ id: true, builtIn: true }).optional(),
  /** The first cases. */
  sample: z.array(RenderedCase),
  warnings: z.array(z.string()),
})
export type ImportPreview = z.infer<typeof ImportPreview>

export const ImportNotes = z.object({ mapping: FieldMapping.optional(), warnings: z.array(z.string()) })
export type ImportNotes = z.infer<typeof ImportNotes>

/** Changes whenever what it belongs to does. A write that gives an old one is refused as a `conflict`. */
export const revision = z.string().max(100)
const caseId = id
/** Parsed by the handler, whose messages name the field. */
const writtenCase = z.record(z.string(), z.unknown())
const heading = BenchmarkSuite.pick({ name: true, description: true })

export const StoredCase = z.object({ case: BenchmarkCase, revision })
export type StoredCase = z.infer<typeof StoredCase>

export const suiteMethods = {
  'benchmark.suites/list': { request: nothing, result: z.array(SuiteSummary) },
  'benchmark.suites/cases': {
    request: z.strictObject({ id, ...page }),
    result: z.object({ total: z.int(), items: z.array(RenderedCase) }),
  },
  /** `revision` is the suite's, for a run's `suiteRevision`. */
  'benchmark.suites/commands': { request: byId, result: z.object({ commands: z.array(SuiteCommand), revision }) },
  'benchmark.suites/preview': { request: SuiteFile, result: ImportPreview },
  /** Importing the same suite again gives the stored one. */
  'benchmark.suites/import': {
    request: SuiteFile,
    result: ImportNotes.extend({ suite: SuiteSummary }),
  },
  /** Cases in brief, of those whose id, title, prompt or variables hold `search`. */
  'benchmark.suites/outline': {
    request: z.strictObject({ id, search: z.string().max(200).default(''), ...page }),
    result: z.object({
      total: z.int(),
      items: z.array(z.object({ id: caseId, title: z.string(), isSkipped: z.boolean() })),
      /** An id that no case has. */
      freeId: caseId,
    }),
  },
  /** A case as it is written. Null when the suite has no such case. */
  'benchmark.suites/case': { request: z.strictObject({ id, caseId }), result: StoredCase.nullable() },
  /** A copy of a suite, or a new one with a case to start from. */
  'benchmark.suites/create': { request: heading.extend({ copyOf: id.optional() }), result: SuiteSummary },
  /** `was` is the name and description that the caller last saw. */
  'benchmark.suites/rename': { request: heading.extend({ id, was: heading }), result: SuiteSummary },
  /** Adds a case at the end, or puts it in place of the one that it `replaces`. */
  'benchmark.suites/saveCase': {
    request: z.strictObject({ id, case: writtenCase, replaces: z.strictObject({ caseId, revision }).optional() }),
    result: StoredCase,
  },
  'benchmark.suites/deleteCase': { request: z.strictObject({ id, caseId, revision }), result: nothing },
  /** Makes a case's checks on a sample answer. It runs no command and calls no model; such checks give null. */
  'benchmark.suites/try': {
    request: z.strictObject({ case: writtenCase, answer: z.string().max(1_000_000) }),
    result: z.object({ prompt: z.string(), checks: z.array(CheckResult.nullable()) }),
  },
  'benchmark.suites/export': {
    request: z.strictObject({
      id,
      format: z.enum(['json', 'yaml']).default('json'),
      cursor: z.int().nonnegative().optional(),
    }),
    result: ExportPiece,
  },
  /** Runs keep their own copy of the cases. */
  'benchmark.suites/delete': { request: byId, result: nothing },
} satisfies Api
