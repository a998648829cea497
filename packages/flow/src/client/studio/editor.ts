/**
 * One flow being edited: its undo history and its autosave. An editor belongs to its flow and outlives its view,
 * so a save that is still pending can only ever go to that flow. Until then, the edit also waits in the tab's storage.
 */
import { messageOf, WorksError } from '@dsh-works/core'
import type { Client } from '@dsh-works/kit'
import type { FlowApi, FlowDocument, StoredFlow } from '../../api.ts'
import { withPositions } from '../../domain/layout.ts'

const SAVE_DELAY_MS = 400
const RETRY_MS = 3_000
const UNDO_STEPS = 200
/** Edits of one field this close together are undone as one. */
const TYPING_PAUSE_MS = 1_500

export interface EditorState {
  document: FlowDocument
  past: FlowDocument[]
  future: FlowDocument[]
  /** `conflict`: the flow was changed or deleted elsewhere, and a person must choose. */
  saving: 'saved' | 'pending' | 'failed' | 'conflict'
  failure?: string
}

export const documentOf = ({ definition, authorised, pins }: FlowDocument): FlowDocument => ({
  definition: withPositions(definition),
  authorised,
  pins,
})

export class Editor {
  readonly id: string
  state: EditorState
  private readonly call: Client<FlowApi>
  private readonly listeners = new Set<() => void>()
  private readonly draftKey: string
  private revision: number
  private origin: 'edit' | 'restore' = 'edit'
  private lastEdit = { field: '', at: 0 }
  private isSaveDue = false
  private queue = Promise.resolve()

  constructor(call: Client<FlowApi>, stored: StoredFlow) {
    this.call = call
    this.id = stored.id
    this.draftKey = `dsh-works:flow:unsaved:1:${stored.id}`
    const draft = this.storage(storage => JSON.parse(storage.getItem(this.draftKey) ?? 'null'))
    this.revision = draft?.revision ?? stored.revision
    this.state = { document: draft?.document ?? documentOf(stored), past: [], future: [], saving: 'saved' }
    if (draft) this.changed({})
  }

  readonly subscribe = (listener: () => void) => {
    this.listeners.add(listener)
    return () => void this.listeners.delete(listener)
  }

  /** `field` names what is being typed into, if anything. */
  readonly edit = (change: (document: FlowDocument) => FlowDocument, field = ''): void => {
    const { document, past } = this.state
    const next = change(document)
    if (next === document) return
    const goesOn = field !== '' && field === this.lastEdit.field && Date.now() - this.lastEdit.at < TYPING_PAUSE_MS
    this.changed({ document: next, past: goesOn ? past : [...past.slice(1 - UNDO_STEPS), document], future: [] })
    this.lastEdit = { field, at: Date.now() }
  }

  restore(version: FlowDocument): void {
    this.origin = 'restore'
    this.edit(() => documentOf(version))
  }

  undo(): void {
    const { document, past, future } = this.state
    if (past.length > 0)
      this.changed({ document: past.at(-1)!, past: past.slice(0, -1), future: [document, ...future] })
  }

  redo(): void {
    const { document, past, future } = this.state
    if (future.length > 0) this.changed({ document: future[0]!, past: [...past, document], future: future.slice(1) })
  }

  /** Follows what was saved elsewhere, unless there are edits here. */
  follow(stored: StoredFlow): void {
    if (stored.revision > this.revision && this.state.saving === 'saved') this.take(stored)
  }

  /** Gives up the edits here. Undo brings them back. */
  take(stored: StoredFlow): void {
    const { document, past } = this.state
    this.revision = stored.revision
    this.set({ document: documentOf(stored), past: [...past, document], future: [], saving: 'saved' })
  }

  /** Saves the edits here as the version after `stored`, which stays in the history. */
  overrule(stored: StoredFlow): void {
    this.revision = stored.revision
    this.origin = 'restore'
    this.changed({ saving: 'pending' })
  }

  /** Forgets the flow, and any edit that was not saved. */
  discard(): void {
    this.set({ saving: 'saved' })
    editors.delete(this.id)
  }

  /** Resolves once the host has everything, and rejects when it cannot have it. */
  async flush(): Promise<void> {
    do await this.save()
    while (this.state.saving === 'pending')
    if (this.state.saving !== 'saved') throw new Error(this.state.failure)
  }

  private changed(change: Partial<EditorState>): void {
    this.lastEdit.field = ''
    this.set({ saving: this.state.saving === 'conflict' ? 'conflict' : 'pending', ...change })
    this.saveIn(SAVE_DELAY_MS)
  }

  private saveIn(ms: number): void {
    // Not put off by further edits, so that steady typing is saved too.
    if (this.isSaveDue) return
    this.isSaveDue = true
    setTimeout(() => {
      this.isSaveDue = false
      void this.save()
    }, ms)
  }

  private save(): Promise<void> {
    return (this.queue = this.queue.then(async () => {
      const { document, saving } = this.state
      if (saving === 'saved' || saving === 'conflict') return
      try {
        const { id, revision, origin } = this
        this.revision = (await this.call('flow/put', { id, revision, origin, ...document })).revision
        if (this.state.document === document) this.origin = 'edit'
        this.set({ saving: this.state.document === document ? 'saved' : 'pending' })
      } catch (error) {
        const code = error instanceof WorksError ? error.code : 'unavailable'
        const isConflict = code === 'conflict' || code === 'not-found'
        this.set({ saving: isConflict ? 'conflict' : 'failed', failure: messageOf(error) })
        if (!isConflict && code !== 'invalid') this.saveIn(RETRY_MS)
      }
    }))
  }

  private set(change: Partial<EditorState>): void {
    this.state = { ...this.state, ...change }
    const { document, saving } = this.state
    this.storage(storage => {
      storage.removeItem(this.draftKey)
      if (saving !== 'saved') storage.setItem(this.draftKey, JSON.stringify({ revision: this.revision, document }))
    })
    window[saving === 'saved' ? 'removeEventListener' : 'addEventListener']('beforeunload', this.warn)
    for (const listener of this.listeners) listener()
  }

  /** The tab's storage survives a reload, but not the closing of the tab. */
  private readonly warn = (event: Event) => event.preventDefault()

  private storage<Result>(work: (storage: Storage) => Result): Result | undefined {
    try {
      return work(sessionStorage)
    } catch {
      // Storage is full or forbidden; the save itself does not need it.
      return undefined
    }
  }
}

const editors = new Map<string, Editor>()

/** Without `stored`, only an editor that is open already. */
export function editorOf(id: string, call: Client<FlowApi>, stored: StoredFlow | undefined): Editor | undefined {
  if (stored && !editors.has(id)) editors.set(id, new Editor(call, stored))
  return editors.get(id)
}
