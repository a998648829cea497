/** One model call: timed, bounded, retried where that can help, and with its failure as a value. */
import { setTimeout as sleep } from 'node:timers/promises'
import type { Context } from '@deepseek-ai/cordis'
import type { FinishReason, GenerateOptions, LlmFailure, ReasoningEffortId, StreamChunk } from '@deepseek-ai/dsh-llm'
import type { ModelTarget, Usage } from '@dsh-works/core'
import { service } from '../services.ts'
import { type EffortState, withEffortFallback } from './effort.ts'
import { chatMessages, type ChatTurn, textOf, usageOf } from './messages.ts'

export interface ModelCall {
  target: ModelTarget
  /** Follows the target's own system prompt. */
  system?: string
  /** Earlier turns of the chat, sent before the prompt. */
  history?: ChatTurn[]
  prompt: string
  /** For each request. */
  timeoutMs: number
  /** Aborting closes the request, and the call rejects with the signal's reason. */
  signal: AbortSignal
  /** Switch off for a route that is known to be down. A rate limit is waited out regardless. */
  retryOutages?: boolean
  /** The output as it streams. Each request ends in a `finish` chunk, and a retry starts afresh. */
  onChunk?(chunk: StreamChunk): void
}

/** One request, with the conversation so far in place of a prompt. */
export type ModelRequest = Omit<ModelCall, 'history' | 'prompt' | 'retryOutages'> &
  Pick<GenerateOptions, 'messages' | 'tools'>

export type ModelFailure = Pick<LlmFailure, 'code' | 'message' | 'status' | 'providerRetryAfterMs'>

export interface ModelAnswer {
  /** Empty when the model said nothing; that is an answer, not a failure. */
  text: string
  usage?: Usage
  /** Of the request that answered: retries and the waits between them do not count. */
  latencyMs: number
  stoppedBy?: 'tokens' | 'steps' | 'time'
  effortDropped?: true
  failure?: ModelFailure
}

const OUTAGE_CODES = new Set(['SERVER', 'TRANSPORT', 'TIMEOUT', 'STREAM_CLOSED', 'MALFORMED_RESPONSE'])
const OUTAGE_DELAYS_MS = [500, 1_000, 2_000]
const RATE_LIMIT_DELAYS_MS = [1_000, 2_000, 4_000, 8_000, 16_000, 30_000]
/** A provider that asks for more than this has a quota, not a busy moment. */
const MAX_RETRY_AFTER_MS = 120_000
const MAX_ANSWER_CHARS = 4_000_000

export const joinSystemPrompts = (target: ModelTarget, system: string | undefined): string | undefined =>
  [target.systemPrompt, system].filter(Boolean).join('\n\n') || undefined

export const timeLimitFailure = (timeoutMs: number): ModelFailure => ({
  code: 'TIME_LIMIT',
  message: `No complete answer within ${timeoutMs / 1000} s.`,
})

/** DSH counts a reply with no content as a failure, but it is the model's doing. */
export const isEmptyReply = (failure: ModelFailure): boolean => failure.code === 'EMPTY_RESPONSE'

/** How long to wait before retry number `retries + 1`; undefined when there should be none. */
export function retryDelayMs(failure: ModelFailure, retries: number, retryOutages = true): number | undefined {
  const isOutage = retryOutages && OUTAGE_CODES.has(failure.code)
  const backoff = (failure.code === 'RATE_LIMIT' ? RATE_LIMIT_DELAYS_MS : isOutage ? OUTAGE_DELAYS_MS : [])[retries]
  const asked = failure.providerRetryAfterMs
  if (backoff === undefined || (asked ?? 0) > MAX_RETRY_AFTER_MS) return undefined
  // Jitter keeps calls that failed together from coming back together.
  return (asked ?? backoff) * (1 + Math.random() / 5)
}

/** Never retries. Without `effort` it repairs nothing either, so the provider gets exactly one request. */
export async function requestModel(ctx: Context, call: ModelRequest, effort?: EffortState): Promise<ModelAnswer> {
  const { target, signal, timeoutMs } = call
  signal.throwIfAborted()
  const controller = new AbortController()
  let cutOff: ModelFailure | undefined
  const abort = () => controller.abort()
  const cut = (failure: ModelFailure) => {
    cutOff = failure
    abort()
  }
  const options: GenerateOptions = {
    provider: target.provider,
    model: target.model,
    reasoningEffort: target.reasoningEffort as ReasoningEffortId | undefined,
    temperature: target.temperature,
    system: joinSystemPrompts(target, call.system),
    messages: call.messages,
    tools: call.tools,
    signal: controller.signal,
  }
  const stream = () => service(ctx, 'llm').stream(options)

  let text = ''
  let streamedChars = 0
  let usage: Usage | undefined
  let finish: FinishReason | undefined
  const startedAt = performance.now()
  const timer = setTimeout(() => cut(timeLimitFailure(timeoutMs)), timeoutMs)
  signal.addEventListener('abort', abort)
  try {
    for await (const chunk of effort ? withEffortFallback(ctx, options, effort, stream) : stream()) {
      call.onChunk?.(chunk)
      if (chunk.type === 'block-end') text += textOf([chunk.block])
      else if (chunk.type === 'usage') usage = usageOf(chunk.usage)
      else if (chunk.type === 'finish') finish = chunk.reason
      else if ('text' in chunk && (streamedChars += chunk.text.length) > MAX_ANSWER_CHARS) {
        cut({ code: 'ANSWER_TOO_LONG', message: `The answer passed ${MAX_ANSWER_CHARS} characters.` })
      }
    }
  } finally {
    clearTimeout(timer)
    signal.removeEventListener('abort', abort)
  }

  const answer: ModelAnswer = { text, usage, latencyMs: performance.now() - startedAt }
  if (effort?.dropped) answer.effortDropped = true
  if (finish?.kind === 'max-tokens') answer.stoppedBy = 'tokens'
  if (finish && !('failure' in finish && !isEmptyReply(finish.failure))) return answer
  signal.throwIfAborted()
  const closed = { code: 'STREAM_CLOSED', message: 'The stream ended before the answer did.' }
  return { ...answer, failure: cutOff ?? finish?.failure ?? closed }
}

export async function callModel(ctx: Context, call: ModelCall): Promise<ModelAnswer> {
  const effort = { dropped: false }
  const messages = chatMessages(call.target, [...(call.history ?? []), { role: 'user', content: call.prompt }])
  for (let retries = 0; ; retries++) {
    const answer = await requestModel(ctx, { ...call, messages }, effort)
    const delay = answer.failure && retryDelayMs(answer.failure, retries, call.retryOutages)
    if (delay === undefined) return answer
    await sleep(delay, undefined, { signal: call.signal })
  }
}
