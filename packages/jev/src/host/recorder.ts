/** Writes conclusions to the ledger in the order in which they came, off the agent's path. */
import { type Context, createRedactor } from '@dsh-works/kit/host'
import { type Conclusion, entryOf, type Ledger, type Occasion } from './ledger.ts'
import type { SettingsStore } from './settings.ts'

export function createRecorder(ctx: Context, ledger: Ledger, settings: SettingsStore) {
  let written = Promise.resolve()
  let isOpen = true
  return {
    record(occasion: Occasion, conclusion: Conclusion): void {
      if (!isOpen) return
      written = written
        .then(async () =>
          ledger.add(entryOf(occasion, conclusion, await createRedactor(ctx)), settings.get().limits.ledgerEntries),
        )
        .catch((error: unknown) => console.error('dsh-works: Jev could not write its ledger:', error))
    },
    /** Resolves once all that was recorded so far is in the ledger. */
    flush: () => written,
    close() {
      isOpen = false
      return written
    },
  }
}

export type Recorder = ReturnType<typeof createRecorder>
