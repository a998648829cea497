/** Where files live: in DSH's home, since every sandboxed command may write to the temporary folder. */
import { join } from 'node:path'
import { type Context, homePath } from '@dsh-works/kit/host'
import { workspacePath } from '@dsh-works/kit/host/sessions/workspace-path'
import type { SessionRecord } from './stores/sessions.ts'

/** Asked for once: tasks still write their files while DSH shuts down, and it then has no home to name. */
export const dataFolder = (ctx: Context): string => homePath(ctx, 'works', 'uhp')

export const uploadsFolder = (data: string): string => join(data, 'uploads')

export const artifactsFolder = (data: string, sessionId: string): string =>
  join(data, 'sessions', sessionId, 'artifacts')

/** The agent can write in `workspace` alone. The rest lies in `root`. */
export function sessionFolders(data: string, { id, series, seq }: SessionRecord) {
  const root = join(data, 'sessions', id)
  return {
    root,
    workspace: join(data, 'workspaces', workspacePath(series, seq)),
    skills: join(root, 'skills'),
    artifacts: artifactsFolder(data, id),
    /** The workspace's files as the running task found them. */
    baseline: join(root, 'baseline.json'),
  }
}
export type SessionFolders = ReturnType<typeof sessionFolders>
