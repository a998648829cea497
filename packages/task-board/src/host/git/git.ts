/** Runs git outside the sandbox, on files that an agent wrote. So nothing in those files may get to run. */
import { execFile } from 'node:child_process'
import { existsSync } from 'node:fs'
import { devNull } from 'node:os'
import { delimiter, isAbsolute } from 'node:path'
import { WorksError } from '@dsh-works/core'
import { LIST_DRIVERS, safeDrivers } from './drivers.ts'

const TIMEOUT_MS = 600_000
const MAX_OUTPUT_BYTES = 256 * 1024 * 1024

const SETTINGS = [
  `core.hooksPath=${devNull}`,
  'core.fsmonitor=false',
  // Nobody is there to unlock a key.
  'commit.gpgSign=false',
  'submodule.recurse=false',
  'rerere.enabled=false',
  'diff.suppressBlankEmpty=false',
  'maintenance.auto=false',
  'gc.auto=0',
].flatMap(setting => ['-c', setting])

/** DSH may itself have been started from a git hook, or in another repository's environment. */
const FOREIGN_VARIABLE = /^GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|NAMESPACE|PREFIX|\w+_PATHSPECS)$/

function inheritedEnvironment(): NodeJS.ProcessEnv {
  const entries = Object.entries(process.env).filter(([name]) => !FOREIGN_VARIABLE.test(name))
  // An entry such as `node_modules/.bin` would be looked up among the agent's files.
  const absolute = (path = '') => path.split(delimiter).filter(isAbsolute).join(delimiter)
  return Object.fromEntries(entries.map(([name, value]) => [name, /^path$/i.test(name) ? absolute(value) : value]))
}

interface Options {
  stdin?: string
  env?: Record<string, string>
  /** Output past this is dropped, and is no error. */
  cutAtBytes?: number
}

export class Git {
  private readonly cwd: string
  private readonly place: string[] = []
  private readonly checkout: string | undefined
  private drivers: ReturnType<typeof safeDrivers> | undefined

  /** For a card's worktree, whatever `.git` is in `folder` is not read, and nothing there is run. */
  constructor(folder: string, worktree?: { gitDir: string; repository: string }) {
    // Windows looks for a program in the working directory first.
    this.cwd = worktree?.gitDir ?? folder
    this.checkout = worktree?.repository
    if (worktree) this.place = ['-C', folder, '--git-dir', worktree.gitDir, '--work-tree', folder]
  }

  /** Rejects only when git cannot run at all. */
  async attempt(args: string[], options: Options = {}) {
    if (!this.checkout) return this.spawn(args, options)
    this.drivers ??= safeDrivers((await this.spawn(LIST_DRIVERS, {})).stdout, this.checkout)
    return this.spawn(args, { ...options, env: { ...options.env, ...this.drivers.env } }, this.drivers.args)
  }

  private spawn(args: string[], { stdin, env, cutAtBytes }: Options, overrides: string[] = []) {
    const options = {
      cwd: this.cwd,
      env: { ...inheritedEnvironment(), LC_ALL: 'C', GIT_TERMINAL_PROMPT: '0', GIT_OPTIONAL_LOCKS: '0', ...env },
      timeout: TIMEOUT_MS,
      maxBuffer: cutAtBytes ?? MAX_OUTPUT_BYTES,
      windowsHide: true,
    }
    return new Promise<{ code: number; stdout: string; stderr: string }>((resolve, reject) => {
      const child = execFile(
        'git',
        [...SETTINGS, ...overrides, ...this.place, ...args],
        options,
        (error, stdout, stderr) => {
          const code = error ? error.code : 0
          if (typeof code === 'number') return resolve({ code, stdout, stderr })
          if (cutAtBytes && code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER') return resolve({ code: 0, stdout, stderr })
          const missing = existsSync(this.cwd) ? 'git is not installed.' : `The folder ${this.cwd} is gone.`
          reject(
            new WorksError(
              'conflict',
              code === 'ENOENT' ? missing : `git ${args[0]} did not finish: ${error?.message}`,
            ),
          )
        },
      )
      child.stdin!.on('error', () => {}).end(stdin)
    })
  }

  async run(args: string[], options?: Options): Promise<string> {
    const { code, stdout, stderr } = await this.attempt(args, options)
    if (code !== 0) throw new WorksError('conflict', `git failed: ${(stderr || stdout).trim().slice(-2_000)}`)
    return stdout
  }

  async line(args: string[], options?: Options): Promise<string> {
    return (await this.run(args, options)).replace(/\r?\n$/, '')
  }

  /** For a command with `-z`. */
  async fields(args: string[]): Promise<string[]> {
    return (await this.run(args)).split('\0').filter(Boolean)
  }

  /** The commit that `name` points at, if there is one. */
  async commitOf(name: string): Promise<string | undefined> {
    const { code, stdout } = await this.attempt(['rev-parse', '--quiet', '--verify', `${name}^{commit}`])
    return code === 0 ? stdout.trim() : undefined
  }

  async currentBranch(): Promise<string | undefined> {
    return /^refs\/heads\/(.+)/.exec((await this.attempt(['symbolic-ref', '--quiet', 'HEAD'])).stdout)?.[1]
  }

  async contains(commit: string, ancestor: string): Promise<boolean> {
    return (await this.attempt(['merge-base', '--is-ancestor', ancestor, commit])).code === 0
  }

  /** The environment for a commit: the user's own identity, where git knows one. */
  async identity(): Promise<Record<string, string>> {
    if ((await this.attempt(['var', 'GIT_COMMITTER_IDENT'])).code === 0) return {}
    const [name, email] = ['Task Board', 'task-board@dsh-works.invalid']
    return { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_COMMITTER_NAME: name, GIT_COMMITTER_EMAIL: email }
  }

  async submodules(): Promise<Set<string>> {
    const entries = (await this.fields(['ls-files', '--stage', '-z'])).filter(entry => entry.startsWith('160000 '))
    return new Set(entries.map(entry => entry.slice(entry.indexOf('\t') + 1)))
  }

  /** What differs from HEAD. An ignored folder and a nested repository are one entry each, which ends in a slash. */
  async status(ignored: 'matching' | 'no'): Promise<{ code: string; path: string }[]> {
    // Looking into a submodule would run whatever its own configuration names.
    const flags = ['--untracked-files=all', `--ignored=${ignored}`, '--no-renames', '--ignore-submodules=dirty']
    const entries = await this.fields(['status', '--porcelain', '-z', ...flags])
    return entries.map(entry => ({ code: entry.slice(0, 2), path: entry.slice(3) }))
  }
}

export const branchRef = (name: string): string => `refs/heads/${name}`
