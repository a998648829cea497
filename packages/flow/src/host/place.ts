/** The folder and the permission of a chat session, which a run that starts from it takes over. */
import { FlowPermission, WorksError } from '@dsh-works/core'
import type { Context } from '@dsh-works/kit/host'

export interface Place {
  cwd: string
  permission: FlowPermission
}

/** Structural, since kit does not depend on the packages that declare these services. */
interface SandboxPolicy {
  resolve(request: { session?: unknown }): { mode: string; workspaceRoot: string }
}
interface SessionQuery {
  readSession(id: string): Promise<{ session: { cwd?: string }; events: { type: string; data: { mode?: string } }[] }>
}

/** A mode that this release does not know gets the least. */
const permissionOf = (mode: string | undefined) => FlowPermission.catch('read-only').parse(mode)

export async function placeOf(ctx: Context, sessionId: string | undefined): Promise<Place> {
  if (sessionId === undefined) return { cwd: process.cwd(), permission: 'workspace-write' }
  const policy = ctx.get('sandboxPolicy') as SandboxPolicy | undefined
  const live = ctx.get('agents')?.get(sessionId as never)
  if (live && policy) {
    const { mode, workspaceRoot } = policy.resolve({ session: live.session })
    return { cwd: workspaceRoot, permission: permissionOf(mode) }
  }
  const stored = await (ctx.get('sessionQuery') as SessionQuery | undefined)?.readSession(sessionId).catch(() => {})
  if (!stored?.session.cwd) throw new WorksError('not-found', `DSH has no session "${sessionId}" with a folder.`)
  const mode = stored.events.findLast(({ type }) => type === 'sandbox/mode')?.data.mode ?? policy?.resolve({}).mode
  return { cwd: stored.session.cwd, permission: permissionOf(mode) }
}
