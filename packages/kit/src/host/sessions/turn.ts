/** One turn of a session: bounded, with its failure as a value. */
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { ContentBlock, StreamChunk } from '@deepseek-ai/dsh-llm'
import type { SessionEvent } from '@deepseek-ai/dsh-session'
import type { ToolCall } from '@dsh-works/core'
import { isEmptyReply, type ModelAnswer, type ModelFailure, timeLimitFailure } from '../models/call.ts'
import { isResent, withEffortFallback } from '../models/effort.ts'
import { userMessage } from '../models/messages.ts'
import { service } from '../services.ts'
import { Transcript } from './transcript.ts'

export interface Turn {
  prompt: string | ContentBlock[]
  maxSteps?: number
  timeoutMs?: number
  /** Aborting cancels the turn, which rejects with the signal's reason once the agent has stopped. */
  signal: AbortSignal
  /** After each durable event, with the turn so far. The last call also tells what an aborted turn spent. */
  onEvent?(event: SessionEvent, transcript: Transcript): void
  /** The model's output as it streams, from attempts that DSH then retries too. */
  onChunk?(chunk: StreamChunk): void
}

export interface SessionAnswer extends ModelAnswer {
  toolCalls: ToolCall[]
}

/** DSH adds a stack to a cause that is not frozen, and then fails to record the turn's end. */
const CANCELLED = Object.freeze({ kind: 'user' } as const)

function failureOf(
  { end, toolCalls }: Transcript,
  stoppedBy: SessionAnswer['stoppedBy'],
  turn: Turn,
): ModelFailure | undefined {
  if (end?.kind === 'error') return isEmptyReply(end.error) ? undefined : end.error
  // A model that worked until the limit has left something to look at. One that never took a step was not reached.
  if (stoppedBy === 'time' && toolCalls.length === 0) return timeLimitFailure(turn.timeoutMs!)
  if (end?.kind === 'completed' || stoppedBy) return undefined
  return { code: 'SESSION_STOPPED', message: `DSH ended the turn: ${end?.kind ?? 'no reason given'}.` }
}

export async function runTurn(ctx: Context, agent: Agent, turn: Turn): Promise<SessionAnswer> {
  const { signal, maxSteps = Infinity, timeoutMs } = turn
  signal.throwIfAborted()
  const transcript = new Transcript()
  const effort = { dropped: false }
  let stoppedBy: SessionAnswer['stoppedBy']
  const cancel = () => agent.cancel(CANCELLED)

  async function* observed(chunks: AsyncIterable<StreamChunk>): AsyncIterable<StreamChunk> {
    for await (const chunk of chunks) {
      turn.onChunk?.(chunk)
      yield chunk
    }
  }

  const listeners = [
    ctx.on('session/event', (session, event) => {
      if (session !== agent.session) return
      transcript.add(event)
      turn.onEvent?.(event, transcript)
    }),
    ctx.on('llm/stream', (options, next) => {
      if (options.sessionId !== agent.id || options.purpose || isResent(options)) return next()
      return observed(withEffortFallback(ctx, options, effort, next))
    }),
    agent.ctx.on('agent/pre-step', async (_step, next) => {
      if (transcript.steps < maxSteps) return next()
      stoppedBy = 'steps'
      return { kind: 'reject' }
    }),
  ]
  const stopForTime = () => {
    stoppedBy = 'time'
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
  signal.throwIfAborted()
  await service(ctx, 'sessions').flush(agent.session)

  const { text, usage, toolCalls, end } = transcript
  if (end?.kind === 'max-tokens') stoppedBy = 'tokens'
  const failure = failureOf(transcript, stoppedBy, turn)
  return { text, usage, toolCalls, latencyMs, stoppedBy, effortDropped: effort.dropped || undefined, failure }
}
