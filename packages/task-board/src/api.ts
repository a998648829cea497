/** The board's methods. `watch` reports the topics `board`, `repositories`, `column:<status>` and `card:<id>`. */
import {
  ModelRef,
  TASK_LIMITS,
  TaskBranch,
  TaskCard,
  TaskCheck,
  TaskFields,
  TaskId,
  TaskImage,
  TaskRound,
  TaskStatus,
} from '@dsh-works/core'
import { type Api, Catalog, ExportPiece, ModelDetails, watchMethod } from '@dsh-works/kit'
import * as z from 'zod'

const byId = z.strictObject({ id: TaskId })
const nothing = z.strictObject({})
const text = z.string().trim().max(TASK_LIMITS.textLength)
const path = z.string().min(1).max(4_096)
const page = { offset: z.int().nonnegative().default(0), limit: z.int().min(1).max(500).default(100) }
const pageOf = <Item extends z.ZodType>(item: Item) => z.object({ total: z.int(), items: z.array(item) })

/** `unmerged` is completed work that is not on its base branch yet. Only `done` lets a dependent card start. */
export const Prerequisite = z.object({
  id: TaskId,
  title: z.string(),
  state: z.enum(['done', 'open', 'failed', 'unmerged', 'archived', 'deleted']),
})
export type Prerequisite = z.infer<typeof Prerequisite>

/** What a card shows in its column. */
export const CardFace = z.object({
  ...TaskCard.pick({ id: true, kind: true, title: true, status: true, queued: true, archived: true }).shape,
  ...TaskCard.pick({ cwd: true, rounds: true, progress: true, failure: true }).shape,
  branch: TaskBranch.pick({ base: true, diff: true, conflicts: true, merged: true }).optional(),
  check: TaskCheck.pick({ outcome: true }).optional(),
  /** The prerequisites that keep it from starting. */
  blockers: z.array(Prerequisite),
})
export type CardFace = z.infer<typeof CardFace>

export const CardFilter = z.strictObject({
  /** Every word must occur in the title, requirements or criteria. `#12` finds that card. */
  search: z.string().max(200).default(''),
  only: z.enum(['all', 'attention', 'agent', 'manual', 'archived']).default('all'),
  cwd: path.optional(),
})
export type CardFilter = z.infer<typeof CardFilter>

export const LogEntry = z.object({
  at: z.iso.datetime(),
  event: z.enum([
    'created',
    'created-by-agent',
    'imported',
    'edited',
    'moved',
    'queued',
    'unqueued',
    'started',
    'worktree',
    'worktree-restored',
    'setup',
    'images-left-out',
    'new-session',
    'approval',
    'question',
    'check-passed',
    'check-failed',
    'finished',
    'failed',
    'stopped',
    'feedback',
    'follow-up',
    'conflict',
    'approved',
    'merged',
    'not-merged',
    'kept',
    'worktree-removed',
    'worktree-left',
    'prerequisite-deleted',
    'archived',
    'restored',
  ]),
  detail: z.string().optional(),
})
export type LogEntry = z.infer<typeof LogEntry>

export const QueueSettings = z.strictObject({
  maxRunning: z.int().min(1).max(TASK_LIMITS.running).default(3),
  /** No new card starts while this many agent cards wait for review. */
  maxReview: z.int().min(1).max(TASK_LIMITS.review).optional(),
})
export type QueueSettings = z.infer<typeof QueueSettings>

const command = z.string().trim().max(10_000).default('')

export const RepositorySettings = z.strictObject({
  /** Empty means the branch that is checked out when a card starts. */
  base: z.string().trim().max(250).default(''),
  setup: command,
  /** Patterns of ignored files to copy into a new worktree. */
  copy: z.array(z.string().trim().min(1).max(500)).max(100).default([]),
  check: command,
  /** How often a failed check goes back to the agent in one round. */
  checkRetries: z.int().min(0).max(TASK_LIMITS.checkRetries).default(2),
})
export type RepositorySettings = z.infer<typeof RepositorySettings>

export const Repository = z.object({
  /** The top of the git checkout, or the folder itself when it is in none. */
  root: z.string(),
  git: z.object({ current: z.string().optional(), branches: z.array(z.string()) }).optional(),
  revision: z.int(),
  settings: RepositorySettings,
})
export type Repository = z.infer<typeof Repository>

export const FileChange = z.object({
  path: z.string(),
  status: z.enum(['added', 'modified', 'deleted', 'renamed']),
  oldPath: z.string().optional(),
  /** Absent for a binary file. */
  lines: z.object({ added: z.int(), removed: z.int() }).optional(),
  /** Such as `100644 → 100755`. */
  mode: z.string().optional(),
})
export type FileChange = z.infer<typeof FileChange>

export const DiffLine = z.object({
  kind: z.enum(['hunk', 'context', 'added', 'removed', 'note']),
  text: z.string(),
  old: z.int().optional(),
  new: z.int().optional(),
})
export type DiffLine = z.infer<typeof DiffLine>

export const LineComment = z.strictObject({
  path,
  line: z.int().positive(),
  /** `old` is for a line that was removed. */
  side: z.enum(['old', 'new']).default('new'),
  /** The line itself, so that the agent finds it after other lines have moved. */
  code: z.string().max(2_000).default(''),
  text: text.min(1),
})
export type LineComment = z.infer<typeof LineComment>

export const ImportReport = z.object({
  added: z.int(),
  /** Cards that the board already has. They stay as they are. */
  known: z.int(),
  /** The working directories that the file names, and where each is taken to be. */
  folders: z.array(z.object({ name: z.string(), path: z.string().optional() })),
  commands: z.array(z.object({ folder: z.string(), purpose: z.enum(['setup', 'check']), command: z.string() })),
  warnings: z.array(z.string()),
})
export type ImportReport = z.infer<typeof ImportReport>

export const ImportRequest = z.strictObject({
  text: z.string().max(TASK_LIMITS.importBytes),
  /** From the name of a folder in the file to a path on this machine. */
  folders: z.record(z.string(), z.string()).default({}),
  allowCommands: z.boolean().default(false),
  /** Reports what would happen, and stores nothing. */
  preview: z.boolean().default(false),
})
export type ImportRequest = z.infer<typeof ImportRequest>

const cardAction = { request: byId, result: TaskCard }
const commit = z.string().regex(/^[\da-f]{40,64}$/)
/** The work under review, or what it was between these commits. */
const work = byId.extend({ from: commit.optional(), head: commit.optional() })

export const taskBoardApi = {
  'taskBoard/watch': watchMethod,
  'taskBoard/summary': {
    request: nothing,
    result: z.object({
      /** Without archived cards. */
      counts: z.record(TaskStatus, z.int()),
      archived: z.int(),
      queued: z.int(),
      /** Cards that need a person. */
      attention: z.int(),
      /** Why the queue starts no further card. */
      held: z.enum(['running', 'review']).optional(),
      settings: QueueSettings,
      /** True in a temporary host, which works through no queue. */
      passive: z.boolean(),
    }),
  },
  'taskBoard/configure': { request: QueueSettings, result: QueueSettings },
  /** Queued cards come first, in their order; then the ones that moved last. */
  'taskBoard/column': { request: CardFilter.extend({ status: TaskStatus, ...page }), result: pageOf(CardFace) },
  /** Whole cards, oldest first. */
  'taskBoard/list': {
    request: CardFilter.extend({ status: TaskStatus.optional(), ...page }),
    result: pageOf(TaskCard),
  },
  'taskBoard/get': {
    request: byId,
    result: TaskCard.extend({ prerequisites: z.array(Prerequisite) }),
  },
  /** Newest first, as is the log. */
  'taskBoard/rounds': { request: byId.extend(page), result: pageOf(TaskRound) },
  'taskBoard/log': { request: byId.extend(page), result: pageOf(LogEntry) },

  'taskBoard/create': { request: TaskFields.extend({ start: z.boolean().default(false) }), result: TaskCard },
  /** Replaces all the fields. */
  'taskBoard/edit': { request: TaskFields.extend({ id: TaskId, revision: z.int() }), result: TaskCard },
  /** Queues the card, or retries it. With `first`, it goes to the front of the queue. */
  'taskBoard/start': { request: byId.extend({ first: z.boolean().default(false) }), result: TaskCard },
  /** Answers once the work has stopped. A queued card leaves the queue. */
  'taskBoard/stop': cardAction,
  /** What dropping the card on that column does. */
  'taskBoard/move': { request: byId.extend({ to: TaskStatus }), result: TaskCard },
  /** A new round in the same session; for a running card, after the present one. */
  'taskBoard/followUp': { request: byId.extend({ text: text.min(1) }), result: TaskCard },
  'taskBoard/tick': { request: byId.extend({ criterion: z.string(), met: z.boolean() }), result: TaskCard },
  /** `head` is the commit that the reviewer saw. Also merges a card that was approved without merging. */
  'taskBoard/approve': {
    request: byId.extend({ merge: z.boolean().default(true), head: commit.optional() }),
    result: TaskCard,
  },
  'taskBoard/reject': {
    request: byId.extend({
      feedback: text.default(''),
      comments: z.array(LineComment).max(TASK_LIMITS.comments).default([]),
    }),
    result: TaskCard,
  },
  /** Starts a round in which the agent resolves the conflicts with the base branch. */
  'taskBoard/resolve': cardAction,
  'taskBoard/archive': cardAction,
  'taskBoard/restore': cardAction,
  /** What deleting the card would destroy. */
  'taskBoard/atStake': {
    request: byId,
    result: z.object({ commits: z.int(), files: z.array(z.string()), kept: z.array(z.string()) }),
  },
  /** Refused without `discard` while anything is at stake. */
  'taskBoard/delete': { request: byId.extend({ discard: z.boolean().default(false) }), result: nothing },

  'taskBoard/changes': { request: work.extend(page), result: pageOf(FileChange) },
  /** `isCut` when the file's diff is longer than what is given. */
  'taskBoard/diff': {
    request: work.extend({ path, oldPath: path.optional() }),
    result: z.object({ lines: z.array(DiffLine), isCut: z.boolean() }),
  },

  /** `data` is base64. An image that no card uses is dropped after a week. */
  'taskBoard/addImage': {
    request: TaskImage.omit({ id: true }).extend({ data: z.base64().max(32 * 1024 * 1024) }),
    result: TaskImage,
  },
  'taskBoard/image': { request: TaskImage.pick({ id: true }), result: z.object({ data: z.string() }) },

  'taskBoard/export': { request: z.strictObject({ cursor: z.int().nonnegative().optional() }), result: ExportPiece },
  'taskBoard/import': { request: ImportRequest, result: ImportReport },

  /** The working directories of the cards, and DSH's workspaces. */
  'taskBoard/folders': {
    request: nothing,
    result: z.object({ used: z.array(z.string()), workspaces: z.array(z.string()) }),
  },
  'taskBoard/repository': { request: z.strictObject({ cwd: path }), result: Repository },
  'taskBoard/saveRepository': {
    request: z.strictObject({ cwd: path, revision: z.int(), settings: RepositorySettings }),
    result: Repository,
  },
  /** Empty unless the Flow plugin is installed. */
  'taskBoard/flows': { request: nothing, result: z.array(z.object({ id: z.string(), name: z.string() })) },
  'taskBoard/models': { request: nothing, result: Catalog },
  'taskBoard/describeModel': { request: ModelRef, result: ModelDetails },
} satisfies Api

export type TaskBoardApi = typeof taskBoardApi
