/** Which host is working on a card: running a round, merging it or deleting it. At most one is. */
import type { TaskStatus } from '@dsh-works/core'
import type { Store } from '@dsh-works/kit/host'

export interface Claim {
  id: string
  status: TaskStatus
  owner: string
  /** Marks the commands of the round, so that they can be found after a crash. */
  job: string | null
  /** Whether someone, perhaps at another host, has asked for the round to stop. */
  stop: number
}

const COLUMNS = 'CAST(id AS TEXT) AS id, status, owner, job, stop'

export class ClaimStore {
  private readonly store: Store

  constructor(store: Store) {
    this.store = store
  }

  all(): Claim[] {
    return this.store.all<Claim>(`SELECT ${COLUMNS} FROM cards WHERE owner IS NOT NULL`)
  }

  find(id: string): Claim | undefined {
    return this.store.get<Claim>(`SELECT ${COLUMNS} FROM cards WHERE id = ? AND owner IS NOT NULL`, Number(id))
  }

  /** Succeeds only while the claim is still with `from`, or with nobody. */
  take(id: string, owner: string, { from, job }: { from?: string; job?: string }): boolean {
    const sql = 'UPDATE cards SET owner = ?, job = coalesce(?, job) WHERE id = ? AND owner IS ?'
    return this.store.run(sql, owner, job ?? null, Number(id), from ?? null) > 0
  }

  release(id: string): void {
    this.store.run('UPDATE cards SET owner = NULL, job = NULL, stop = 0 WHERE id = ?', Number(id))
  }

  askToStop(id: string): void {
    this.store.run('UPDATE cards SET stop = 1 WHERE id = ? AND owner IS NOT NULL', Number(id))
  }
}
