/** Writes one scripted reply to the wire, at the pace it asks for. */
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import type { ServerResponse } from 'node:http'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Answer, Chunk, Protocol, Reply, ScriptedRequest } from './types.ts'

const tokensOf = (text: string): string[] => text.match(/\s*\S+\s*|\s+/g) ?? []

function answerOf(request: ScriptedRequest, { text = '', reasoning = '', toolCalls = [], usage, end }: Reply): Answer {
  const counted = () => ({
    input: [request.system, ...request.turns.map(turn => turn.text)].flatMap(tokensOf).length,
    output: [reasoning, text, ...toolCalls.map(call => JSON.stringify(call))].flatMap(tokensOf).length,
    reasoning: tokensOf(reasoning).length,
  })
  return {
    id: `scripted-${randomUUID()}`,
    model: request.model,
    text,
    reasoning,
    toolCalls: toolCalls.map(call => ({ ...call, id: `call_${randomUUID().slice(0, 8)}` })),
    usage: usage === undefined ? counted() : usage,
    stop: end === 'length' ? 'length' : toolCalls.length > 0 ? 'tools' : 'stop',
  }
}

function* chunksOf(answer: Answer, size: number): Generator<Chunk> {
  for (const kind of ['reasoning', 'text'] as const) {
    const tokens = tokensOf(answer[kind])
    for (let start = 0; start < tokens.length; start += size) {
      const slice = tokens.slice(start, start + size)
      yield { kind, text: slice.join(''), tokens: slice.length }
    }
  }
}

export function sendJson(response: ServerResponse, status: number, body: unknown, headers = {}): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body))
}

export async function sendReply(
  response: ServerResponse,
  protocol: Protocol,
  request: ScriptedRequest,
  reply: Reply,
): Promise<void> {
  if (reply.delayMs) await sleep(reply.delayMs, undefined, { ref: false })
  if (response.destroyed) return
  if (reply.error) {
    const { status, message = `Scripted error ${status}`, headers } = reply.error
    return sendJson(response, status, protocol.error(status, message), headers)
  }
  const answer = answerOf(request, reply)
  if (request.body.stream !== true) return sendJson(response, 200, protocol.whole(answer))

  const { tokensPerSecond, tokensPerChunk = tokensPerSecond ? 1 : Infinity } = reply
  const stream = protocol.stream(answer)
  response.writeHead(200, { 'content-type': 'text/event-stream' }).write(stream.start)
  // Each chunk is due at a time reckoned from the first, so that late timers do not add up.
  let dueAt: number | undefined
  for (const chunk of chunksOf(answer, tokensPerChunk)) {
    if (tokensPerSecond) {
      dueAt = dueAt === undefined ? performance.now() : dueAt + (chunk.tokens * 1000) / tokensPerSecond
      const waitMs = dueAt - performance.now()
      if (waitMs > 0) await sleep(waitMs)
      if (response.destroyed) return
    }
    response.write(stream.chunk(chunk))
  }
  if (reply.end === 'hang') await once(response, 'close')
  else if (reply.end === 'cut') response.write('\n', () => response.destroy())
  else response.end(stream.end())
}
