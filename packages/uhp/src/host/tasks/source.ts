/** Makes a session's workspace: empty, or from the folder or commit that its harness names. */
import { execFile } from 'node:child_process'
import { existsSync } from 'node:fs'
import { cp, lstat, mkdir, realpath, rename, stat } from 'node:fs/promises'
import { isAbsolute } from 'node:path'
import { promisify } from 'node:util'
import { WorksError } from '@dsh-works/core'
import { type Context, homePath, isInside } from '@dsh-works/kit/host'
import { removeFolder } from '@dsh-works/kit/host/remove-folder'
import type { Source } from '../../domain/harness.ts'

/** It runs in the user's repository, or in a new one before any agent has been there. */
async function git(cwd: string, args: string[], signal?: AbortSignal): Promise<string> {
  // A host that was started from a git hook would otherwise work on that hook's repository.
  const env = { ...process.env, GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined }
  return (await promisify(execFile)('git', args, { cwd, env, signal })).stdout.trim()
}

const commitOf = (folder: string, ref: string) =>
  git(folder, ['rev-parse', '--verify', '--end-of-options', `${ref}^{commit}`])

export async function assertSource(ctx: Context, { folder, ref }: Source): Promise<void> {
  const refuse = (problem: string) => new WorksError('invalid', problem)
  if (!isAbsolute(folder)) throw refuse('Give the folder as an absolute path.')
  if (!(await stat(folder).catch(() => undefined))?.isDirectory()) throw refuse(`${folder} is not a folder.`)
  if (!ref) {
    if (isInside(folder, homePath(ctx)))
      throw refuse(`${folder} holds DSH's own data, keys included. Choose a folder below it.`)
    return
  }
  const prefix = await git(folder, ['rev-parse', '--show-prefix']).catch(() => undefined)
  if (prefix !== '') throw refuse(`${folder} is not the top folder of a git repository.`)
  await commitOf(folder, ref).catch(() => {
    throw refuse(`The repository has no branch, tag or commit "${ref}".`)
  })
}

async function fill(target: string, { folder, ref }: Source, signal: AbortSignal): Promise<void> {
  if (!ref) {
    // A socket or a pipe, as a running program may keep there, cannot be copied.
    const filter = async (path: string) =>
      !signal.aborted && lstat(path).then(info => !info.isSocket() && !info.isFIFO())
    // Resolved, a relative link would point back into the user's folder.
    await cp(await realpath(folder), target, { recursive: true, verbatimSymlinks: true, filter })
    return signal.throwIfAborted()
  }
  // A repository of its own, unlike a worktree, lies wholly where the sandbox lets the agent write.
  const commit = await commitOf(folder, ref)
  await git(target, ['init', '--quiet'], signal)
  await git(target, ['fetch', '--quiet', '--no-tags', '--depth=1', folder, commit], signal)
  await git(target, ['checkout', '--quiet', '--detach', commit], signal)
}

export const draftOf = (workspace: string): string => `${workspace}.new`

export async function ensureWorkspace(path: string, source: Source | undefined, signal: AbortSignal): Promise<void> {
  if (existsSync(path)) return
  if (!source) return void (await mkdir(path, { recursive: true }))
  // Renamed into place, so that a later task never takes half a copy for the workspace.
  const draft = draftOf(path)
  await removeFolder(draft)
  await mkdir(draft, { recursive: true })
  await fill(draft, source, signal)
  await rename(draft, path)
}
