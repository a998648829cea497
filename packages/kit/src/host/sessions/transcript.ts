/** Folds the events of one turn into what was said and done. Event types that it does not know are skipped. */
import type { ContentBlock, TokenUsage } from '@deepseek-ai/dsh-llm'
import type { SessionEvent, TurnEndReason } from '@deepseek-ai/dsh-session'
import { addUsage, NO_USAGE, type ToolCall, type Usage } from '@dsh-works/core'
import { textOf, usageOf } from '../models/messages.ts'

interface ToolResult {
  toolCallId?: string
  content: readonly ContentBlock[]
  isError?: boolean
}

/** Older hosts nest the result in a block of a user message; on newer ones the message is the result. */
export const resultOf = (message: ToolResult): ToolResult =>
  message.content.find(block => block.type === 'tool-result') ?? message

export function toolResultOf({ data: { message } }: SessionEvent<'tool/result'>) {
  const { toolCallId = message.source.callId, content, isError } = resultOf(message)
  return { callId: toolCallId, result: textOf(content), isError }
}

export class Transcript {
  /** The last thing that the model said. */
  text = ''
  /** Steps that the agent itself finished. */
  steps = 0
  /** Steps that it and its subagents began, and how many of those the provider counted tokens for. */
  stepsBegun = 0
  stepsMetered = 0
  /** Includes subagents and compaction. */
  usage: Usage | undefined
  end: TurnEndReason | undefined
  readonly toolCalls: ToolCall[] = []
  private readonly callsById = new Map<string | undefined, ToolCall>()

  /** Gives whether anything was reported. */
  spend(reported: TokenUsage | undefined): boolean {
    const usage = usageOf(reported)
    if (usage) this.usage = addUsage(this.usage ?? NO_USAGE, usage)
    return usage !== undefined
  }

  /** All that is kept of a subagent's events. */
  meter(event: SessionEvent): void {
    if (event.type === 'assistant/message' && this.spend(event.data.usage)) this.stepsMetered++
  }

  add(event: SessionEvent): void {
    this.meter(event)
    if (event.type === 'assistant/message') {
      this.steps++
      this.text = textOf(event.data.message.content) || this.text
    } else if (event.type === 'tool/call') {
      const call = { name: event.data.name, arguments: event.data.arguments }
      this.toolCalls.push(call)
      this.callsById.set(event.data.callId, call)
    } else if (event.type === 'tool/result') {
      const { callId, ...outcome } = toolResultOf(event)
      const call = this.callsById.get(callId)
      if (call) Object.assign(call, outcome)
    } else if (event.type === 'turn/end') {
      this.end = event.data.reason
    }
  }
}
