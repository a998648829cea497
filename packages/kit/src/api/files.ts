/** Files on their way into and out of an API. */
import { WorksError } from '@dsh-works/core'
import type { ExportPiece } from './schemas.ts'

/** Reads UTF-8, with or without a byte-order mark. */
export function decodeFile(bytes: Uint8Array, filename: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes)
  } catch {
    throw new WorksError('invalid', `${filename} is not UTF-8 text. Save it as UTF-8 (in Excel: "CSV UTF-8").`)
  }
}

export async function* exportPieces(read: (cursor?: number) => Promise<ExportPiece>): AsyncGenerator<ExportPiece> {
  let cursor: number | undefined
  do {
    const piece = await read(cursor)
    yield piece
    cursor = piece.next
  } while (cursor !== undefined)
}
