/** Leads from a plugin's view to one of DSH's sessions. */
import { useMutation } from '@tanstack/react-query'
import { createContext, useContext } from 'react'
import type { HostContext } from './services.ts'

export const HostServices = createContext<HostContext | undefined>(undefined)

async function openSession(ctx: HostContext, id: string): Promise<void> {
  const workspace = ctx.get('uiWorkspace')
  if (workspace) return workspace.openSession(id)
  const sessions = ctx.get('sessions')
  // Older hosts drop a session from the list when its agent is released, and refuse to open one that is not listed.
  if (!sessions?.list.getSnapshot().byId[id]) await sessions?.refresh()
  sessions?.open(id)
}

/** `mutate(sessionId)` shows that session in Chat; `error` says why it could not. */
export function useOpenSession() {
  const ctx = useContext(HostServices)!
  return useMutation({ mutationFn: (id: string) => openSession(ctx, id) })
}
