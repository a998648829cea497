/** One attempt: a case, on a target, in one repetition. */
import * as z from 'zod'
import { Usage } from '../model.ts'

export const Outcome = z.enum(['pass', 'fail', 'unreadable', 'error', 'skipped'])
export type Outcome = z.infer<typeof Outcome>

export const CheckResult = z.object({
  /** `pending` is a rubric check that the judge has not graded, so it occurs only in an error. */
  status: z.enum(['pass', 'fail', 'unreadable', 'pending']),
  /** What the check saw: the number or letter it read, a schema's complaint, the end of a command's output. */
  found: z.string().optional(),
})
export type CheckResult = z.infer<typeof CheckResult>

export const ToolCall = z.object({
  name: z.string(),
  arguments: z.string(),
  result: z.string().optional(),
  isError: z.boolean().optional(),
})
export type ToolCall = z.infer<typeof ToolCall>

export const BenchmarkResult = z.object({
  caseId: z.string(),
  /** The position in the run's `targets`. */
  target: z.int(),
  /** `provider/model` */
  model: z.string(),
  /** From 1. */
  repetition: z.int(),
  outcome: Outcome,
  output: z.string(),
  /** One for each of the case's checks, in their order. */
  checks: z.array(CheckResult).optional(),
  /** The weighted share of checks passed, from 0 to 1. Absent when the result is unscored or the case has no check. */
  score: z.number().optional(),
  judge: z.object({ score: z.number(), reason: z.string() }).optional(),
  error: z
    .object({
      source: z.enum(['provider', 'checker', 'judge', 'interrupted']),
      code: z.string(),
      message: z.string(),
      status: z.int().optional(),
    })
    .optional(),
  skipped: z
    .enum([
      'commands-not-authorised',
      'nothing-to-check',
      'needs-judge',
      'unsupported-check',
      'no-stored-answer',
      'workspace-gone',
    ])
    .optional(),
  /** The limit that cut the answer short. */
  stoppedBy: z.enum(['tokens', 'steps', 'time']).optional(),
  /** The route rejected `reasoning_effort`, so this answer was made without it. */
  effortDropped: z.boolean().optional(),
  toolCalls: z.array(ToolCall).optional(),
  /** Of the request that answered, or of the whole session. */
  latencyMs: z.number().optional(),
  /** Absent when the provider reported none. */
  usage: Usage.optional(),
  judgeUsage: Usage.optional(),
})
export type BenchmarkResult = z.infer<typeof BenchmarkResult>
