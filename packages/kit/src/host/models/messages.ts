/** Between DSH's message and usage shapes and ours. */
import { type ContentBlock, createUserMessage, type TokenUsage } from '@deepseek-ai/dsh-llm'
import type { Usage } from '@dsh-works/core'

export const userMessage = (content: string | ContentBlock[]) =>
  createUserMessage({
    content: typeof content === 'string' ? [{ type: 'text', text: content }] : content,
    source: { kind: 'user' },
  })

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
