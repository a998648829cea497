/** An ordinary DSH session, opened for a piece of work. The user's default model is never touched. */
import { randomUUID } from 'node:crypto'
import type { Context } from '@deepseek-ai/cordis'
import * as dshAgent from '@deepseek-ai/dsh-agent'
import type { ReasoningEffortId } from '@deepseek-ai/dsh-llm'
import type { SessionId } from '@deepseek-ai/dsh-session'
import type { ModelTarget } from '@dsh-works/core'
import { endLeftovers } from '../leftovers.ts'
import { joinSystemPrompts } from '../models/call.ts'
import { service } from '../services.ts'
import { addSystemPrompt } from './system-prompt.ts'
import { runTurn, type SessionAnswer, type Turn } from './turn.ts'
import { isUnattended, leaveUnattended, UNATTENDED_PREFIX } from './unattended.ts'

/** The id says whether a person watches the session, so that every plugin can tell without asking another. */
export const newSessionId = (kind: 'attended' | 'unattended'): string =>
  `${kind === 'unattended' ? UNATTENDED_PREFIX : 'session-'}${randomUUID()}`

export interface SessionSpec {
  /** From `newSessionId`. Store it first: after a crash, `endLeftovers` finds the session's commands by it. */
  id: string
  /** Continues the stored session of this id. */
  resume?: boolean
  title: string
  cwd: string
  /** Without a preset, the user's default one serves. */
  target: ModelTarget
  /** Follows the target's own system prompt. */
  system?: string
  /** A permission preset; the user's default otherwise. An unattended session may always write to its folder alone. */
  permission?: string
  /** Keeps the session out of the sidebar. */
  hidden?: boolean
  /** Lists the session under the workspace of this folder, which must be its `cwd`. */
  listed?: boolean
}

export interface Session {
  agent: dshAgent.Agent
  turn(turn: Turn): Promise<SessionAnswer>
  /** Ends the agent and its processes, unless it was already live, as when a person has it open. */
  close(): Promise<void>
}

async function agentOf(ctx: Context, { id, resume, cwd, target }: SessionSpec) {
  const { provider, model, temperature } = target
  const effort = target.reasoningEffort && { reasoningEffort: target.reasoningEffort as ReasoningEffortId }
  const selection = { provider, model, ...effort }
  const unpin: (() => void)[] = []
  function pinModel(agentCtx: Context): void {
    // Later hosts have no such function, and take the model from `agentOptions` alone.
    if (dshAgent.installModelSelection) {
      unpin.push(dshAgent.installModelSelection(agentCtx, { current: selection, assembled: undefined }))
    }
    if (temperature === undefined) return
    unpin.push(agentCtx.on('agent/request', async (_step, next) => ({ ...(await next()), temperature })))
  }

  const agents = service(ctx, 'agents')
  const live = agents.get(id as SessionId)
  if (live) {
    pinModel(live.ctx)
    return { agent: live, isOurs: false, close: async () => unpin.forEach(release => release()) }
  }

  const presets = ctx.get('agentPresets')
  const preset = (await presets?.resolve(target.preset))?.id
  const options = {
    agentOptions: selection,
    async setup(agentCtx: Context) {
      pinModel(agentCtx)
      await presets?.mount(agentCtx, preset)
    },
  }
  const handle = await (resume
    ? agents.resume({ resumeSessionId: id as SessionId, ...options })
    : agents.create({ sessionId: id as SessionId, meta: { cwd, ...(preset && { agentPreset: preset }) }, ...options }))
  return { agent: handle.agent, isOurs: true, close: () => handle.dispose().finally(() => endLeftovers(id)) }
}

export async function openSession(ctx: Context, spec: SessionSpec): Promise<Session> {
  const { agent, isOurs, close } = await agentOf(ctx, spec)
  try {
    const system = joinSystemPrompts(spec.target, spec.system)
    if (system && isOurs) await addSystemPrompt(agent, system)
    if (isUnattended(spec.id)) leaveUnattended(ctx, agent, spec.cwd)
    else if (spec.permission) service(ctx, 'permissionPresets').set(agent.session, spec.permission)
    if (!spec.resume) {
      // An untitled session would spend a model call on its title.
      await ctx.get('sessionTitle')?.rename(agent.session, spec.title)
      const workspaces = ctx.get('workspaceRegistry')
      if (spec.hidden) await workspaces?.archiveSession(agent.id)
      else if (spec.listed) await (await workspaces?.create(spec.cwd))?.attachSession(agent.id)
    }
  } catch (error) {
    await close()
    throw error
  }
  return { agent, turn: turn => runTurn(ctx, agent, turn), close }
}

/** Opens a session for one turn. */
export async function runSession(ctx: Context, spec: SessionSpec, turn: Turn): Promise<SessionAnswer> {
  turn.signal.throwIfAborted()
  const session = await openSession(ctx, spec)
  return session.turn(turn).finally(session.close)
}
