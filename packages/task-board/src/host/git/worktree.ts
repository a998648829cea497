/** A card's own worktree. The agent only edits files there; every git write is made here. */
import { existsSync } from 'node:fs'
import { cp, lstat, mkdir, readFile, rename, rm } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { type TaskBranch, WorksError } from '@dsh-works/core'
import { isInside } from '@dsh-works/kit/host/paths'
import { removeFolder } from '@dsh-works/kit/host/remove-folder'
import { someOf } from '../../domain/text.ts'
import { isMisread, recordBaseline, type Survey, survey } from './baseline.ts'
import { branchRef, Git } from './git.ts'
import { plainMerge } from './merge.ts'
import { baseCommit } from './repository.ts'

const CONFLICT_MARKER = /^(?:<{7,}|>{7,}) /m

/** The index is the last thing that a checkout writes. Without it, every file would count as deleted. */
const isCheckedOut = (gitDir: string) => existsSync(join(gitDir, 'index'))

/** Makes the worktree, on the card's branch if that exists already, and gives its git directory. */
export async function addWorktree(branch: TaskBranch): Promise<string> {
  const { repository, name, path } = branch
  const git = new Git(repository)
  if (!existsSync(path)) {
    await mkdir(dirname(path), { recursive: true })
    await forgetWorktree(branch)
    const start = (await git.commitOf(branchRef(name))) ? [path, name] : ['-b', name, path, await baseCommit(branch)]
    await git.run(['worktree', 'add', '--quiet', '--no-checkout', ...start])
  } else if (branch.ready || !existsSync(join(path, '.git'))) {
    throw new WorksError('conflict', `git no longer knows the worktree ${path}. Move that folder away, then retry.`)
  }
  const gitDir = await new Git(path).line(['rev-parse', '--absolute-git-dir'])
  if (!isCheckedOut(gitDir)) {
    await rm(join(gitDir, 'index.lock'), { force: true })
    await new Git(path, { gitDir, repository }).run(['reset', '--quiet', '--hard'])
  }
  return gitDir
}

/** Drops git's record of a worktree whose folder is gone. `worktree prune` would also drop the user's own. */
const forgetWorktree = ({ repository, path }: TaskBranch) =>
  new Git(repository).attempt(['worktree', 'remove', '--force', '--force', path])

/** Deletes the worktree and the branch. With `head`, a branch that has moved on from that commit stays. */
export async function removeWorktree(branch: TaskBranch, head?: string): Promise<void> {
  await removeFolder(branch.path)
  if (!existsSync(branch.repository)) return
  await forgetWorktree(branch)
  const git = new Git(branch.repository)
  const tip = await git.commitOf(branchRef(branch.name))
  // git refuses when the user has the branch checked out, and it then stays theirs.
  if (tip && tip === (head ?? tip)) await git.attempt(['branch', '--delete', '--force', branch.name])
}

export class Worktree {
  private readonly branch: TaskBranch
  private readonly gitDir: string
  private readonly git: Git

  private constructor(branch: TaskBranch, gitDir: string) {
    this.branch = branch
    this.gitDir = gitDir
    this.git = new Git(branch.path, { gitDir, repository: branch.repository })
  }

  /** Undefined when it was never made, or is gone. */
  static of(branch: TaskBranch): Worktree | undefined {
    const { gitDir, path } = branch
    return gitDir && isCheckedOut(gitDir) && existsSync(path) ? new Worktree(branch, gitDir) : undefined
  }

  /** Copies the ignored files of the user's checkout that match `patterns`, and gives their paths. */
  async copyIgnored(patterns: readonly string[]): Promise<string[]> {
    if (patterns.length === 0) return []
    const { repository, path } = this.branch
    const specs = patterns.flatMap(pattern => [`:(glob)${pattern}`, `:(glob)${pattern.replace(/\/$/, '')}/**`])
    const args = ['ls-files', '--others', '--ignored', '--exclude-standard', '-z', '--', ...specs]
    const files = (await new Git(repository).fields(args)).filter(file => isInside(path, join(path, file)))
    for (const file of files) {
      // A link would let an edit in the worktree reach the user's own file.
      await cp(join(repository, file), join(path, file), { recursive: true, dereference: true, force: false })
    }
    return files
  }

  /** From here on, what changes in the worktree is work. */
  markReady(copied: string[]): Promise<void> {
    return recordBaseline(this.git, this.branch.path, this.gitDir, copied)
  }

  private survey(): Promise<Survey> {
    return survey(this.git, this.branch.path, this.gitDir)
  }

  private async stage(paths: string[], ...flags: string[]): Promise<void> {
    if (paths.length === 0) return
    await this.git.run(['update-index', ...flags, '-z', '--stdin'], { stdin: `${paths.join('\0')}\0` })
  }

  /** Starts to merge the base branch in, so that the agent has only markers to edit. Commit first. */
  async startMerge(): Promise<void> {
    const base = await baseCommit(this.branch)
    const incoming = new Set(
      await this.git.fields(['diff', '--name-only', '--no-renames', '-z', `HEAD...${base}`, '--']),
    )
    // Such as a lockfile that the set-up rewrote, over which git would refuse to merge.
    const inTheWay = (await this.survey()).byProducts.filter(path => incoming.has(path))
    for (const path of inTheWay) await rm(join(this.branch.path, path), { force: true })
    const args = [...plainMerge(this.branch.name), '--no-commit', '--no-ff', base]
    // A merge looks into each submodule, which would run whatever its own configuration names.
    await this.stage([...(await this.git.submodules())], '--assume-unchanged')
    const { code, stderr } = await this.git.attempt(args, { env: await this.git.identity() })
    const conflicts = new Set(await this.conflicts())
    const remaining = [...(await this.git.submodules())].filter(path => !conflicts.has(path))
    await this.stage(remaining, '--no-assume-unchanged')
    if (code !== 0 && !this.isMerging()) throw new WorksError('conflict', `git failed: ${stderr.trim()}`)
  }

  head(): Promise<string | undefined> {
    return this.git.commitOf('HEAD')
  }

  isMerging(): boolean {
    return existsSync(join(this.gitDir, 'MERGE_HEAD'))
  }

  async conflicts(): Promise<string[]> {
    const entries = await this.git.fields(['ls-files', '--unmerged', '-z'])
    return [...new Set(entries.map(entry => entry.slice(entry.indexOf('\t') + 1)))]
  }

  async assertResolved(): Promise<void> {
    const marked: string[] = []
    for (const file of await this.conflicts()) {
      const path = join(this.branch.path, file)
      const isFile = (await lstat(path).catch(() => undefined))?.isFile()
      if (isFile && CONFLICT_MARKER.test(await readFile(path, 'latin1'))) marked.push(file)
    }
    if (marked.length > 0) throw new WorksError('conflict', `Conflict markers remain in ${someOf(marked)}.`)
  }

  /** Commits the work, if there is any, and gives the branch's head and what git did not take. */
  async commit(message: string): Promise<{ head: string; extras: string[] }> {
    const { git, branch } = this
    if ((await git.currentBranch()) !== branch.name) {
      throw new WorksError('conflict', `The worktree ${branch.path} is no longer on ${branch.name}. Switch it back.`)
    }
    await this.assertResolved()
    const { changed, deleted, extras } = await this.survey()
    await this.stage(deleted, '--force-remove')
    await this.stage(changed, '--add', '--remove', '--replace')
    const isStaged = (await git.attempt(['diff-index', '--cached', '--quiet', 'HEAD', '--'])).code !== 0
    if (isStaged || this.isMerging()) {
      await git.run(['commit', '--quiet', '--cleanup=whitespace', '--file=-'], {
        stdin: message,
        env: await git.identity(),
      })
    }
    return { head: await git.line(['rev-parse', 'HEAD']), extras }
  }

  /** The paths of work that no commit holds. */
  async leftovers(): Promise<string[]> {
    const { changed, extras } = await this.survey()
    return [...changed, ...extras]
  }

  async moveOut(paths: readonly string[], folder: string): Promise<void> {
    for (const path of paths.map(each => each.replace(/\/$/, ''))) {
      const source = join(this.branch.path, path)
      if (!(await lstat(source).catch(() => undefined))) {
        if (isMisread(path)) throw new Error(`The name of ${source} is not valid UTF-8, so it stays where it is.`)
        continue
      }
      await mkdir(dirname(join(folder, path)), { recursive: true })
      await rename(source, join(folder, path))
    }
    // Commits made in a submodule are stored with the worktree's git directory, and would go with it.
    const modules = join(this.gitDir, 'modules')
    const submodules = await this.git.submodules()
    if (existsSync(modules) && paths.some(path => submodules.has(path.replace(/\/$/, ''))))
      await cp(modules, join(folder, '.git-modules'), { recursive: true })
  }
}
