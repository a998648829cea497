/** Uploads and artifacts. The bytes of each lie in a file named by its id, so no name or id from a client makes a path. */
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import type { Store } from '@dsh-works/kit/host'
import { notFound } from '../../domain/errors.ts'
import { artifactsFolder, uploadsFolder } from '../folders.ts'

export interface FileRecord {
  id: string
  client: string
  /** Null for an upload. */
  sessionId: string | null
  filename: string
  bytes: number
  createdAt: number
}

const COLUMNS = 'f.id, f.client, f.session_id AS sessionId, f.filename, f.bytes, f.created_at AS createdAt'

export class Files {
  private readonly data: string
  private readonly store: Store

  constructor(data: string, store: Store) {
    this.data = data
    this.store = store
  }

  pathOf({ id, sessionId }: Pick<FileRecord, 'id' | 'sessionId'>): string {
    return join(sessionId ? artifactsFolder(this.data, sessionId) : uploadsFolder(this.data), id)
  }

  /** Once its bytes are in place. */
  add({ id, client, sessionId, filename, bytes, createdAt }: FileRecord): void {
    this.store.run(
      'INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?, ?)',
      id,
      client,
      sessionId,
      filename,
      bytes,
      createdAt,
    )
  }

  get(id: string, client: string, param?: string): FileRecord {
    const sql = `SELECT ${COLUMNS} FROM files f LEFT JOIN sessions s ON s.id = f.session_id
      WHERE f.id = ? AND f.client = ? AND s.is_deleted IS NOT 1`
    const file = this.store.get<FileRecord>(sql, id, client)
    if (!file) throw notFound('file', param)
    return file
  }

  /** The last version under each name. Earlier ones stay reachable through the responses that cite them. */
  artifactsOf(sessionId: string): FileRecord[] {
    const latest = 'SELECT max(seq) FROM files WHERE session_id = ? GROUP BY filename'
    return this.store.all(`SELECT ${COLUMNS} FROM files f WHERE seq IN (${latest}) ORDER BY filename`, sessionId)
  }

  async delete(file: FileRecord): Promise<void> {
    await rm(this.pathOf(file), { force: true })
    this.store.run('DELETE FROM files WHERE id = ?', file.id)
  }
}
