/** What holds in a session that nobody watches: nothing waits for a person, and nothing outlives the turn. */
import { resolve } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import { isInside } from '../paths.ts'
import { service } from '../services.ts'

export const UNATTENDED_PREFIX = 'unattended-'

export const isUnattended = (sessionId: string): boolean => sessionId.startsWith(UNATTENDED_PREFIX)

/**
 * Tools that ask a person; that start other agents or later turns, which the caps and the token count would miss;
 * that call another provider; that load code into DSH itself; and our own.
 */
const WITHHELD_TOOL =
  /^(?:ask_user_question|exit_plan_mode|subagent.*|send_message|list_agents|interrupt_agent|workflow|ralph|\w+_goal|web_search|cordis_.*|works_.*)$/

export function leaveUnattended(ctx: Context, agent: Agent, cwd: string): void {
  // Whatever the user's own default is.
  service(ctx, 'permissionPresets').set(agent.session, 'workspace-write')
  service(ctx, 'approval').setPolicy(agent, 'never')

  const tools = service(agent.ctx, 'tools')
  const deny = tools
    .schemas(agent)
    .map(tool => tool.name)
    .filter(name => WITHHELD_TOOL.test(name))
  if (deny.length > 0) tools.restrict({ deny })
  tools.guard(({ name, arguments: input }) => {
    if (WITHHELD_TOOL.test(name)) return `${name} is not available in this session.`
    // In the minimal preset, this editor does not go through DSH's sandbox.
    if (name !== 'str_replace_editor') return undefined
    const { command, path } = input as { command?: string; path?: string }
    return command === 'view' || isInside(cwd, resolve(cwd, String(path)))
      ? undefined
      : 'That path is outside the workspace.'
  })
}
