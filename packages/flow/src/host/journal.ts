/** Checkpoints. What is written in one turn of the event loop goes into one transaction. */
import type { FlowStep } from '@dsh-works/core'
import type { Store } from '@dsh-works/kit/host'
import type { Journal } from '../domain/executor.ts'
import type { StepStore } from './step-store.ts'

export class StoredJournal implements Journal {
  private readonly store: Store
  private readonly steps: StepStore
  private readonly announce: () => void
  private readonly unsaved = new Map<string, FlowStep>()
  /** Most steps are new, and asking the store about each would cost a fifth of a fast run. */
  private readonly known: Set<string>
  private saving: Promise<void> | undefined
  private isClosed = false

  constructor(store: Store, steps: StepStore, announce: () => void) {
    this.store = store
    this.steps = steps
    this.announce = announce
    this.known = new Set(steps.paths())
  }

  read(path: string): FlowStep | undefined {
    return this.known.has(path) ? (this.unsaved.get(path) ?? this.steps.find(path)) : undefined
  }

  write(step: FlowStep): void {
    if (this.isClosed) return
    this.known.add(step.path)
    this.unsaved.set(step.path, step)
    if (!this.saving) void this.commit()
  }

  commit(): Promise<void> {
    if (!this.saving) {
      this.saving = new Promise(resolve => setImmediate(resolve)).then(() => {
        this.saving = undefined
        this.flush()
      })
      // What could not be stored stays unsaved, so the next commit that is awaited meets the same failure.
      this.saving.catch(() => {})
    }
    return this.saving
  }

  /** For a host that shuts down: the store keeps the run as a crash would have left it, for the next host. */
  close(): void {
    this.isClosed = true
    try {
      this.flush()
    } finally {
      this.unsaved.clear()
    }
  }

  private flush(): void {
    if (this.unsaved.size === 0) return
    this.store.transaction(() => {
      for (const step of this.unsaved.values()) this.steps.put(step)
    })
    this.unsaved.clear()
    this.announce()
  }
}
