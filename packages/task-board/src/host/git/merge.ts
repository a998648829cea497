/** Brings a card's work onto its base branch. The merge is made in memory; the checkout only ever moves forward to it. */
import { existsSync } from 'node:fs'
import { type TaskBranch, WorksError } from '@dsh-works/core'
import { someOf } from '../../domain/text.ts'
import { branchRef, Git } from './git.ts'
import { baseCommit } from './repository.ts'

/** The folder where the branch is checked out, if it is. */
async function checkoutOf(git: Git, branch: string): Promise<string | undefined> {
  let folder: string | undefined
  for (const field of await git.fields(['worktree', 'list', '--porcelain', '-z'])) {
    if (field.startsWith('worktree ')) folder = field.slice('worktree '.length)
    else if (field === `branch ${branchRef(branch)}` && existsSync(folder!)) return folder
  }
  return undefined
}

/** Flags that keep a user's settings from turning a merge into something else. */
export const plainMerge = (onBranch: string): string[] => [
  '-c',
  `branch.${onBranch}.mergeOptions=`,
  'merge',
  '--quiet',
  '--no-autostash',
  '--no-verify-signatures',
  '--no-overwrite-ignore',
]

async function advanceCheckout(folder: string, base: string, from: string, to: string): Promise<void> {
  const git = new Git(folder)
  const incoming = new Set(await git.fields(['diff', '--name-only', '--no-renames', '-z', from, to, '--']))
  // git itself would bring back a file that the user has deleted.
  const overlap = (await git.status('no')).map(({ path }) => path).filter(path => incoming.has(path))
  if (overlap.length > 0) {
    throw new WorksError(
      'conflict',
      `You have uncommitted changes to the same files in ${folder}: ${someOf(overlap)}. Commit or stash them, then approve again.`,
    )
  }
  await git.run([...plainMerge(base), '--ff-only', to])
}

/** Gives the commit of the base branch that holds `head`, or the files in conflict. Doing it twice changes nothing. */
export async function mergeIntoBase(
  branch: TaskBranch,
  head: string,
  message: string,
): Promise<{ commit: string } | { conflicts: string[] }> {
  const git = new Git(branch.repository)
  const tip = await baseCommit(branch)
  if (await git.contains(tip, head)) return { commit: tip }

  let commit = head
  if (!(await git.contains(head, tip))) {
    const merge = await git.attempt(['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', tip, head])
    const [tree, ...conflicts] = merge.stdout.split('\0').filter(Boolean)
    if (!tree) throw new WorksError('conflict', `git cannot merge the branches: ${merge.stderr.trim()}`)
    if (merge.code !== 0) return { conflicts }
    commit = await git.line(['commit-tree', '-p', tip, '-p', head, tree], { stdin: message, env: await git.identity() })
  }

  const checkout = await checkoutOf(git, branch.base)
  if (checkout) await advanceCheckout(checkout, branch.base, tip, commit)
  // Unlike a bare update of the ref, this refuses a branch that has moved on or is being rebased.
  else
    await git.run([
      'fetch',
      '--quiet',
      '--no-write-fetch-head',
      '--no-tags',
      '.',
      `${commit}:${branchRef(branch.base)}`,
    ])

  if (await git.contains(await baseCommit(branch), head)) return { commit }
  throw new WorksError(
    'conflict',
    `${branch.base} changed during the merge, and does not hold the work. Approve again.`,
  )
}
