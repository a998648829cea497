/** A page on hosts that have no slot for one: it takes the conversation's column until a session is opened. */
import type { ComponentType } from 'react'
import { createCell } from '../data/cell.ts'
import type { Dispose, HostContext } from './services.ts'

/** Plugins are bundled apart and share no module, so they ask each other for the column through the window. */
const CLAIM_EVENT = 'dsh-works:claim-page'

/** Filled in by the page that gives way, so that the next one can lead back to the same session. */
interface Claim {
  session?: string
}

export function createTakeover(ctx: HostContext, Page: ComponentType) {
  const shown = createCell<{ session?: string; undo: Dispose[] } | undefined>(undefined)

  function close(): void {
    shown.get()?.undo.forEach(undo => undo())
    shown.set(undefined)
  }

  function giveWay(event: Event): void {
    ;(event as CustomEvent<Claim>).detail.session ??= shown.get()?.session
    close()
  }

  function open(): void {
    if (shown.get()) return
    const sessions = ctx.get('sessions')
    const claim: Claim = { session: sessions?.list.getSnapshot().current }
    window.dispatchEvent(new CustomEvent(CLAIM_EVENT, { detail: claim }))
    const undo = [ctx.slots.register({ name: 'conversation', priority: -1 }, Page)]
    window.addEventListener(CLAIM_EVENT, giveWay)
    undo.push(() => window.removeEventListener(CLAIM_EVENT, giveWay))
    if (sessions) {
      // With a session still selected, a click on that session would change nothing and the page would stay.
      sessions.clear()
      undo.push(sessions.list.subscribe(() => sessions.list.getSnapshot().current !== undefined && close()))
    }
    shown.set({ session: claim.session, undo })
  }

  function backToChat(): void {
    const session = shown.get()?.session
    const sessions = ctx.get('sessions')
    close()
    if (session !== undefined && sessions?.list.getSnapshot().byId[session]) sessions.open(session)
  }

  return { open, close, backToChat, isOpen: () => shown.get() !== undefined, subscribe: shown.subscribe }
}
