/** Each mode's settings. Only what differs from the defaults is stored, so the rest follows later releases. */
import { WorksError } from '@dsh-works/core'
import type { Store } from '@dsh-works/kit/host'
import type { Settings, Tuning } from '../api.ts'
import { defaultTuning, type Mode } from '../domain/modes.ts'

export function readSettings(store: Store, mode: Mode): Settings {
  const row = store.get<{ revision: number; changes: string }>('SELECT * FROM settings WHERE mode = ?', mode)
  return { ...defaultTuning(mode), ...JSON.parse(row?.changes ?? '{}'), revision: row?.revision ?? 0 }
}

export function saveSettings(store: Store, mode: Mode, { revision, ...tuning }: Settings): Settings {
  return store.durably(() => {
    if (readSettings(store, mode).revision !== revision) {
      throw new WorksError('conflict', 'These settings were changed elsewhere. Open them again to see how.')
    }
    const defaults = defaultTuning(mode)
    const changes = Object.entries(tuning).filter(([name, value]) => value !== defaults[name as keyof Tuning])
    store.run('REPLACE INTO settings VALUES (?, ?, ?)', mode, revision + 1, JSON.stringify(Object.fromEntries(changes)))
    store.touch('settings')
    return readSettings(store, mode)
  })
}
