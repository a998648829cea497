/** What is left to do after a crash, and after a session is deleted. */
import type { SessionId } from '@deepseek-ai/dsh-session'
import { createRedactor, endLeftovers } from '@dsh-works/kit/host'
import { removeFolder } from '@dsh-works/kit/host/remove-folder'
import type { OutputItem } from '../../domain/wire.ts'
import { sessionFolders } from '../folders.ts'
import type { Host } from '../stores/index.ts'
import type { Running } from '../stores/responses.ts'
import type { SessionRecord } from '../stores/sessions.ts'
import { collectArtifacts } from './artifacts.ts'
import { logged, STOPPED } from './outcome.ts'
import { draftOf } from './source.ts'

/** Keeps the output and the files that the task had made. */
export async function settleOrphan(host: Host, { id, sessionId, isCancelled }: Running): Promise<void> {
  const { ctx, responses, sessions } = host
  try {
    await Promise.all(sessions.agents(sessionId).map(agent => endLeftovers(agent.id)))
    const redactor = await createRedactor(ctx)
    await collectArtifacts(host, sessions.any(sessionId)!, text => redactor.withoutKeys(text))
  } catch (error) {
    logged(error)
  }
  const { output, ...head } = responses.read(id)
  const items = output.map((item): OutputItem =>
    item.status === 'in_progress' ? { ...item, status: 'incomplete' } : item,
  )
  if (head.usage) head.metadata.usage_partial = true
  responses.finish({ ...head, ...STOPPED[isCancelled ? 'cancel' : 'shutdown'] }, items, 0)
}

export async function eraseSession({ ctx, data, sessions }: Host, session: SessionRecord): Promise<void> {
  for (const { id, logFolder } of sessions.agents(session.id)) {
    // DSH cannot delete a session, and still writes to the log of one that a person has open.
    if (logFolder && !ctx.get('agents')?.get(id as SessionId)) await removeFolder(logFolder)
    // It refuses to archive one that it never stored.
    else
      await ctx
        .get('workspaceRegistry')
        ?.archiveSession(id as SessionId)
        .catch(() => {})
  }
  const { root, workspace } = sessionFolders(data, session)
  await Promise.all([root, workspace, draftOf(workspace)].map(removeFolder))
  sessions.erase(session.id)
}
