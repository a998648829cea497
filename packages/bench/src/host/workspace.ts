/** The folder that one attempt works in. The agent may have left links in it, and the host must not follow them out. */
import { cp, mkdir, readdir, readFile, realpath, rm, stat, writeFile } from 'node:fs/promises'
import { dirname, isAbsolute, join } from 'node:path'
import { WorksError } from '@dsh-works/core'
import { type Context, endLeftovers, homePath, isInside } from '@dsh-works/kit/host'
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

export class Workspace {
  readonly path: string

  /** Not in the temporary folder, where every sandboxed command may write. */
  constructor(ctx: Context, jobId: string) {
    this.path = homePath(ctx, 'works', 'workspaces', jobId)
  }

  async create({ agent }: RenderedCase, base: string | undefined): Promise<void> {
    await mkdir(this.path, { recursive: true })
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

  /** A folder that cannot be removed must not cost a result. */
  async remove(): Promise<void> {
    await rm(this.path, { recursive: true, force: true, maxRetries: 3 }).catch(() => {})
  }
}

/** Ends the processes and removes the folder of a job whose host died. */
export async function clearAwayJob(ctx: Context, jobId: string): Promise<void> {
  await endLeftovers(jobId)
  await new Workspace(ctx, jobId).remove()
}
