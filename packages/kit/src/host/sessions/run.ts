/** One turn in a new, unattended DSH session. The user's default model is never touched. */
import type { Context } from '@deepseek-ai/cordis'
import * as dshAgent from '@deepseek-ai/dsh-agent'
import type { ReasoningEffortId } from '@deepseek-ai/dsh-llm'
import type { SessionId } from '@deepseek-ai/dsh-session'
import type { ToolCall } from '@dsh-works/core'
import { endLeftovers, sessionIdOf } from '../leftovers.ts'
import { isEmptyReply, joinSystemPrompts, type ModelAnswer, type ModelCall, timeLimitFailure } from '../models/call.ts'
import { isResent, withEffortFallback } from '../models/effort.ts'
import { userMessage } from '../models/messages.ts'
import { service } from '../services.ts'
import { addSystemPrompt } from './system-prompt.ts'
import { Transcript } from './transcript.ts'
import { leaveUnattended } from './unattended.ts'

export interface SessionTask extends Omit<ModelCall, 'retryOutages'> {
  /** A UUID. Store it first: after a crash, `endLeftovers` finds the session's commands by it. */
  jobId: string
  title: string
  cwd: string
  maxSteps: number
}

export interface SessionAnswer extends ModelAnswer {
  toolCalls: ToolCall[]
}

/** DSH adds a stack to a cause that is not frozen, and then fails to record the turn's end. */
const CANCELLED = Object.freeze({ kind: 'user' } as const)

async function createAgent(ctx: Context, { jobId, cwd, target }: SessionTask) {
  const presets = ctx.get('agentPresets')
  // Not the user's default preset: the same run must mean the same on every machine.
  const preset = (await presets?.resolve(target.preset ?? 'standard'))?.id
  const { provider, model } = target
  const effort = target.reasoningEffort && { reasoningEffort: target.reasoningEffort as ReasoningEffortId }
  const selection = { provider, model, ...effort }
  return service(ctx, 'agents').create({
    sessionId: sessionIdOf(jobId) as SessionId,
    meta: { cwd, ...(preset && { agentPreset: preset }) },
    // Later hosts take the model from here alone, and earlier ones from the selection.
    agentOptions: selection,
    async setup(agentCtx) {
      dshAgent.installModelSelection?.(agentCtx, { current: selection, assembled: undefined })
      await presets?.mount(agentCtx, preset)
    },
  })
}

export async function runSession(ctx: Context, task: SessionTask): Promise<SessionAnswer> {
  const { target, signal, timeoutMs } = task
  signal.throwIfAborted()
  const handle = await createAgent(ctx, task)
  const { agent } = handle
  const transcript = new Transcript()
  const effort = { dropped: false }
  let stoppedBy: SessionAnswer['stoppedBy']
  let timer: NodeJS.Timeout | undefined
  const cancel = () => agent.cancel(CANCELLED)
  const system = joinSystemPrompts(target, task.system)

  const listeners = [
    ctx.on('session/event', (session, event) => {
      if (session === agent.session) transcript.add(event)
    }),
    ctx.on('llm/stream', (options, next) => {
      if (options.sessionId !== agent.id || options.purpose || isResent(options)) return next()
      return withEffortFallback(ctx, options, effort, next)
    }),
    agent.ctx.on('agent/pre-step', async (_step, next) => {
      if (transcript.steps < task.maxSteps) return next()
      stoppedBy = 'steps'
      return { kind: 'reject' }
    }),
  ]
  try {
    const { temperature } = target
    if (temperature !== undefined)
      agent.ctx.on('agent/request', async (_step, next) => ({ ...(await next()), temperature }))
    if (system) await addSystemPrompt(agent, system)
    await leaveUnattended(ctx, agent, task.cwd)
    // An untitled session would spend a model call on its title.
    await ctx.get('sessionTitle')?.rename(agent.session, task.title)

    signal.throwIfAborted()
    signal.addEventListener('abort', cancel)
    timer = setTimeout(() => {
      stoppedBy = 'time'
      cancel()
    }, timeoutMs)
    const startedAt = performance.now()
    agent.followup(userMessage(task.prompt))
    await agent.whenIdle()
    const latencyMs = performance.now() - startedAt
    signal.throwIfAborted()
    await service(ctx, 'sessions').flush(agent.session)

    const { text, usage, toolCalls, end } = transcript
    if (end?.kind === 'max-tokens') stoppedBy = 'tokens'
    const answer: SessionAnswer = {
      text,
      usage,
      toolCalls,
      latencyMs,
      stoppedBy,
      effortDropped: effort.dropped || undefined,
    }
    if (end?.kind === 'error') return isEmptyReply(end.error) ? answer : { ...answer, failure: end.error }
    // A model that worked until the limit is judged on what it left. One that never took a step was not reached.
    if (stoppedBy === 'time' && toolCalls.length === 0) return { ...answer, failure: timeLimitFailure(timeoutMs) }
    if (end?.kind === 'completed' || stoppedBy) return answer
    return {
      ...answer,
      failure: { code: 'SESSION_STOPPED', message: `DSH ended the session: ${end?.kind ?? 'no reason given'}.` },
    }
  } finally {
    clearTimeout(timer)
    signal.removeEventListener('abort', cancel)
    for (const stopListening of listeners) stopListening()
    await handle.dispose()
    await endLeftovers(task.jobId)
  }
}
