/** Folds the events of one turn into what was said and done. Event types that it does not know are skipped. */
import type { ContentBlock } from '@deepseek-ai/dsh-llm'
import type { SessionEvent, TurnEndReason } from '@deepseek-ai/dsh-session'
import { addUsage, NO_USAGE, type ToolCall, type Usage } from '@dsh-works/core'
import { textOf, usageOf } from '../models/messages.ts'

interface ToolResult {
  toolCallId?: string
  content: readonly ContentBlock[]
  isError?: boolean
}

/** Older hosts nest the result in a block of a user message; on newer ones the message is the result. */
const resultOf = (message: ToolResult): ToolResult =>
  message.content.find(block => block.type === 'tool-result') ?? message

export class Transcript {
  /** The last thing that the model said. */
  text = ''
  steps = 0
  usage: Usage | undefined
  end: TurnEndReason | undefined
  readonly toolCalls: ToolCall[] = []
  private readonly callsById = new Map<string | undefined, ToolCall>()

  add(event: SessionEvent): void {
    if (event.type === 'assistant/message') {
      this.steps++
      this.text = textOf(event.data.message.content) || this.text
      const usage = usageOf(event.data.usage)
      if (usage) this.usage = addUsage(this.usage ?? NO_USAGE, usage)
    } else if (event.type === 'tool/call') {
      const call = { name: event.data.name, arguments: event.data.arguments }
      this.toolCalls.push(call)
      this.callsById.set(event.data.callId, call)
    } else if (event.type === 'tool/result') {
      const { message } = event.data
      const { toolCallId = message.source.callId, content, isError } = resultOf(message)
      const call = this.callsById.get(toolCallId)
      if (call) Object.assign(call, { result: textOf(content), isError })
    } else if (event.type === 'turn/end') {
      this.end = event.data.reason
    }
  }
}
