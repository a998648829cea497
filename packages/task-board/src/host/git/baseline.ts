/** Tells the work in a worktree from what its set-up left there. The record lies where no sandboxed command can write. */
import { existsSync, lstatSync } from 'node:fs'
import { readdir, readFile, writeFile } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import type { Git } from './git.ts'

interface Baseline {
  /** Ignored files that came from the user's checkout. They may hold secrets, so they are never committed. */
  copied: string[]
  stamps: Record<string, string>
  at: number
}

/** Ignored folders that tools make again by themselves. */
const CACHE = /^(?:node_modules|__pycache__|\.?venv|\.(?:\w+_cache|cache|tox|gradle|next|nuxt|turbo|svelte-kit))$/
/** These count only beside a project's manifest: a pattern such as `build` also hides a new `src/build`. */
const OUTPUT = /^(?:target|dist|build|coverage)$/
const MANIFESTS =
  'package.json Cargo.toml pom.xml build.gradle build.gradle.kts build.sbt pyproject.toml setup.py CMakeLists.txt pubspec.yaml'.split(
    ' ',
  )

const isCache = (folder: string): boolean =>
  CACHE.test(basename(folder)) ||
  (OUTPUT.test(basename(folder)) && MANIFESTS.some(name => existsSync(join(dirname(folder), name))))

/** Whether bytes of the name were lost in reading it as UTF-8, if no file has it. */
export const isMisread = (path: string): boolean => path.includes('\uFFFD')

export interface Survey {
  /** What the next commit holds. */
  changed: string[]
  deleted: string[]
  /** Work that git does not take: ignored files, nested repositories and edits inside submodules. */
  extras: string[]
  /** Files that the set-up made or changed, and that nobody has touched since. */
  byProducts: string[]
}

const recordPath = (gitDir: string) => join(gitDir, 'works-baseline.json')

function stampOf(path: string): string {
  try {
    const { size, mtimeMs, ctimeMs } = lstatSync(path)
    return `${size} ${mtimeMs} ${ctimeMs}`
  } catch {
    return 'absent'
  }
}

async function hasFileSince(folder: string, time: number): Promise<boolean> {
  for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
    const path = join(folder, entry.name)
    const isNewer = entry.isDirectory()
      ? !isCache(path) && (await hasFileSince(path, time))
      : (lstatSync(path, { throwIfNoEntry: false })?.ctimeMs ?? 0) > time
    if (isNewer) return true
  }
  return false
}

export async function recordBaseline(git: Git, path: string, gitDir: string, copied: string[]): Promise<void> {
  const paths = [...copied, ...(await git.status('matching')).map(entry => entry.path)]
  const stamps = Object.fromEntries(paths.map(each => [each, stampOf(join(path, each))]))
  await writeFile(recordPath(gitDir), JSON.stringify({ copied, stamps, at: Date.now() + 1 } satisfies Baseline))
}

export async function survey(git: Git, path: string, gitDir: string): Promise<Survey> {
  const record = await readFile(recordPath(gitDir), 'utf8').catch(() => '{ "copied": [], "stamps": {}, "at": 0 }')
  const { copied, stamps, at } = JSON.parse(record) as Baseline
  const neverCommitted = new Set(copied)
  const submodules = await git.submodules()
  const found: Survey = { changed: [], deleted: [], extras: [], byProducts: [] }
  for (const { code, path: entry } of await git.status('matching')) {
    const full = join(path, entry)
    const isIgnored = code === '!!'
    // Its checkout may lag behind a merge, or be on a commit that exists nowhere else.
    if (submodules.has(entry) && /^(?:.M|M |UU|AA)$/.test(code)) continue
    if (entry.endsWith('/')) {
      if (isIgnored && isCache(full)) continue
      if (await hasFileSince(full, Object.hasOwn(stamps, entry) ? at : 0)) found.extras.push(entry)
    } else if (stamps[entry] === stampOf(full)) found.byProducts.push(entry)
    else if (isIgnored || neverCommitted.has(entry) || (isMisread(entry) && !existsSync(full))) found.extras.push(entry)
    else found[code === ' D' ? 'deleted' : 'changed'].push(entry)
  }
  for (const submodule of submodules) {
    if (await hasFileSince(join(path, submodule), at)) found.extras.push(`${submodule}/`)
  }
  return found
}
