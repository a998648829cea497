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
import { guardEditor } from './editor-guard.ts'
import { type Undo, watchSubagents } from './family.ts'
import { addSystemPrompt, extendWholePrompt } from './system-prompt.ts'
import { runTurn, type SessionAnswer, type Turn } from './turn.ts'
import {
  endBackgroundJobs,
  isUnattended,
  limitTools,
  refuseEscalation,
  type ToolRules,
  UNATTENDED_PREFIX,
} from './unattended.ts'

/** The id says whether a person watches the session, so that every plugin can tell without asking another. */
export const newSessionId = (kind: 'attended' | 'unattended'): string =>
  `${kind === 'unattended' ? UNATTENDED_PREFIX : 'session-'}${randomUUID()}`

/** The tool rules are for unattended sessions, and hold for their subagents too. */
export interface SessionSpec extends ToolRules {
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
  /** A permission preset; the user's default otherwise. An unattended session is `read-only` or writes to its folder alone. */
  permission?: string
  /** Keeps the session out of the sidebar. */
  hidden?: boolean
  /** Lists the session under the workspace of this folder, which must be its `cwd`. */
  listed?: boolean
  /** Adds tools or skills to the agent, and to each subagent as it starts. `close` undoes what it gives. */
  equip?(agent: dshAgent.Agent): Undo[]
}

export interface Session {
  agent: dshAgent.Agent
  turn(turn: Turn): Promise<SessionAnswer>
  /** Ends the agent and its processes, unless it was already live, as when a person has it open: that one is left as it was. */
  close(): Promise<void>
}

const selectionOf = ({ provider, model, reasoningEffort }: ModelTarget) => ({
  provider,
  model,
  ...(reasoningEffort && { reasoningEffort: reasoningEffort as ReasoningEffortId }),
})

function pinModel(agentCtx: Context, target: ModelTarget): Undo[] {
  // The first listener has the last word, and an agent that DSH's UI opened already has the UI's.
  const on: Context['on'] = (name: never, listener: never) => agentCtx.on(name, listener, { prepend: true })
  const { temperature } = target
  const pins: Undo[] = []
  // Later hosts have no such function, and take the model from `agentOptions` or `agent.model`.
  if (dshAgent.installModelSelection) {
    const selection = { current: selectionOf(target), assembled: undefined }
    pins.push(dshAgent.installModelSelection(agentCtx.extend({ on }), selection))
  }
  if (temperature !== undefined) pins.push(on('agent/request', async (_, next) => ({ ...(await next()), temperature })))
  return pins
}

async function agentOf(ctx: Context, { id, resume, cwd, target, hidden }: SessionSpec) {
  const agents = service(ctx, 'agents')
  const live = agents.get(id as SessionId)
  if (live) return { agent: live, undos: pinModel(live.ctx, target) }

  const presets = ctx.get('agentPresets')
  const preset = presets && (target.preset ?? (await presets.resolve()).id)
  const options = {
    agentOptions: selectionOf(target),
    async setup(agentCtx: Context) {
      pinModel(agentCtx, target)
      await presets?.mount(agentCtx, preset)
    },
  }
  // The sidebar skips a subagent's session. Archiving would hide it too, but newer hosts run no step of an archived one.
  const meta = { cwd, ...(preset && { agentPreset: preset }), ...(hidden && { origin: 'subagent' as const }) }
  const handle = await (resume
    ? agents.resume({ resumeSessionId: id as SessionId, ...options })
    : agents.create({ sessionId: id as SessionId, meta, ...options }))
  return { agent: handle.agent, undos: [] as Undo[], dispose: () => handle.dispose() }
}

export async function openSession(ctx: Context, spec: SessionSpec): Promise<Session> {
  const { agent, undos, dispose } = await agentOf(ctx, spec)
  const isAlone = isUnattended(spec.id)
  const permission = isAlone && spec.permission !== 'read-only' ? 'workspace-write' : spec.permission
  const system = joinSystemPrompts(spec.target, spec.system)
  /** Only an agent that called a tool can have left a process, and looking for one takes time. */
  const toolUsers = new Set<string>()

  function prepare(member: dshAgent.Agent): void {
    undos.push(service(member.ctx, 'tools').guard(() => void toolUsers.add(member.id)))
    if (isAlone) undos.push(...limitTools(member, spec))
    if (permission) undos.push(guardEditor(ctx, member, spec.cwd))
    if (system) undos.push(...addSystemPrompt(member, system))
    undos.push(...(spec.equip?.(member) ?? []))
  }

  async function close(): Promise<void> {
    try {
      if (dispose) await dispose()
      else if (isAlone) endBackgroundJobs(ctx, agent)
    } finally {
      for (const undo of undos.splice(0)) undo()
      if (dispose || isAlone) await Promise.all([...toolUsers].map(id => endLeftovers(id)))
    }
  }

  try {
    // Later hosts keep a session's model in its log.
    if (spec.resume) (agent as { model?: { select(selection: object): void } }).model?.select(selectionOf(spec.target))
    prepare(agent)
    undos.push(
      watchSubagents(ctx, agent, subagent => {
        // A subagent takes the model that its parent was first opened with.
        if (isAlone) pinModel(subagent.ctx, spec.target)
        prepare(subagent)
      }),
    )
    if (system) undos.push(...(await extendWholePrompt(agent)))
    if (permission) service(ctx, 'permissionPresets').set(agent.session, permission)
    if (isAlone) refuseEscalation(ctx, agent)
    if (!spec.resume) {
      // An untitled session would spend a model call on its title.
      await ctx.get('sessionTitle')?.rename(agent.session, spec.title)
      if (spec.listed && !spec.hidden)
        await (await ctx.get('workspaceRegistry')?.create(spec.cwd))?.attachSession(agent.id)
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
