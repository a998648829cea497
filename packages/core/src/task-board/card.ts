/** A card on the task board, and the rounds of work that it went through. */
import * as z from 'zod'
import { ModelRef, Usage } from '../model.ts'
import { TASK_IMAGE_TYPES, TASK_LIMITS, TASK_STATUSES } from './limits.ts'

export const TaskStatus = z.enum(TASK_STATUSES)
export type TaskStatus = z.infer<typeof TaskStatus>

/** A card's number. A board never gives the same one twice. */
export const TaskId = z.string().regex(/^[1-9]\d{0,11}$/, 'expected the number of a card, such as "12"')

export const TaskImage = z.strictObject({
  /** The SHA-256 of its bytes. */
  id: z.string().regex(/^[\da-f]{64}$/),
  name: z.string().max(300),
  mediaType: z.enum(TASK_IMAGE_TYPES),
})
export type TaskImage = z.infer<typeof TaskImage>

/** What a person says about a task: what to do, and how. */
export const TaskFields = z.strictObject({
  /** A manual task never calls a model. */
  kind: z.enum(['manual', 'agent']),
  title: z.string().trim().min(1).max(TASK_LIMITS.titleLength),
  /** The requirements. */
  prompt: z.string().max(TASK_LIMITS.textLength).default(''),
  criteria: z.array(z.string().trim().min(1).max(TASK_LIMITS.criterionLength)).max(TASK_LIMITS.criteria).default([]),
  images: z.array(TaskImage).max(TASK_LIMITS.images).default([]),
  dependsOn: z.array(TaskId).max(TASK_LIMITS.prerequisites).default([]),
  cwd: z.string().min(1).max(4_096).optional(),
  /** DSH's default model and preset serve when these are absent. */
  model: ModelRef.optional(),
  preset: z.string().min(1).max(200).optional(),
  /** The id of a flow to run in place of a session. The model then serves its nodes that name none. */
  flow: z.string().min(1).max(200).optional(),
  /** Whether, in a git repository, the card gets a worktree and a branch of its own. */
  worktree: z.boolean().default(true),
})
export type TaskFields = z.infer<typeof TaskFields>

export const TaskCheck = z.object({
  command: z.string(),
  /** `stopped` from its start until its end, so that a check which was cut off never reads as anything else. */
  outcome: z.enum(['passed', 'failed', 'timed-out', 'stopped']),
  exitCode: z.int().optional(),
  output: z.string(),
})
export type TaskCheck = z.infer<typeof TaskCheck>

export const TaskFailure = z.object({
  code: z.enum(['start', 'setup', 'agent', 'git', 'check', 'stopped', 'interrupted', 'imported']),
  message: z.string(),
})
export type TaskFailure = z.infer<typeof TaskFailure>

/** Something that the agent has yet to hear. */
export const TaskMessage = z.object({ kind: z.enum(['feedback', 'follow-up', 'conflict']), text: z.string() })
export type TaskMessage = z.infer<typeof TaskMessage>

export const TaskBranch = z.object({
  /** The top folder of the user's checkout. */
  repository: z.string(),
  name: z.string(),
  /** The branch that it starts from and is merged into. */
  base: z.string(),
  /** The worktree. */
  path: z.string(),
  /** Stored when the worktree is made, since the agent can rewrite its `.git` file. Absent once it is removed. */
  gitDir: z.string().optional(),
  /** Whether the set-up is done. Only then does an agent get to touch the worktree. */
  ready: z.boolean(),
  /** The work under review is the difference between these two commits. */
  diff: z.object({ from: z.string(), head: z.string(), files: z.int(), added: z.int(), removed: z.int() }).optional(),
  /** Paths that the agent made or changed, but that git does not take: ignored files and nested repositories. */
  extras: z.array(z.string()).optional(),
  /** The files that stood in the way of the last merge. */
  conflicts: z.array(z.string()).optional(),
  /** The commit of `base` that first held the work. */
  merged: z.string().optional(),
})
export type TaskBranch = z.infer<typeof TaskBranch>

export const TaskCard = z.object({
  id: TaskId,
  /** The same on every board that the card is imported into. */
  uid: z.uuid(),
  /** Counts the edits of its fields. An edit names the revision that it replaces. */
  revision: z.int(),
  ...TaskFields.shape,
  status: TaskStatus,
  /** An `initialized` card that starts as soon as it may. */
  queued: z.boolean(),
  archived: z.boolean(),
  createdAt: z.iso.datetime(),
  updatedAt: z.iso.datetime(),
  /** The criteria that the reviewer has ticked. */
  met: z.array(z.string()),
  messages: z.array(TaskMessage),
  /** Whether the session has heard the task as it now stands. */
  briefed: z.boolean(),
  sessionId: z.string().optional(),
  branch: TaskBranch.optional(),
  /** Folders that hold the `extras` of removed worktrees. */
  kept: z.array(z.string()).optional(),
  /** Present while an agent card runs. */
  progress: z
    .object({
      phase: z.enum(['preparing', 'setup', 'agent', 'check']),
      activity: z.string().optional(),
      waitingFor: z.enum(['approval', 'question']).optional(),
    })
    .optional(),
  /** The number of rounds, and the sums over them. `usage` is absent until a provider reports some. */
  rounds: z.int(),
  usage: Usage.optional(),
  durationMs: z.number(),
  /** The last check of the work as it stands. */
  check: TaskCheck.optional(),
  failure: TaskFailure.optional(),
})
export type TaskCard = z.infer<typeof TaskCard>

/** All the work that follows one request by a person, the agent's answers to failed checks included. */
export const TaskRound = z.object({
  number: z.int().positive(),
  cause: z.enum(['start', 'continue', ...TaskMessage.shape.kind.options]),
  model: ModelRef.optional(),
  prompt: z.string(),
  /** What the agent said last in each of its turns. */
  answers: z.array(z.string()),
  checks: z.array(TaskCheck),
  usage: Usage.optional(),
  startedAt: z.iso.datetime(),
  /** For a round that a crash cut off, the time until its last sign of life. */
  durationMs: z.number(),
  outcome: z.enum(['running', 'finished', 'failed']),
  failure: TaskFailure.optional(),
})
export type TaskRound = z.infer<typeof TaskRound>
