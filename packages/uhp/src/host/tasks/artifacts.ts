/** Finds what a task wrote, by any tool, and keeps a copy that later tasks cannot change. Links are never followed. */
import { constants, createWriteStream } from 'node:fs'
import { lstat, mkdir, open, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { isInside } from '@dsh-works/kit/host'
import { MAX_ARTIFACT_BYTES, MAX_ARTIFACTS, MAX_WORKSPACE_FILES } from '../../domain/limits.ts'
import { Scrubber } from '../../domain/scrubber.ts'
import { newId } from '../../domain/wire.ts'
import { type SessionFolders, sessionFolders } from '../folders.ts'
import type { FileRecord } from '../stores/files.ts'
import type { Host } from '../stores/index.ts'
import type { SessionRecord } from '../stores/sessions.ts'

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

/** On disk, so that the files of a task that a crash cut off are found too. */
export async function takeBaseline({ root, workspace, baseline }: SessionFolders): Promise<void> {
  await mkdir(root, { recursive: true })
  await writeFile(baseline, JSON.stringify([...(await scan(workspace))]))
}

/** Latin-1 maps each byte to one character and back, so every byte outside a key stays as it was. */
async function copyWithoutKeys(from: string, to: string, scrub: (text: string) => string): Promise<void> {
  const scrubber = new Scrubber(scrub)
  async function* clean(chunks: AsyncIterable<Buffer>) {
    for await (const chunk of chunks) yield Buffer.from(scrubber.push(chunk.toString('latin1')), 'latin1')
    yield Buffer.from(scrubber.flush(), 'latin1')
  }
  const file = await open(from, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK)
  await pipeline(file.createReadStream({ highWaterMark: 1024 * 1024 }), clean, createWriteStream(to))
}

export async function collectArtifacts({ data, files }: Host, session: SessionRecord, scrub: (text: string) => string) {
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
  let bytesLeft = MAX_ARTIFACT_BYTES
  for (const [filename, stamp] of changed) {
    const source = join(workspace, filename)
    if (kept.length === MAX_ARTIFACTS) break
    if (Number.parseInt(stamp) > bytesLeft || !isInside(workspace, source)) continue
    const file = { id: newId('file_'), client: session.client, sessionId: session.id, filename: scrub(filename) }
    const isCopied = await copyWithoutKeys(source, files.pathOf(file), scrub).then(
      () => true,
      () => false,
    )
    if (!isCopied) continue
    const record = { ...file, bytes: (await stat(files.pathOf(file))).size, createdAt: Date.now() }
    bytesLeft -= record.bytes
    files.add(record)
    kept.push(record)
  }
  if (kept.length < changed.length) {
    const limit = `${MAX_ARTIFACTS} files or ${MAX_ARTIFACT_BYTES / 1024 / 1024} MB`
    warnings.push(
      `${changed.length - kept.length} changed files are in the workspace only: unreadable, or past a task's limit of ${limit}.`,
    )
  }
  await rm(baseline)
  return { kept, warnings }
}
