/** What holds in a session that nobody watches: nothing waits for a person, and nothing outlives the turn. */
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import { service } from '../services.ts'
import { rootOf, type Undo } from './family.ts'

export const UNATTENDED_PREFIX = 'unattended-'

export const isUnattended = (sessionId: string): boolean => sessionId.startsWith(UNATTENDED_PREFIX)

/** As `isUnattended`, and also true of such a session's subagents, whose ids say nothing. */
export const isUnattendedAgent = (ctx: Context, agent: Agent): boolean => isUnattended(rootOf(ctx, agent).id)

/**
 * Tools that ask a person; that start other agents or later turns;
 * that call another provider; that load code into DSH itself; and our own.
 */
const WITHHELD_TOOL =
  /^(?:ask_user_question|exit_plan_mode|subagent.*|send_message|list_agents|interrupt_agent|workflow|ralph|\w+_goal|web_search|cordis_.*|works_.*)$/

/** Those of the withheld tools that a session may keep, since they end with the call. */
export type KeptTool = 'subagent' | 'subagent_fork' | 'web_search'

export interface ToolRules {
  keepTools?: readonly KeptTool[]
  /** Further tools to hide and refuse. */
  withholds?(tool: string): boolean
}

/** Subagents inherit this from DSH. It follows the permission preset, which would reset it. */
export const refuseEscalation = (ctx: Context, agent: Agent): void => service(ctx, 'approval').setPolicy(agent, 'never')

/** For an agent that stays live: a job that ended later would wake it, with no limit on that turn. */
export function endBackgroundJobs(ctx: Context, agent: Agent): void {
  type Jobs = { list(owner: Agent): { id: string }[]; kill(id: string, owner: Agent): unknown }
  const jobs = ctx.get('jobs') as Jobs | undefined
  for (const { id } of jobs?.list(agent) ?? []) jobs?.kill(id, agent)
}

/** DSH's subagents run in the background by default, and would wake their parent after its turn. */
function delegateInForeground(agent: Agent, name: string): Undo[] {
  const tools = service(agent.ctx, 'tools')
  const tool = tools.get(name, agent)
  if (!tool) return []
  const { run_in_background: _choice, ...properties } = tool.parameters.properties as Record<string, unknown>
  const waiting: typeof tool = {
    ...tool,
    description: `${tool.description}\nIn this session it never runs in the background: the call waits for the result.`,
    parameters: { ...tool.parameters, properties },
    execute: (input, call) => tool.execute({ ...(input as object), run_in_background: false }, call),
  }
  return [tools.register(waiting)]
}

export function limitTools(agent: Agent, { keepTools = [], withholds }: ToolRules): Undo[] {
  const isWithheld = (name: string) =>
    (WITHHELD_TOOL.test(name) && !keepTools.includes(name as KeptTool)) || withholds?.(name)
  const tools = service(agent.ctx, 'tools')
  const deny = tools
    .schemas(agent)
    .map(tool => tool.name)
    .filter(isWithheld)
  return [
    ...(deny.length > 0 ? [tools.restrict({ deny })] : []),
    ...keepTools.filter(name => name.startsWith('subagent')).flatMap(name => delegateInForeground(agent, name)),
    tools.guard(({ name }) => (isWithheld(name) ? `${name} is not available in this session.` : undefined)),
  ]
}
