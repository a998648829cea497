/** Between DSH's message and usage shapes and ours. */
import { type ContentBlock, createAssistantMessage, createUserMessage, type TokenUsage } from '@deepseek-ai/dsh-llm'
import type { ModelRef, Usage } from '@dsh-works/core'

export const userMessage = (content: string | ContentBlock[]) =>
  createUserMessage({
    content: typeof content === 'string' ? [{ type: 'text', text: content }] : content,
    source: { kind: 'user' },
  })

export interface ChatTurn {
  role: 'user' | 'assistant'
  content: string
}

/** The assistant's turns count as the model's own. */
export const chatMessages = ({ provider, model }: ModelRef, turns: ChatTurn[]) =>
  turns.map(({ role, content }) =>
    role === 'user'
      ? userMessage(content)
      : createAssistantMessage({ content: [{ type: 'text', text: content }], source: { provider, model } }),
  )

export const textOf = (content: readonly ContentBlock[]): string =>
  content.map(block => (block.type === 'text' ? block.text : '')).join('')

/** Some adapters give zeros for a provider that reported nothing; no real call has them. */
export function usageOf(reported: TokenUsage | undefined): Usage | undefined {
  if (!reported) return undefined
  const {
    inputTokens: input,
    outputTokens: output,
    cacheReadTokens: cacheRead = 0,
    cacheWriteTokens: cacheWrite = 0,
  } = reported
  return input + output + cacheRead + cacheWrite > 0 ? { input, output, cacheRead, cacheWrite } : undefined
}
