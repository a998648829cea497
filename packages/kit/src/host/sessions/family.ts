/** An agent and its subagents at every depth. What is set on an agent does not reach its subagents by itself. */
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'

export type Undo = () => void

/** A session that a person forked also names a parent, but is its own master. */
const parentOf = ({ session: { header } }: Agent) => (header.origin === 'subagent' ? header.parentSession : undefined)

/** The agent at the top of the chain of delegation; `agent` itself unless it is a subagent. */
export function rootOf(ctx: Context, agent: Agent): Agent {
  const parentId = parentOf(agent)
  const parent = parentId && ctx.get('agents')?.get(parentId)
  return parent ? rootOf(ctx, parent) : agent
}

/** Calls `onJoin` for each subagent that starts below `root`, before its first step. */
export function watchSubagents(ctx: Context, root: Agent, onJoin: (subagent: Agent) => void): Undo {
  return ctx.on('agent/created', ({ agent }) => {
    if (agent !== root && rootOf(ctx, agent) === root) onJoin(agent)
  })
}
