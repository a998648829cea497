/** Routes for uploads and artifacts. Bytes flow between the socket and the disk, and are never held whole. */
import { once } from 'node:events'
import { createReadStream, createWriteStream } from 'node:fs'
import { mkdir, rm } from 'node:fs/promises'
import { Readable } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import { Busboy, type BusboyFileStream, type BusboyHeaders } from '@fastify/busboy'
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response'
import { create as contentDisposition } from 'content-disposition'
import { getMimeType } from 'hono/utils/mime'
import { invalid, notFound, Refusal, tooLarge } from '../../domain/errors.ts'
import { safeName } from '../../domain/file-names.ts'
import { CHUNK_BYTES, MAX_ARCHIVE_BYTES, MAX_ARCHIVE_FILES, MAX_UPLOAD_BYTES } from '../../domain/limits.ts'
import { containerOf, newId, seconds } from '../../domain/wire.ts'
import { uploadsFolder } from '../folders.ts'
import type { FileRecord } from '../stores/files.ts'
import { type App, type Call, type Server, untilClosed } from './context.ts'
import { ownSession } from './sessions.ts'

/** For the other fields and the boundaries of a form. */
const FORM_BYTES = 1024 * 1024
const TEXT_TYPES: Record<string, string> = { md: 'text/markdown', yaml: 'application/yaml', yml: 'application/yaml' }

const wireFile = ({ id, sessionId, filename, bytes, createdAt }: FileRecord) => ({
  id,
  object: 'file',
  container_id: sessionId ? containerOf(sessionId) : undefined,
  filename,
  bytes,
  created_at: seconds(createdAt),
})

/** Writes the form's `file` field to `path`. */
async function receive(call: Call, path: string): Promise<{ filename: string; bytes: number }> {
  const { incoming } = call.env
  const oversized = tooLarge('The file', MAX_UPLOAD_BYTES)
  const malformed = invalid('file', 'expected multipart/form-data with one file, in a field named "file"')
  if (Number(incoming.headers['content-length']) > MAX_UPLOAD_BYTES + FORM_BYTES) throw oversized
  if (!/^multipart\/form-data;.*boundary=/i.test(incoming.headers['content-type'] ?? '')) throw malformed

  const refused = new AbortController()
  const signal = AbortSignal.any([refused.signal, untilClosed(call)])
  const form = new Busboy({
    headers: incoming.headers as BusboyHeaders,
    limits: { fileSize: MAX_UPLOAD_BYTES, files: 1 },
  })
  let saving: Promise<{ filename: string; bytes: number }> | undefined
  let size = 0
  form.on('file', (field: string, file: BusboyFileStream, filename = '') => {
    const sink = createWriteStream(path)
    file.on('limit', () => refused.abort(oversized))
    saving = pipeline(file, sink, { signal }).then(() => ({ filename, bytes: sink.bytesWritten }))
    saving.catch((error: NodeJS.ErrnoException) => refused.abort(error.syscall ? error : malformed))
    if (field !== 'file') refused.abort(malformed)
  })
  form.on('filesLimit', () => refused.abort(malformed)).on('error', () => refused.abort(malformed))
  incoming.on('data', chunk => (size += chunk.length) > MAX_UPLOAD_BYTES + FORM_BYTES && refused.abort(oversized))
  try {
    await once(incoming.pipe(form), 'finish', { signal })
    if (!saving) throw malformed
    return await saving
  } catch (error) {
    incoming.unpipe(form)
    await saving?.catch(() => {})
    await rm(path, { force: true })
    throw signal.reason ?? error
  }
}

const read = (path: string) => createReadStream(path, { highWaterMark: CHUNK_BYTES })

function download({ env: { outgoing } }: Call, filename: string, content: Readable, bytes?: number): Response {
  const type = TEXT_TYPES[filename.split('.').at(-1)!] ?? getMimeType(filename) ?? 'application/octet-stream'
  outgoing.writeHead(200, {
    'Content-Type': type,
    'Content-Disposition': contentDisposition(safeName(filename)),
    ...(bytes !== undefined && { 'Content-Length': bytes }),
  })
  // A failure closes the connection, which is how HTTP says that a body is not whole.
  pipeline(content, outgoing).catch(() => {})
  return RESPONSE_ALREADY_SENT
}

async function* zip(entries: { name: string; path: string }[]): AsyncIterable<Uint8Array> {
  const { Zip, ZipPassThrough } = await import('fflate')
  const ready: Uint8Array[] = []
  const archive = new Zip((error, chunk) => {
    if (error) throw error
    ready.push(chunk)
  })
  for (const { name, path } of entries) {
    const entry = new ZipPassThrough(name)
    archive.add(entry)
    for await (const chunk of read(path)) {
      entry.push(chunk)
      yield* ready.splice(0)
    }
    entry.push(new Uint8Array(), true)
  }
  archive.end()
  yield* ready
}

export function addFileRoutes(app: App, server: Server): void {
  const { data, files } = server
  const ownFile = (call: Call) => files.get(call.req.param('file')!, call.var.client)
  const send = (call: Call, file: FileRecord) => download(call, file.filename, read(files.pathOf(file)), file.bytes)

  function artifact(call: Call): FileRecord {
    const file = ownFile(call)
    if (!file.sessionId || containerOf(file.sessionId) !== call.req.param('container')) throw notFound('file')
    return file
  }

  app.post('/v1/files', async call => {
    const place = { id: newId('file_'), sessionId: null }
    await mkdir(uploadsFolder(data), { recursive: true })
    const { filename, bytes } = await receive(call, files.pathOf(place))
    const file = { ...place, client: call.var.client, filename: safeName(filename), bytes, createdAt: Date.now() }
    files.add(file)
    return call.json(wireFile(file))
  })

  app.get('/v1/files/:file', call => call.json(wireFile(ownFile(call))))
  app.get('/v1/files/:file/content', call => send(call, ownFile(call)))

  app.delete('/v1/files/:file', async call => {
    const file = ownFile(call)
    await files.delete(file)
    return call.json({ id: file.id, object: 'file', deleted: true })
  })

  app.get('/v1/sessions/:id/files', call =>
    call.json({ files: files.artifactsOf(ownSession(server, call).id).map(wireFile) }),
  )

  app.get('/v1/sessions/:id/files/archive', call => {
    const { id } = ownSession(server, call)
    const all = files.artifactsOf(id)
    if (all.length > MAX_ARCHIVE_FILES || all.reduce((sum, { bytes }) => sum + bytes, 0) > MAX_ARCHIVE_BYTES) {
      throw tooLarge(`An archive of these ${all.length} files`, MAX_ARCHIVE_BYTES)
    }
    // On Windows, a backslash in an agent's file name would lead out of the folder that it is unpacked in.
    const entries = all.map(file => ({ name: file.filename.replaceAll('\\', '_'), path: files.pathOf(file) }))
    return download(call, `${id}.zip`, Readable.from(zip(entries), { objectMode: false }))
  })

  app.get('/v1/containers/:container/files/:file/content', call => send(call, artifact(call)))

  app.get('/v1/containers/:container/files/:file/pdf', call => {
    artifact(call)
    throw new Refusal('preview_unavailable', 'This server does not render previews.')
  })
}
