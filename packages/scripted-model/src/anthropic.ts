/** Anthropic Messages. */
import { type Content, textOf } from './content.ts'
import type { Answer, Protocol, Turn } from './types.ts'

interface Body {
  system?: Content
  messages?: { role: 'user' | 'assistant'; content: Content }[]
  tools?: { name: string }[]
}

const STOP_REASONS = { stop: 'end_turn', tools: 'tool_use', length: 'max_tokens' }
const ERROR_TYPES: Record<number, string> = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  403: 'permission_error',
  404: 'not_found_error',
  429: 'rate_limit_error',
  529: 'overloaded_error',
}
const SIGNATURE = 'scripted'

/** The protocol requires usage, so "none" is all zeros. */
const wireUsage = ({ usage }: Answer) => ({
  input_tokens: usage?.input ?? 0,
  output_tokens: usage?.output ?? 0,
  cache_read_input_tokens: usage?.cacheRead ?? 0,
})

const envelope = ({ id, model }: Answer) => ({ id, type: 'message', role: 'assistant', model, stop_sequence: null })

const event = (type: string, fields: object = {}) => `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`

export const anthropic: Protocol = {
  read({ system, messages = [], tools = [] }: Body) {
    const turns = messages.flatMap(({ role, content }): Turn[] => {
      const results = Array.isArray(content) ? content.filter(block => block.type === 'tool_result') : []
      const text = textOf(content)
      const own = text || results.length === 0 ? [{ role, text }] : []
      return [...results.map(block => ({ role: 'tool' as const, text: textOf(block.content) })), ...own]
    })
    return { system: textOf(system), turns, tools: tools.map(tool => tool.name) }
  },

  error: (status, message) => ({ type: 'error', error: { type: ERROR_TYPES[status] ?? 'api_error', message } }),

  whole: answer => ({
    ...envelope(answer),
    content: [
      ...(answer.reasoning ? [{ type: 'thinking', thinking: answer.reasoning, signature: SIGNATURE }] : []),
      ...(answer.text ? [{ type: 'text', text: answer.text }] : []),
      ...answer.toolCalls.map(call => ({ type: 'tool_use', id: call.id, name: call.name, input: call.arguments })),
    ],
    stop_reason: STOP_REASONS[answer.stop],
    usage: wireUsage(answer),
  }),

  stream(answer) {
    let index = -1
    let openType: string | undefined
    const delta = (fields: object) => event('content_block_delta', { index, delta: fields })
    const close = () => {
      if (!openType) return ''
      const signature = openType === 'thinking' ? delta({ type: 'signature_delta', signature: SIGNATURE }) : ''
      return signature + event('content_block_stop', { index })
    }
    const open = (type: string, fields: object) => {
      const closing = close()
      openType = type
      return closing + event('content_block_start', { index: ++index, content_block: { type, ...fields } })
    }
    const usage = wireUsage(answer)
    return {
      start: event('message_start', {
        message: { ...envelope(answer), content: [], stop_reason: null, usage: { ...usage, output_tokens: 0 } },
      }),
      chunk({ kind, text }) {
        const type = kind === 'text' ? 'text' : 'thinking'
        return (openType === type ? '' : open(type, { [type]: '' })) + delta({ type: `${type}_delta`, [type]: text })
      },
      end: () =>
        [
          ...answer.toolCalls.map(
            call =>
              open('tool_use', { id: call.id, name: call.name, input: {} }) +
              delta({ type: 'input_json_delta', partial_json: JSON.stringify(call.arguments) }),
          ),
          close(),
          event('message_delta', { delta: { stop_reason: STOP_REASONS[answer.stop], stop_sequence: null }, usage }),
          event('message_stop'),
        ].join(''),
    }
  },
}
