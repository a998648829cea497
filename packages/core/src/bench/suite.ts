/** The suite file format. */
import * as z from 'zod'
import { Check, RelativePath } from './checks.ts'
import { BENCH_LIMITS } from './limits.ts'

const Files = z.record(RelativePath, z.string())

export const BenchmarkCase = z.strictObject({
  id: z.union([z.string().min(1).max(200), z.number().transform(String)]),
  title: z.string().max(500).optional(),
  /** A Liquid template over `vars`. */
  prompt: z.string().min(1),
  /** A Liquid template over `vars`; it follows the target's own system prompt. */
  system: z.string().optional(),
  /** Earlier turns of the chat, as plain text. Not for sessions. */
  history: z
    .array(z.strictObject({ role: z.enum(['user', 'assistant']), content: z.string().min(1) }))
    .max(1_000)
    .optional(),
  vars: z.record(z.string(), z.json()).optional(),
  checks: z.array(Check).max(BENCH_LIMITS.checksPerCase).default([]),
  /** Replaces the judge's default rubric. */
  rubric: z.string().min(1).optional(),
  /** A good answer, shown to the judge only. */
  reference: z.string().min(1).optional(),
  safety: z.boolean().optional(),
  /** Makes the case a DSH session with tools, in a fresh workspace. */
  agent: z
    .strictObject({
      /** Copied in first. It is relative to the folder that the run names. */
      folder: RelativePath.optional(),
      files: Files.optional(),
      maxSteps: z.int().min(1).max(500).optional(),
    })
    .optional(),
  /** Written to the workspace once the answer is in, for command checks to use. */
  checkerFiles: Files.optional(),
})
export type BenchmarkCase = z.infer<typeof BenchmarkCase>

export const BenchmarkSuite = z.strictObject({
  $schema: z.string().optional(),
  schemaVersion: z.literal(1),
  name: z.string().trim().min(1).max(200),
  description: z.string().max(5_000).optional(),
  cases: z.array(BenchmarkCase).min(1).max(BENCH_LIMITS.cases),
})
export type BenchmarkSuite = z.infer<typeof BenchmarkSuite>
