/** Checkpoints. What is written in one turn of the event loop goes into one transaction. */
import type { FlowStep } from '@dsh-works/core'
import type { Store } from '@dsh-works/kit/host'
import type { Journal } from '../domain/executor.ts'
import type { StepStore } from './step-store.ts'

/** How long what only watchers need may stay unsaved. An item that is over sooner is stored once, with its result. */
const PROGRESS_MS = 50

/** The start of an item that has had no effect, or a map's count. A run resumes the same way without them. */
const isMereProgress = ({ type, status, jobId, usage, progress }: FlowStep) =>
  status === 'running' &&
  (type === 'item' ? !jobId && !usage : type === 'map-agent' && progress !== undefined && progress.done > 0)

export class StoredJournal implements Journal {
  private readonly store: Store
  private readonly steps: StepStore
  private readonly announce: () => void
  private readonly unsaved = new Map<string, FlowStep>()
  /** Most steps are new, and asking the store about each would cost a fifth of a fast run. */
  private readonly known: Set<string>
  private saving: Promise<void> | undefined
  private progressDue: NodeJS.Timeout | undefined
  /** Beside a step that waits for a person, only the rows of those at work tell that the run is not at rest. */
  private hasHeld = false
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
    this.hasHeld ||= step.status === 'waiting' || step.status === 'interrupted'
    this.known.add(step.path)
    this.unsaved.set(step.path, step)
    if (!this.saving) void this.commit()
  }

  commit(): Promise<void> {
    if (!this.saving) {
      this.saving = new Promise(resolve => setImmediate(resolve)).then(() => {
        this.saving = undefined
        this.flush(this.hasHeld)
      })
      // What could not be stored stays unsaved, so the next commit that is awaited meets the same failure.
      this.saving.catch(() => {})
    }
    return this.saving
  }

  /** For a host that shuts down: the store keeps the run as a crash would have left it, for the next host. */
  close(): void {
    this.isClosed = true
    clearTimeout(this.progressDue)
    try {
      this.flush(true)
    } finally {
      this.unsaved.clear()
    }
  }

  /** An item is not left out if a later step is stored, so that rows stay in the order in which their steps began. */
  private flush(withProgress: boolean): void {
    let due = [...this.unsaved.values()]
    if (!withProgress) {
      const last = due.findLastIndex(step => !isMereProgress(step))
      due = due.filter((step, index) => index <= last && (step.type === 'item' || !isMereProgress(step)))
    }
    if (due.length < this.unsaved.size) this.progressDue ??= setTimeout(() => this.showProgress(), PROGRESS_MS)
    if (due.length === 0) return
    this.store.transaction(() => {
      for (const step of due) this.steps.put(step)
    })
    for (const { path } of due) this.unsaved.delete(path)
    this.announce()
  }

  private showProgress(): void {
    this.progressDue = undefined
    try {
      this.flush(true)
    } catch {
      // The next commit meets the same failure.
    }
  }
}
