/** Finds what a task wrote, by any tool, and keeps a copy that later tasks cannot change. Links are never followed. */
import { constants, createWriteStream } from 'node:fs'
import { lstat, mkdir, open, readdir, readFile, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { isInside } from '@dsh-works/kit/host'
import { CHUNK_BYTES, MAX_ARTIFACT_BYTES, MAX_ARTIFACTS, MAX_WORKSPACE_FILES } from '../../domain/limits.ts'
import { Scrubber } from '../../domain/scrubber.ts'
import { newId } from '../../domain/wire.ts'
import { type SessionFolders, sessionFolders } from '../folders.ts'
import type { FileRecord } from '../stores/files.ts'
import type { Host } from '../stores/index.ts'
import type { SessionRecord } from '../stores/sessions.ts'

const COPIES_AT_ONCE = 32
const NOT_ARTIFACTS = new Set(['.git', 'node_modules', '__pycache__', '.venv'])

/** Each plain file's name, with a stamp that changes when it is written. Files near the top come first. */
async function scan(workspace: string): Promise<Map<string, string>> {
  const stamps = new Map<string, string>()
  const unread = ['']
  for (const folder of unread) {
    if (stamps.size + unread.length >= MAX_WORKSPACE_FILES) break
    const entries = await readdir(join(workspace, folder), { withFileTypes: true }).catch(() => [])
    const names = entries.filter(({ name }) => !NOT_ARTIFACTS.has(name)).map(({ name }) => folder + name)
    const infos = await Promise.all(names.map(name => lstat(join(workspace, name)).catch(() => undefined)))
    for (const [index, info] of infos.entries()) {
      if (info?.isDirectory()) unread.push(`${names[index]}/`)
      else if (info?.isFile()) stamps.set(names[index]!, `${info.size} ${info.mtimeMs} ${info.ctimeMs}`)
    }
  }
  if (stamps.size + unread.length >= MAX_WORKSPACE_FILES) stamps.set('', 'cut short')
  return stamps
}

const sizeIn = (stamp: string): number => Number.parseInt(stamp)

/** One huge file does not crowd out the small ones after it. */
function withinLimits(files: [name: string, stamp: string][]) {
  let bytesLeft = MAX_ARTIFACT_BYTES
  const fitting = files.filter(([, stamp]) => sizeIn(stamp) <= bytesLeft && (bytesLeft -= sizeIn(stamp)) >= 0)
  return fitting.slice(0, MAX_ARTIFACTS)
}

/** On disk, so that the files of a task that a crash cut off are found too. */
export async function takeBaseline({ root, workspace, baseline }: SessionFolders): Promise<void> {
  await mkdir(root, { recursive: true })
  await writeFile(baseline, JSON.stringify([...(await scan(workspace))]))
}

/** Gives the size of the copy. Latin-1 maps each byte to one character and back, so all but a key stays as it was. */
async function copyWithoutKeys(
  from: string,
  size: number,
  to: string,
  scrub: (text: string) => string,
): Promise<number> {
  const scrubber = new Scrubber(scrub)
  async function* clean(chunks: AsyncIterable<Buffer>) {
    for await (const chunk of chunks) yield Buffer.from(scrubber.push(chunk.toString('latin1')), 'latin1')
    yield Buffer.from(scrubber.flush(), 'latin1')
  }
  const file = await open(from, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK)
  const copy = createWriteStream(to)
  await pipeline(file.createReadStream({ highWaterMark: Math.min(size + 1, CHUNK_BYTES) }), clean, copy)
  return copy.bytesWritten
}

export async function collectArtifacts(
  { data, files, store }: Host,
  session: SessionRecord,
  scrub: (text: string) => string,
) {
  const { workspace, baseline, artifacts } = sessionFolders(data, session)
  const kept: FileRecord[] = []
  const warnings: string[] = []
  // There is none, or half of one, if the task ended before its agent began.
  const before = await readFile(baseline, 'utf8')
    .then(text => new Map<string, string>(JSON.parse(text)))
    .catch(() => undefined)
  if (!before) return { kept, warnings }

  const now = await scan(workspace)
  if (now.delete(''))
    warnings.push(`Only the first ${MAX_WORKSPACE_FILES} files of the workspace were searched for artifacts.`)
  const changed = [...now].filter(([name, stamp]) => before.get(name) !== stamp)
  if (changed.length > 0) await mkdir(artifacts, { recursive: true })

  async function keep([name, stamp]: [string, string]): Promise<FileRecord[]> {
    const source = join(workspace, name)
    const file = { id: newId('file_'), client: session.client, sessionId: session.id, filename: scrub(name) }
    if (!isInside(workspace, source)) return []
    return copyWithoutKeys(source, sizeIn(stamp), files.pathOf(file), scrub).then(
      bytes => [{ ...file, bytes, createdAt: Date.now() }],
      () => [],
    )
  }

  for (const queue = withinLimits(changed); queue.length > 0;) {
    kept.push(...(await Promise.all(queue.splice(0, COPIES_AT_ONCE).map(keep))).flat())
  }
  store.transaction(() => kept.forEach(file => files.add(file)))
  if (kept.length < changed.length) {
    const limit = `${MAX_ARTIFACTS} files or ${MAX_ARTIFACT_BYTES / 1024 / 1024} MB`
    warnings.push(
      `${changed.length - kept.length} changed files are in the workspace only: unreadable, or past a task's limit of ${limit}.`,
    )
  }
  await rm(baseline)
  return { kept, warnings }
}
