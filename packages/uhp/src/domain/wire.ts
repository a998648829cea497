/** The protocol's version, ids and response objects. */
import { randomBytes } from 'node:crypto'
import type { Usage } from '@dsh-works/core'
import type { ErrorBody } from './errors.ts'

export const VERSION = '2026-08-11'

export const newId = (prefix: string): string => prefix + randomBytes(16).toString('hex')
export const seconds = (ms: number): number => Math.floor(ms / 1000)

/** A session has one container, so the two ids differ in their prefix alone. */
export const containerOf = (sessionId: string): string => sessionId.replace(/^hsess/, 'cntr_')

export type Status = 'in_progress' | 'completed' | 'failed' | 'incomplete' | 'cancelled'

export interface Citation {
  type: 'container_file_citation'
  container_id: string
  file_id: string
  filename: string
  download_url: string
  start_index: number
  end_index: number
}

export interface TextPart {
  type: 'output_text'
  text: string
  annotations: Citation[]
}

export type OutputItem = { id: string; status: 'in_progress' | 'completed' | 'incomplete' } & (
  | { type: 'message'; role: 'assistant'; content: TextPart[] }
  | { type: 'reasoning'; summary: { type: 'summary_text'; text: string }[] }
  | { type: 'function_call'; call_id: string; name: string; arguments: string }
  | { type: 'function_call_output'; call_id: string; output: string }
)

/** A response without its output, which is stored item by item. */
export interface ResponseHead {
  id: string
  object: 'response'
  created_at: number
  status: Status
  error: ErrorBody | null
  incomplete_details: { reason: string } | null
  previous_response_id: string | null
  model: string
  store: boolean
  background: boolean
  usage: ReturnType<typeof wireUsage>
  metadata: { session_id: string; harness_id: string } & Record<string, unknown>
}

export interface TaskResponse extends ResponseHead {
  output: OutputItem[]
}

/** It is numbered by the stream that carries it. */
export type StreamEvent = { type: string } & Record<string, unknown>

/** The protocol has no event for a cancel: the status inside is what counts. */
export const terminalEvent = (response: TaskResponse): StreamEvent => ({
  type: `response.${response.status === 'cancelled' ? 'failed' : response.status}`,
  response,
})

/** As in OpenAI's API, `input_tokens` includes the cached ones. */
export function wireUsage(usage: Usage | undefined) {
  if (!usage) return null
  const input = usage.input + usage.cacheRead + usage.cacheWrite
  return {
    input_tokens: input,
    output_tokens: usage.output,
    total_tokens: input + usage.output,
    cache_read_tokens: usage.cacheRead,
    cache_write_tokens: usage.cacheWrite,
    input_tokens_details: { cached_tokens: usage.cacheRead },
  }
}

export const answerOf = (output: readonly OutputItem[]): string =>
  output
    .flatMap(item => (item.type === 'message' ? item.content.map(part => part.text) : []))
    .filter(Boolean)
    .join('\n\n')
