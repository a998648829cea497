/** Where a card's agent works: in the folder itself, or in a worktree that is made, set up and committed here. */
import { existsSync } from 'node:fs'
import { basename, join, relative, sep } from 'node:path'
import { stripVTControlCharacters } from 'node:util'
import { type TaskBranch, type TaskCard, type TaskCheck, WorksError } from '@dsh-works/core'
import { homePath, runCommand } from '@dsh-works/kit/host'
import type { RepositorySettings } from '../api.ts'
import { oneLine, slugOf } from '../domain/text.ts'
import type { Board } from './board.ts'
import { branchRef, Git } from './git/git.ts'
import { existingFolder, measure, planBranch, repositoryOf } from './git/repository.ts'
import { addWorktree, Worktree } from './git/worktree.ts'

/** The most that DSH allows a command. */
const COMMAND_TIMEOUT_MS = 600_000
const KEPT_OUTPUT_LENGTH = 12_000
const KEPT_EXTRAS = 100

export interface Job {
  id: string
  jobId: string
  signal: AbortSignal
}

export interface Workplace {
  /** Where the session runs, and where the repository's commands do. */
  cwd: string
  root: string
  settings: RepositorySettings
  worktree?: Worktree
}

export const changeBranch = ({ cards }: Board, id: string, change: Partial<TaskBranch>): TaskBranch =>
  cards.update(id, ({ branch }) => ({ branch: { ...branch!, ...change } })).branch!

export async function runInWorkplace(
  { ctx }: Board,
  { jobId, signal }: Job,
  request: { command: string; cwd: string; mode?: 'danger-full-access' },
): Promise<TaskCheck> {
  const result = await runCommand(ctx, { ...request, jobId, signal, timeoutMs: COMMAND_TIMEOUT_MS })
  // Cut at a line, so that no piece of a key is left that the redactor would not know.
  const tail = (text: string) =>
    text.length > KEPT_OUTPUT_LENGTH ? text.slice(-KEPT_OUTPUT_LENGTH).replace(/^\S*/, '…') : text
  return {
    command: request.command,
    outcome: result.timedOut ? 'timed-out' : result.exitCode === 0 ? 'passed' : 'failed',
    exitCode: result.exitCode ?? undefined,
    output: [result.stdout, result.stderr]
      .map(text => tail(stripVTControlCharacters(text).trimEnd()))
      .filter(Boolean)
      .join('\n'),
  }
}

/** Where a prerequisite was merged, if the user has since switched to a branch that lacks its work. */
async function baseOfPrerequisites({ cards }: Board, { dependsOn }: TaskCard, repository: string): Promise<string> {
  const git = new Git(repository)
  for (const { branch } of dependsOn.flatMap(id => cards.find(id) ?? [])) {
    if (branch?.repository !== repository || !branch.merged || (await git.contains('HEAD', branch.merged))) continue
    if (await git.contains(branchRef(branch.base), branch.merged)) return branch.base
  }
  return ''
}

async function newBranch(board: Board, card: TaskCard, repository: string, chosen: string): Promise<TaskBranch> {
  const base = chosen || (await baseOfPrerequisites(board, card, repository))
  const plan = await planBranch(repository, { name: `dsh-task/${slugOf(`${card.id} ${card.title}`)}`, base })
  const inside = relative(repository, card.cwd!).split(sep).join('/')
  if ((await new Git(repository).attempt(['cat-file', '-e', `${branchRef(plan.base)}:${inside}`])).code !== 0) {
    throw new WorksError(
      'invalid',
      `${plan.base} has no folder ${inside}. Commit it, or run the card without a worktree.`,
    )
  }
  // Not in the temporary folder, which the system empties and where every sandboxed command may write.
  const folder = [slugOf(basename(repository)), card.id, card.uid.slice(0, 8)].filter(Boolean).join('-')
  return { repository, ...plan, path: homePath(board.ctx, 'works', 'worktrees', folder), ready: false }
}

/** Makes the card's worktree if it has none. The set-up comes later, in `setUp`. */
export async function openWorkplace(board: Board, id: string): Promise<Workplace> {
  const { cards, history } = board
  const card = cards.get(id)
  const cwd = card.branch ? card.cwd! : await existingFolder(card.cwd!)
  const repository = card.branch?.repository ?? (await repositoryOf(cwd))
  const { settings } = board.settings.repository(repository ?? cwd)
  // A session that began in the folder itself stays there, even if that has become a repository since.
  const isInPlace = !repository || !card.worktree || (card.sessionId !== undefined && !card.branch)
  if (isInPlace) return { cwd, root: repository ?? cwd, settings }

  const isOpen = card.branch && (!card.branch.merged || card.branch.gitDir)
  const planned = isOpen ? card.branch! : await newBranch(board, card, repository, settings.base)
  let branch = cards.update(id, () => ({ branch: { ...planned, merged: undefined } })).branch!
  if (!Worktree.of(branch)) {
    // A branch that an agent has written to is never set up outside the sandbox.
    const ready = branch.ready && (await new Git(repository).commitOf(branchRef(branch.name))) !== undefined
    branch = changeBranch(board, id, { gitDir: await addWorktree(branch), ready })
    history.note(id, ready ? 'worktree-restored' : 'worktree', branch.name)
    const restored = ready && Worktree.of(branch)
    if (restored) await restored.markReady(await restored.copyIgnored(settings.copy))
  }
  return {
    cwd: join(branch.path, relative(repository, cwd)),
    root: branch.path,
    settings,
    worktree: Worktree.of(branch),
  }
}

/** Copies the ignored files and runs the set-up command, in a worktree that no agent has touched. */
export async function setUp(board: Board, job: Job, { root, settings, worktree }: Workplace): Promise<void> {
  const copied = await worktree!.copyIgnored(settings.copy)
  if (settings.setup) {
    board.history.note(job.id, 'setup', settings.setup)
    const request = { command: settings.setup, cwd: root, mode: 'danger-full-access' } as const
    const { outcome, exitCode, output } = await runInWorkplace(board, job, request)
    const how = outcome === 'timed-out' ? 'ran for more than ten minutes' : `ended with exit code ${exitCode ?? 'none'}`
    if (outcome !== 'passed') throw new Error(`The set-up command ${how}.\n${output}`.trim())
  }
  await worktree!.markReady(copied)
  changeBranch(board, job.id, { ready: true })
}

const commitMessage = ({ id, title, rounds }: TaskCard): string =>
  `${oneLine(title, 100)}\n\nTask board card ${id}, round ${rounds}.\n`

/** Commits what is in the card's worktree, and stores what the branch now changes. Gives the branch as it then is. */
export async function recordWork(board: Board, card: TaskCard): Promise<TaskBranch> {
  const branch = card.branch!
  const worktree = Worktree.of(branch)
  if (!worktree && existsSync(branch.path)) {
    throw new WorksError(
      'conflict',
      `git no longer knows the worktree ${branch.path}, so its files cannot be committed.`,
    )
  }
  const { head, extras } = (await worktree?.commit(commitMessage(card))) ?? {
    head: (await new Git(branch.repository).commitOf(branchRef(branch.name))) ?? branch.diff?.head,
    extras: [],
  }
  if (!head) throw new WorksError('conflict', `The branch ${branch.name} and its worktree are gone.`)
  const change = head !== branch.diff?.head && { diff: await measure(branch, head), conflicts: undefined }
  return changeBranch(board, card.id, { ...change, extras: extras.slice(0, KEPT_EXTRAS) })
}
