/** What a script sees and what it may answer. */
import type { IncomingHttpHeaders } from 'node:http'

export interface Turn {
  role: 'user' | 'assistant' | 'tool'
  text: string
}

/** A request in the same shape whichever protocol carried it. */
export interface ScriptedRequest {
  api: 'openai' | 'anthropic'
  path: string
  headers: IncomingHttpHeaders
  body: Record<string, unknown>
  key: string | undefined
  model: string
  system: string
  turns: Turn[]
  /** Everything that the user role said, joined by newlines. */
  prompt: string
  /** How many times the model has already spoken in this conversation. */
  step: number
  /** Names of the tools on offer. */
  tools: string[]
  /** `aborted` when the client went away before the reply ended. */
  state: 'open' | 'answered' | 'aborted'
}

export interface ToolCall {
  name: string
  arguments: Record<string, unknown>
}

/** `input` excludes `cacheRead`; `output` includes `reasoning`. */
export interface TokenCounts {
  input: number
  output: number
  cacheRead?: number
  reasoning?: number
}

/** A token is a word with the white space after it. */
export interface Reply {
  text?: string
  reasoning?: string
  toolCalls?: ToolCall[]
  /** Counted from the words when absent; null reports none. */
  usage?: TokenCounts | null
  /** Before the first byte. */
  delayMs?: number
  /** Without a rate, reasoning and text each arrive as one chunk. */
  tokensPerSecond?: number
  tokensPerChunk?: number
  /** After the content: report the token limit, drop the connection, or hold it until the client leaves. */
  end?: 'length' | 'cut' | 'hang'
  error?: { status: number; message?: string; headers?: Record<string, string> }
}

export type Script = (request: ScriptedRequest) => Reply | string | Promise<Reply | string>

/** A reply with its defaults filled in. */
export interface Answer {
  id: string
  model: string
  text: string
  reasoning: string
  toolCalls: (ToolCall & { id: string })[]
  usage: TokenCounts | null
  stop: 'stop' | 'tools' | 'length'
}

export interface Chunk {
  kind: 'reasoning' | 'text'
  text: string
  tokens: number
}

/** One wire protocol. */
export interface Protocol {
  read(body: Record<string, unknown>): Pick<ScriptedRequest, 'system' | 'turns' | 'tools'>
  error(status: number, message: string): unknown
  whole(answer: Answer): unknown
  /** Server-sent events, as text. */
  stream(answer: Answer): { start: string; chunk(chunk: Chunk): string; end(): string }
}
