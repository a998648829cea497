/** The parts of DSH's browser services that kit uses. Structural, because DSH's own types differ between versions. */
import type { ComponentType } from 'react'
import type { Transport } from '../../api/method.ts'

export type Dispose = () => void

export interface Observable<Snapshot> {
  getSnapshot(): Snapshot
  subscribe(listener: () => void): Dispose
}

export interface SlotEntry {
  name: string
  id?: string
  key?: string
  order?: number
  priority?: number
  label?: () => string
}

export interface Slots {
  /** Runs `contribute` for as long as the host declares the slot, so it doubles as the test for a feature. */
  inject(slot: string, contribute: () => Dispose): Dispose
  register<Props>(entry: SlotEntry, component: ComponentType<Props>): Dispose
}

export interface Sessions {
  list: Observable<{ current?: string; byId: Record<string, unknown> }>
  clear(): void
  open(id: string): void
  refresh(): Promise<void>
}

export interface HostContext {
  slots: Slots
  locale: Observable<{ active: string }>
  connection: { rpc: { call(channel: '/api', ...request: Parameters<Transport>): ReturnType<Transport> } }
  get(service: 'sessions'): Sessions | undefined
  /** On newer hosts only. */
  get(service: 'uiWorkspace'): { openSession(id: string): void } | undefined
  /** What `start` returns is called when the plugin unloads. */
  effect(start: () => Dispose): unknown
}

export const REQUIRED_SERVICES = ['slots', 'locale', 'connection'] satisfies (keyof HostContext)[]

/** Fills a slot wherever the host declares it. */
export const fillSlot = <Props>({ slots }: HostContext, entry: SlotEntry, component: ComponentType<Props>): Dispose =>
  slots.inject(entry.name, () => slots.register(entry, component))
