/** The settings. Only what a user changed is stored, so a default can improve in a later release. */
import { WorksError } from '@dsh-works/core'
import type { Store } from '@dsh-works/kit/host'
import type { Settings, SettingsChanges } from '../api.ts'
import { FEATURE_IDS, FEATURES, LIMITS, obstacleTo, type Range } from '../domain/catalog.ts'

const defaultsOf = (ranges: Record<string, Range>) =>
  Object.fromEntries(Object.entries(ranges).map(([name, range]) => [name, range.default]))

const DEFAULTS: SettingsChanges = {
  judge: { backEnd: 'none' },
  limits: defaultsOf(LIMITS),
  features: Object.fromEntries(FEATURE_IDS.map(id => [id, { mode: 'off', ...defaultsOf(FEATURES[id]) }])),
}

const merge = (base: SettingsChanges, changes: SettingsChanges): SettingsChanges => ({
  judge: changes.judge ?? base.judge,
  limits: { ...base.limits, ...changes.limits },
  features: Object.fromEntries(FEATURE_IDS.map(id => [id, { ...base.features?.[id], ...changes.features?.[id] }])),
})

export class SettingsStore {
  private readonly store: Store
  private readonly onChange: (settings: Settings) => void
  private known: Settings | undefined

  /** `onChange` is called when a revision is first read. */
  constructor(store: Store, onChange: (settings: Settings) => void) {
    this.store = store
    this.onChange = onChange
  }

  /** Looks at the file each time, since another host may have changed it. */
  get(): Settings {
    const { revision, changes } = this.row()
    if (this.known?.revision !== revision) {
      this.known = { ...merge(DEFAULTS, JSON.parse(changes)), revision } as Settings
      this.onChange(this.known)
    }
    return this.known
  }

  update(revision: number, changes: SettingsChanges): Settings {
    this.store.durably(() => {
      const row = this.row()
      if (row.revision !== revision) {
        throw new WorksError(
          'conflict',
          'The settings were changed elsewhere. Look at them again, then repeat the change.',
        )
      }
      const merged = merge(JSON.parse(row.changes), changes)
      const wantsApproval = (changes.features?.approval?.mode ?? 'off') !== 'off'
      if (wantsApproval && obstacleTo('approval', merged.judge?.backEnd ?? 'none') === 'uncalibrated') {
        throw new WorksError(
          'invalid',
          'Workspace approval needs a calibrated probability, which a chat model does not give.',
        )
      }
      this.store.run('UPDATE settings SET revision = revision + 1, changes = ?', JSON.stringify(merged))
      this.store.touch('settings')
    })
    return this.get()
  }

  private row() {
    return this.store.get<{ revision: number; changes: string }>('SELECT revision, changes FROM settings')!
  }
}
