/** In the minimal preset, `str_replace_editor` does not go through DSH's sandbox. This holds it to the session's mode. */
import { resolve } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import { isInside } from '../paths.ts'
import { service } from '../services.ts'
import type { Undo } from './family.ts'

export function guardEditor(ctx: Context, agent: Agent, cwd: string): Undo {
  return service(agent.ctx, 'tools').guard(({ name, arguments: input }) => {
    if (name !== 'str_replace_editor') return undefined
    const { command, path } = input as { command?: string; path?: string }
    // Asked each time, since a person may change the mode of a session that they watch.
    const policy = ctx.get('sandboxPolicy') as { resolve(request: object): { mode: string } }
    const { mode } = policy.resolve({ session: agent.session })
    if (command === 'view' || mode === 'danger-full-access') return undefined
    if (mode === 'read-only') return 'This session may not write files.'
    return isInside(cwd, resolve(cwd, String(path))) ? undefined : 'That path is outside the workspace.'
  })
}
