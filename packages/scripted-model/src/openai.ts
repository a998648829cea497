/** OpenAI chat completions, with DeepSeek's `reasoning_content`. */
import { type Content, textOf } from './content.ts'
import type { Answer, Protocol, TokenCounts, Turn } from './types.ts'

interface Body {
  messages?: { role: Turn['role'] | 'system' | 'developer'; content: Content }[]
  tools?: { function: { name: string } }[]
}

const FINISH_REASONS = { stop: 'stop', tools: 'tool_calls', length: 'length' }

const wireUsage = ({ input, output, cacheRead = 0, reasoning }: TokenCounts) => ({
  prompt_tokens: input + cacheRead,
  completion_tokens: output,
  total_tokens: input + cacheRead + output,
  prompt_tokens_details: { cached_tokens: cacheRead },
  completion_tokens_details: reasoning === undefined ? undefined : { reasoning_tokens: reasoning },
})

const wireCalls = ({ toolCalls }: Answer) =>
  toolCalls.map((call, index) => ({
    index,
    id: call.id,
    type: 'function',
    function: { name: call.name, arguments: JSON.stringify(call.arguments) },
  }))

const envelope = ({ id, model }: Answer, object: string) => ({
  id,
  object,
  model,
  created: Math.floor(Date.now() / 1000),
})

export const openai: Protocol = {
  read({ messages = [], tools = [] }: Body) {
    const system: string[] = []
    const turns: Turn[] = []
    for (const { role, content } of messages) {
      if (role === 'system' || role === 'developer') system.push(textOf(content))
      else turns.push({ role, text: textOf(content) })
    }
    return { system: system.join('\n'), turns, tools: tools.map(tool => tool.function.name) }
  },

  error: (status, message) => ({ error: { message, type: status < 500 ? 'client_error' : 'server_error' } }),

  whole: answer => ({
    ...envelope(answer, 'chat.completion'),
    choices: [
      {
        index: 0,
        finish_reason: FINISH_REASONS[answer.stop],
        message: {
          role: 'assistant',
          content: answer.text,
          reasoning_content: answer.reasoning || undefined,
          tool_calls: answer.toolCalls.length > 0 ? wireCalls(answer) : undefined,
        },
      },
    ],
    usage: answer.usage ? wireUsage(answer.usage) : undefined,
  }),

  stream(answer) {
    const head = envelope(answer, 'chat.completion.chunk')
    const event = (fields: object) => `data: ${JSON.stringify({ ...head, ...fields })}\n\n`
    const delta = (fields: object, finish: string | null = null) =>
      event({ choices: [{ index: 0, delta: fields, finish_reason: finish }] })
    return {
      start: delta({ role: 'assistant', content: '' }),
      chunk: ({ kind, text }) => delta(kind === 'text' ? { content: text } : { reasoning_content: text }),
      end: () =>
        [
          ...wireCalls(answer).map(call => delta({ tool_calls: [call] })),
          delta({}, FINISH_REASONS[answer.stop]),
          answer.usage ? event({ choices: [], usage: wireUsage(answer.usage) }) : '',
          'data: [DONE]\n\n',
        ].join(''),
    }
  },
}
