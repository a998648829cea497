/** One request exactly as chat would send it, with everything that can be seen of it and when. */
import type { Context } from '@deepseek-ai/cordis'
import {
  BlockAssembler,
  createAssistantMessage,
  createToolResultMessage,
  type Message,
  type StreamChunk,
  type ToolCallBlock,
} from '@deepseek-ai/dsh-llm'
import { type ModelAnswer, type ModelRequest, requestModel } from './call.ts'
import { type Stamp, startStopwatch } from './stopwatch.ts'
import { watchWire, type Wire } from './wire.ts'

/** `atMs` counts from when the request left. */
export interface Delta extends Stamp {
  kind: 'reasoning' | 'answer'
  text: string
}

export interface Observation extends Pick<ModelAnswer, 'text' | 'failure'>, Omit<Wire, 'sentAt'> {
  deltas: Delta[]
  totalMs: number
  /** As the provider counted them. Only some adapters pass on `reasoning`. */
  tokens?: { output: number; reasoning?: number }
  /** Whether the reply has a reasoning block, even an empty one. */
  hasReasoned: boolean
  toolCalls: { name: string; arguments: string }[]
}

/** Gives the conversation that goes on after the reply, with `result` for each of its tool calls. */
type FollowUp = (result: string) => Message[]

function contentOf(chunk: StreamChunk): Pick<Delta, 'kind' | 'text'> | undefined {
  if (chunk.type === 'reasoning-delta') return { kind: 'reasoning', text: chunk.text }
  if (chunk.type === 'text-delta') return { kind: 'answer', text: chunk.text }
  return chunk.type === 'tool-call-delta'
    ? { kind: 'answer', text: chunk.argumentsDelta || (chunk.name ?? '') }
    : undefined
}

export async function observeRequest(
  ctx: Context,
  request: Omit<ModelRequest, 'onChunk'>,
): Promise<Observation & { followUp: FollowUp }> {
  const reply = new BlockAssembler()
  const deltas: Delta[] = []
  const stopwatch = startStopwatch()
  let endedAt: number | undefined
  function onChunk(chunk: StreamChunk): void {
    const content = contentOf(chunk)
    if (content?.text) deltas.push({ ...content, ...stopwatch.stamp() })
    if (chunk.type === 'finish') endedAt = performance.now()
    reply.push(chunk)
  }

  const calledAt = performance.now()
  const { result, wire } = await watchWire(() => requestModel(ctx, { ...request, onChunk })).finally(stopwatch.stop)
  const { sentAt = calledAt, ...seen } = wire
  // A block that was cut short may be of a type that cannot be assembled.
  const content = result.failure ? [] : reply.blocks()
  const toolCalls = content.filter((block): block is ToolCallBlock => block.type === 'tool-call')
  const { provider, model } = request.target
  return {
    ...seen,
    text: result.text,
    failure: result.failure,
    deltas: deltas.map(delta => ({ ...delta, atMs: delta.atMs - sentAt })),
    totalMs: (endedAt ?? performance.now()) - sentAt,
    tokens: reply.usage && { output: reply.usage.outputTokens, reasoning: reply.usage.reasoningTokens },
    hasReasoned: content.some(block => block.type === 'reasoning'),
    toolCalls,
    followUp: text => [
      ...request.messages,
      createAssistantMessage({ content, source: { provider, model, replayState: reply.replayState } }),
      ...toolCalls.map(({ id }) =>
        createToolResultMessage({ callId: id, content: [{ type: 'text', text }], isError: false }),
      ),
    ],
  }
}
