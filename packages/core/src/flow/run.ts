/** A run of a flow, and the steps that it is made of. */
import * as z from 'zod'
import { Usage } from '../model.ts'

export const FlowPermission = z.enum(['read-only', 'workspace-write', 'danger-full-access'])
export type FlowPermission = z.infer<typeof FlowPermission>

/** `waiting` (an approval) and `interrupted` (a crash cut off a command or a session) both need a person. */
export const FlowRunStatus = z.enum([
  'running',
  'waiting',
  'interrupted',
  'cancelling',
  'completed',
  'failed',
  'cancelled',
])
export type FlowRunStatus = z.infer<typeof FlowRunStatus>

export const FlowRun = z.object({
  id: z.string(),
  /** Absent for a file that was run without being stored. */
  flowId: z.string().optional(),
  name: z.string(),
  status: FlowRunStatus,
  failure: z.string().optional(),
  cwd: z.string(),
  permission: FlowPermission,
  /** Its sessions never wait for a person. */
  unattended: z.boolean(),
  /** Another plugin started it and waits for it, so it is cancelled, not resumed, after a crash. */
  lent: z.boolean().optional(),
  /** Serves the nodes that name none. */
  model: z.string().optional(),
  tokenCap: z.int().optional(),
  /** The run whose results this one reuses. */
  from: z.string().optional(),
  /** The one node that was asked for. */
  only: z.string().optional(),
  usage: Usage,
  createdAt: z.iso.datetime(),
  finishedAt: z.iso.datetime().optional(),
})
export type FlowRun = z.infer<typeof FlowRun>

/** `outputs` is by Output node id; a skipped Output is absent. */
export const FlowResult = FlowRun.extend({ outputs: z.record(z.string(), z.unknown()) })
export type FlowResult = z.infer<typeof FlowResult>

/** One node, or one item of a Map Agent, in one run. */
export const FlowStep = z.object({
  /** `check`, the item `each[0]`, or `fix[2]/test` for a node in the second round of a Subflow. */
  path: z.string(),
  /** The path of the Map Agent or Subflow that it belongs to; empty at the top. */
  parent: z.string(),
  /** The node's type, or `item`. */
  type: z.string(),
  status: z.enum(['running', 'waiting', 'interrupted', 'done', 'skipped', 'failed', 'cancelled']),
  /** What it was given: a rendered prompt, a command's variables, an approval's question. */
  input: z.unknown().optional(),
  value: z.unknown().optional(),
  error: z.string().optional(),
  /** It failed, and its policy let the run go on. */
  handled: z.boolean().optional(),
  rejected: z.boolean().optional(),
  /** Where the value came from, when this run did not make it. */
  source: z.enum(['pinned', 'reused']).optional(),
  attempts: z.int().optional(),
  /** Items, or rounds. */
  progress: z.object({ done: z.int(), failed: z.int(), total: z.int() }).optional(),
  model: z.string().optional(),
  usage: Usage.optional(),
  /** The id of its command or session, which may have side effects. */
  jobId: z.string().optional(),
  sessionId: z.string().optional(),
  /** In milliseconds since 1970. */
  startedAt: z.number(),
  finishedAt: z.number().optional(),
})
export type FlowStep = z.infer<typeof FlowStep>
