/** What the board remembers of its queue and of each repository. */
import { WorksError } from '@dsh-works/core'
import type { Store } from '@dsh-works/kit/host'
import { QueueSettings, RepositorySettings } from '../../api.ts'

export class SettingsStore {
  private readonly store: Store

  constructor(store: Store) {
    this.store = store
  }

  queue(): QueueSettings {
    const row = this.store.get<{ body: string }>("SELECT body FROM settings WHERE name = 'queue'")
    return QueueSettings.parse(JSON.parse(row?.body ?? '{}'))
  }

  saveQueue(settings: QueueSettings): void {
    this.store.run("REPLACE INTO settings VALUES ('queue', ?)", JSON.stringify(settings))
    this.store.touch('board')
  }

  /** Revision 0 means that nothing was ever saved. */
  repository(root: string): { revision: number; settings: RepositorySettings } {
    const sql = 'SELECT revision, body FROM repositories WHERE root = ?'
    const row = this.store.get<{ revision: number; body: string }>(sql, root)
    return { revision: row?.revision ?? 0, settings: RepositorySettings.parse(JSON.parse(row?.body ?? '{}')) }
  }

  saveRepository(root: string, revision: number, settings: RepositorySettings): void {
    if (this.repository(root).revision !== revision) {
      throw new WorksError('conflict', 'These settings were changed elsewhere in the meantime. Open them again.')
    }
    this.store.run('REPLACE INTO repositories VALUES (?, ?, ?)', root, revision + 1, JSON.stringify(settings))
    this.store.touch('repositories')
  }

  roots(): string[] {
    return this.store.all<{ root: string }>('SELECT root FROM repositories ORDER BY root').map(row => row.root)
  }
}
