/** Reading a user's repository: where it is, where a card can start in it, and what a card changed. */
import { existsSync } from 'node:fs'
import { realpath, stat } from 'node:fs/promises'
import { dirname, isAbsolute, join } from 'node:path'
import { type TaskBranch, WorksError } from '@dsh-works/core'
import type { DiffLine, FileChange, Repository } from '../../api.ts'
import { parseChanges, parsePatch } from '../../domain/diff.ts'
import { branchRef, Git } from './git.ts'

const MAX_PATCH_BYTES = 1024 * 1024
const MAX_PATCH_LINES = 5_000
const DIFF = ['diff', '--no-ext-diff', '--no-textconv', '--no-color', '--find-renames', '--submodule=short']

/** The real path of a folder that a person named. */
export async function existingFolder(path: string): Promise<string> {
  if (!isAbsolute(path)) throw new WorksError('invalid', `The working directory "${path}" is not an absolute path.`)
  if (!(await stat(path).catch(() => undefined))?.isDirectory()) {
    throw new WorksError('invalid', `The working directory ${path} does not exist, or is not a folder.`)
  }
  return realpath(path)
}

const hasGitAbove = (folder: string): boolean =>
  existsSync(join(folder, '.git')) || (dirname(folder) !== folder && hasGitAbove(dirname(folder)))

/** The top of the checkout that holds `folder`. A folder that its repository ignores counts as being in none. */
export async function repositoryOf(folder: string): Promise<string | undefined> {
  // A folder that is plainly in none needs no git, which may not be installed.
  if (!hasGitAbove(folder)) return undefined
  const git = new Git(folder)
  const { code, stdout, stderr } = await git.attempt(['rev-parse', '--show-toplevel'])
  if (code !== 0) {
    if (stderr.includes('not a git repository (or any')) return undefined
    throw new WorksError('invalid', `git cannot use ${folder}: ${stderr.trim()}`)
  }
  const root = await realpath(stdout.replace(/\r?\n$/, ''))
  return root !== folder && (await git.attempt(['check-ignore', '--quiet', '.'])).code === 0 ? undefined : root
}

export async function branchesOf(repository: string): Promise<NonNullable<Repository['git']>> {
  const git = new Git(repository)
  const names = await git.run(['for-each-ref', '--sort=-committerdate', '--format=%(refname:lstrip=2)', 'refs/heads'])
  return { current: await git.currentBranch(), branches: names.split('\n').filter(Boolean) }
}

/** The base that a new card starts from, and a name for its branch that nothing else has. */
export async function planBranch(repository: string, wanted: { name: string; base: string }) {
  const version = await new Git(repository).line(['version'])
  const [major = 0, minor = 0] = version.match(/\d+/g)!.map(Number)
  if (major * 1_000 + minor < 2_038) {
    throw new WorksError(
      'invalid',
      `Merging without touching the checkout needs git 2.38 or newer. This is ${version}.`,
    )
  }
  const { current, branches } = await branchesOf(repository)
  const base = wanted.base || current
  if (branches.length === 0) {
    throw new WorksError('invalid', `${repository} has no commit yet. Make one, or run the card without a worktree.`)
  }
  if (!base) throw new WorksError('invalid', `${repository} is not on a branch. Check one out, or set a base branch.`)
  if (!branches.includes(base)) throw new WorksError('invalid', `${repository} has no branch "${base}".`)
  let name = wanted.name
  for (let copy = 2; branches.includes(name); copy++) name = `${wanted.name}-${copy}`
  return { name, base }
}

export async function baseCommit({ repository, base }: TaskBranch): Promise<string> {
  const commit = await new Git(repository).commitOf(branchRef(base))
  if (!commit) throw new WorksError('conflict', `${repository} no longer has the base branch "${base}".`)
  return commit
}

type Range = { from: string; head: string }

export async function changedFiles(repository: string, { from, head }: Range): Promise<FileChange[]> {
  return parseChanges(await new Git(repository).run([...DIFF, '--raw', '--numstat', '-z', from, head, '--']))
}

/** What merging `head` would bring to the base branch. */
export async function measure(branch: TaskBranch, head: string): Promise<NonNullable<TaskBranch['diff']>> {
  const from = await new Git(branch.repository).line(['merge-base', await baseCommit(branch), head])
  const files = await changedFiles(branch.repository, { from, head })
  const sum = (side: 'added' | 'removed') => files.reduce((total, { lines }) => total + (lines?.[side] ?? 0), 0)
  return { from, head, files: files.length, added: sum('added'), removed: sum('removed') }
}

export async function fileDiff(
  repository: string,
  { from, head }: Range,
  paths: string[],
): Promise<{ lines: DiffLine[]; isCut: boolean }> {
  const args = ['--literal-pathspecs', ...DIFF, '--unified=3', from, head, '--', ...paths]
  const patch = await new Git(repository).run(args, { cutAtBytes: MAX_PATCH_BYTES })
  const lines = parsePatch(patch)
  const isCut = lines.length > MAX_PATCH_LINES || Buffer.byteLength(patch) >= MAX_PATCH_BYTES
  return { lines: lines.slice(0, MAX_PATCH_LINES), isCut }
}

/** How many commits the base lacks of the card's branch, and of `head` if a person has left its worktree elsewhere. */
export async function unmergedCommits({ repository, name, base }: TaskBranch, head = branchRef(name)): Promise<number> {
  const args = ['rev-list', '--count', '--ignore-missing', branchRef(name), head, '--not', branchRef(base), '--']
  return Number(await new Git(repository).line(args))
}
