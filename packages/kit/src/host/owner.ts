/**
 * Who is doing a piece of work, and whether they still live. An owner holds a lock on a file of its own.
 * The system frees that lock however the process ends, and, unlike a process id, it is never reused.
 */
import { randomUUID } from 'node:crypto'
import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'

const SQLITE_BUSY = 5
/** A younger file may belong to an owner that is about to take its lock. */
const SWEEP_AFTER_MS = 60_000

export class Owner {
  readonly id = randomUUID()
  private readonly folder: string
  private readonly lock: DatabaseSync

  constructor(folder: string) {
    this.folder = folder
    mkdirSync(folder, { recursive: true })
    for (const id of readdirSync(folder)) {
      const age = Date.now() - (statSync(join(folder, id), { throwIfNoEntry: false })?.mtimeMs ?? Infinity)
      if (age > SWEEP_AFTER_MS && !this.isAlive(id)) rmSync(join(folder, id), { force: true })
    }
    this.lock = new DatabaseSync(join(folder, this.id), { timeout: 1_000 })
    this.lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE')
  }

  isAlive(id: string): boolean {
    if (id === this.id) return true
    const path = join(this.folder, id)
    if (!existsSync(path)) return false
    const file = new DatabaseSync(path)
    try {
      file.exec('PRAGMA schema_version')
      return false
    } catch (error) {
      if ((error as { errcode?: number }).errcode === SQLITE_BUSY) return true
      throw error
    } finally {
      file.close()
    }
  }

  release(): void {
    this.lock.close()
    rmSync(join(this.folder, this.id), { force: true })
  }
}
