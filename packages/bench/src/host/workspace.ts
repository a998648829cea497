/** The folder that one attempt works in. The agent may have left links in it, and the host must not follow them out. */
import { cp, mkdir, readdir, readFile, realpath, rm, stat, writeFile } from 'node:fs/promises'
import { dirname, isAbsolute, join } from 'node:path'
import { WorksError } from '@dsh-works/core'
import { type Context, endLeftovers, homePath, isInside } from '@dsh-works/kit/host'
import { removeFolder } from '@dsh-works/kit/host/remove-folder'
import type { RenderedCase } from '../api.ts'

const MAX_FOLDER_ENTRIES = 200_000
const MAX_CHECKED_FILE_BYTES = 16 * 1024 * 1024

/** The folder that a case starts from: `relative`, inside the folder that the run names. */
async function sourceFolder(base: string | undefined, relative: string): Promise<string> {
  if (!base || !isAbsolute(base)) {
    throw new WorksError('invalid', 'This suite starts its workspaces from a folder. Name it, as an absolute path.')
  }
  const source = join(base, relative)
  if (!(await stat(source).catch(() => undefined))?.isDirectory()) {
    throw new WorksError('invalid', `${source} is not a folder.`)
  }
  if (!isInside(base, source)) throw new WorksError('invalid', `${source} is a link that leads out of ${base}.`)
  return realpath(source)
}

/** Refuses, before the run starts, a folder that is missing or too large to copy for every attempt. */
export async function assertFolders(cases: readonly RenderedCase[], base: string | undefined): Promise<void> {
  for (const relative of new Set(cases.flatMap(({ agent }) => agent?.folder ?? []))) {
    const unread = [await sourceFolder(base, relative)]
    let count = 0
    for (const folder of unread) {
      const entries = await readdir(folder, { withFileTypes: true })
      if ((count += entries.length) > MAX_FOLDER_ENTRIES) {
        throw new WorksError('invalid', `${unread[0]} holds more than ${MAX_FOLDER_ENTRIES} files.`)
      }
      for (const entry of entries) if (entry.isDirectory()) unread.push(join(folder, entry.name))
    }
  }
}

/** Not the temporary folder, where every sandboxed command may write. */
const rootOf = (ctx: Context): string => homePath(ctx, 'works', 'workspaces')
/** Beside a workspace, a file with this ending holds the id of the job that has it. */
const CLAIM = '.job'

/** A folder that cannot be removed must not cost a result. It keeps its claim, so it is never used again. */
async function release(path: string): Promise<void> {
  await removeFolder(path)
    .then(() => rm(path + CLAIM, { force: true }))
    .catch(() => {})
}

/**
 * Takes the lowest free number. DSH keeps a folder of logs for each path that a session has had, and looks through all
 * of them whenever any session starts, so a new path for every attempt would slow the user's own chats for good.
 */
async function claim(root: string, jobId: string): Promise<string> {
  await mkdir(root, { recursive: true })
  for (let number = 1; ; number++) {
    const path = join(root, String(number))
    try {
      await writeFile(path + CLAIM, jobId, { flag: 'wx' })
      return path
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error
    }
  }
}

export class Workspace {
  /** Empty until `create`. */
  path = ''
  private readonly root: string
  private readonly jobId: string

  constructor(ctx: Context, jobId: string) {
    this.root = rootOf(ctx)
    this.jobId = jobId
  }

  async create({ agent }: RenderedCase, base: string | undefined): Promise<void> {
    this.path = await claim(this.root, this.jobId)
    await removeFolder(this.path)
    await mkdir(this.path)
    if (agent?.folder) {
      // Resolved, a relative link would point back into the user's folder.
      await cp(await sourceFolder(base, agent.folder), this.path, { recursive: true, verbatimSymlinks: true })
    }
    await this.write(agent?.files)
  }

  /** Replaces whatever stands at each path, or in the way of it. */
  async write(files: Record<string, string> = {}): Promise<void> {
    for (const [name, content] of Object.entries(files)) {
      let path = this.path
      for (const step of name.split(/[\\/]/)) {
        path = join(path, step)
        const isUsable = isInside(this.path, path) && (await stat(path).catch(() => undefined))?.isDirectory()
        if (!isUsable) await rm(path, { force: true })
      }
      await rm(path, { force: true, recursive: true })
      await mkdir(dirname(path), { recursive: true })
      await writeFile(path, content)
    }
  }

  /** Undefined when nothing is there. `text` is absent for a folder, a link that leads out, or a huge file. */
  async read(name: string): Promise<{ text?: string } | undefined> {
    const path = join(this.path, name)
    const info = await stat(path).catch(() => undefined)
    if (!info) return undefined
    if (!isInside(this.path, path) || !info.isFile() || info.size > MAX_CHECKED_FILE_BYTES) return {}
    return { text: new TextDecoder().decode(await readFile(path)) }
  }

  async remove(): Promise<void> {
    if (this.path) await release(this.path)
  }
}

/** Ends the processes and removes the folder of a job whose host died. */
export async function clearAwayJob(ctx: Context, jobId: string): Promise<void> {
  await endLeftovers(jobId)
  for (const name of await readdir(rootOf(ctx)).catch(() => [])) {
    const file = join(rootOf(ctx), name)
    const holder = name.endsWith(CLAIM) && (await readFile(file, 'utf8').catch(() => ''))
    if (holder === jobId) await release(file.slice(0, -CLAIM.length))
  }
}
