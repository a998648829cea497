/** Where files live: in DSH's home, since every sandboxed command may write to the temporary folder. */
import { join } from 'node:path'
import { type Context, homePath } from '@dsh-works/kit/host'

/** Asked for once: tasks still write their files while DSH shuts down, and it then has no home to name. */
export const dataFolder = (ctx: Context): string => homePath(ctx, 'works', 'uhp')

export const uploadsFolder = (data: string): string => join(data, 'uploads')

/** The agent can write in `workspace` alone. */
export function sessionFolders(data: string, sessionId: string) {
  const root = join(data, 'sessions', sessionId)
  return {
    root,
    workspace: join(root, 'workspace'),
    skills: join(root, 'skills'),
    artifacts: join(root, 'artifacts'),
    /** The workspace's files as the running task found them. */
    baseline: join(root, 'baseline.json'),
  }
}
export type SessionFolders = ReturnType<typeof sessionFolders>
