/** One turn of a session: bounded, with its failure as a value. */
import { once } from 'node:events'
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { ContentBlock, StreamChunk } from '@deepseek-ai/dsh-llm'
import type { SessionEvent } from '@deepseek-ai/dsh-session'
import type { ToolCall } from '@dsh-works/core'
import { isEmptyReply, type ModelAnswer, type ModelFailure, timeLimitFailure } from '../models/call.ts'
import { type EffortState, isResent, withEffortFallback } from '../models/effort.ts'
import { userMessage } from '../models/messages.ts'
import { service } from '../services.ts'
import { type Budget, holdToBudget } from './budget.ts'
import { watchSubagents } from './family.ts'
import { Transcript } from './transcript.ts'

/** Its limits and its usage cover the subagents that it starts. */
export interface Turn extends Budget {
  prompt: string | ContentBlock[]
  timeoutMs?: number
  /** Aborting cancels the turn, which rejects with the signal's reason once the agent has stopped. */
  signal: AbortSignal
  /** After each durable event of the agent itself, with the turn so far. The last call also tells what an aborted turn spent. */
  onEvent?(event: SessionEvent, transcript: Transcript): void
  /** The model's output as it streams, from attempts that DSH then retries too. */
  onChunk?(chunk: StreamChunk): void
}

export interface SessionAnswer extends ModelAnswer {
  toolCalls: ToolCall[]
}

/** DSH adds a stack to a cause that is not frozen, and then fails to record the turn's end. */
const CANCELLED = Object.freeze({ kind: 'user' } as const)

/** A request that is silent for this long, or for half the turn's time, has hung. */
const HUNG_MS = 60_000

function failureOf(
  { end, toolCalls }: Transcript,
  stoppedBy: SessionAnswer['stoppedBy'],
  silentMs: number,
  { timeoutMs = 0 }: Turn,
): ModelFailure | undefined {
  if (end?.kind === 'error') return isEmptyReply(end.error) ? undefined : end.error
  // A model that worked until the limit has left something to look at. One that never took a step was not reached.
  const isProvidersFault = toolCalls.length === 0 || silentMs > Math.min(HUNG_MS, timeoutMs / 2)
  if (stoppedBy === 'time' && isProvidersFault) return timeLimitFailure(timeoutMs)
  if (end?.kind === 'completed' || stoppedBy) return undefined
  return { code: 'SESSION_STOPPED', message: `DSH ended the turn: ${end?.kind ?? 'no reason given'}.` }
}

/** A person may be talking to a live agent. Their turn is not ours to record, bound or cancel. */
async function waitForIdle(agent: Agent, signal: AbortSignal): Promise<void> {
  const waited = new AbortController()
  const aborted = once(signal, 'abort', { signal: waited.signal }).catch(() => {})
  await Promise.race([agent.whenIdle(), aborted]).finally(() => waited.abort())
}

export async function runTurn(ctx: Context, agent: Agent, turn: Turn): Promise<SessionAnswer> {
  const { signal, timeoutMs } = turn
  while (agent.status === 'running' && !signal.aborted) await waitForIdle(agent, signal)
  signal.throwIfAborted()
  const transcript = new Transcript()
  const family = new Map<string | undefined, Agent>()
  const efforts = new Map<string, EffortState>()
  let stoppedBy: SessionAnswer['stoppedBy']
  const cancel = () => family.forEach(member => member.cancel(CANCELLED))

  /** When each open request to a model last gave anything. */
  const heardAt = new Map<object, number>()
  let silentMs = 0

  async function* tap(chunks: AsyncIterable<StreamChunk>, see?: (chunk: StreamChunk) => void) {
    try {
      heardAt.set(chunks, performance.now())
      for await (const chunk of chunks) {
        heardAt.set(chunks, performance.now())
        see?.(chunk)
        yield chunk
      }
    } finally {
      heardAt.delete(chunks)
    }
  }

  function join(member: Agent): void {
    family.set(member.id, member)
    listeners.push(...holdToBudget(ctx, member, turn, transcript, spent => (stoppedBy ??= spent)))
  }

  const listeners = [
    watchSubagents(ctx, agent, join),
    ctx.on('session/event', (session, event) => {
      if (session !== agent.session) return void (family.has(session.id) && transcript.meter(event))
      transcript.add(event)
      turn.onEvent?.(event, transcript)
    }),
    ctx.on('llm/stream', (options, next) => {
      if (!family.has(options.sessionId) || isResent(options)) return next()
      if (options.purpose && options.purpose !== 'compaction') return next()
      const effort = efforts.get(options.provider) ?? { dropped: false }
      efforts.set(options.provider, effort)
      const chunks = withEffortFallback(ctx, options, effort, next)
      if (options.purpose) return tap(chunks, chunk => chunk.type === 'usage' && transcript.spend(chunk.usage))
      return tap(chunks, options.sessionId === agent.id ? turn.onChunk : undefined)
    }),
  ]
  join(agent)
  const stopForTime = () => {
    stoppedBy = 'time'
    silentMs = Math.max(0, ...[...heardAt.values()].map(at => performance.now() - at))
    cancel()
  }
  const timer = timeoutMs === undefined ? undefined : setTimeout(stopForTime, timeoutMs)
  signal.addEventListener('abort', cancel)
  const startedAt = performance.now()
  try {
    agent.followup(userMessage(turn.prompt))
    await agent.whenIdle()
  } finally {
    clearTimeout(timer)
    signal.removeEventListener('abort', cancel)
    for (const stopListening of listeners) stopListening()
  }
  const latencyMs = performance.now() - startedAt
  // DSH lets go of its agents when it shuts down, and has then written their logs itself.
  if (ctx.get('agents')?.get(agent.id) === agent) await service(ctx, 'sessions').flush(agent.session)
  signal.throwIfAborted()

  const { text, usage, toolCalls, end } = transcript
  if (end?.kind === 'max-tokens') stoppedBy = 'tokens'
  const failure = failureOf(transcript, stoppedBy, silentMs, turn)
  const effortDropped = [...efforts.values()].some(({ dropped }) => dropped) || undefined
  return { text, usage, toolCalls, latencyMs, stoppedBy, effortDropped, failure }
}
