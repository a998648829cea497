/** The bytes of reference images, each stored once under its hash. */
import { createHash } from 'node:crypto'
import { WorksError } from '@dsh-works/core'
import type { Store } from '@dsh-works/kit/host'

/** A form that is still open may hold an image that no card uses yet. */
const KEEP_UNUSED_MS = 7 * 24 * 60 * 60 * 1_000

export const imageIdOf = (data: Uint8Array): string => createHash('sha256').update(data).digest('hex')

export class ImageStore {
  private readonly store: Store

  constructor(store: Store) {
    this.store = store
  }

  add(data: Uint8Array): string {
    const id = imageIdOf(data)
    const sql = 'INSERT INTO images VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET added = excluded.added'
    this.store.run(sql, id, Date.now(), data)
    return id
  }

  has(id: string): boolean {
    return this.store.get('SELECT 1 FROM images WHERE id = ?', id) !== undefined
  }

  get(id: string): Buffer {
    const row = this.store.get<{ data: Uint8Array }>('SELECT data FROM images WHERE id = ?', id)
    if (!row) throw new WorksError('not-found', 'The image is no longer stored. Add it again.')
    return Buffer.from(row.data)
  }

  /** Drops unused images: the ones named, and any that are old. */
  sweep(ids: readonly string[] = []): void {
    this.store.run(
      `DELETE FROM images WHERE (added < ? OR id IN (SELECT value FROM json_each(?)))
         AND id NOT IN (SELECT image FROM image_uses)`,
      Date.now() - KEEP_UNUSED_MS,
      JSON.stringify(ids),
    )
  }
}
