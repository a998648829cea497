/** Turns a prompt, as text or as chat messages, into the fields of a case. */
import type { BenchmarkCase } from '@dsh-works/core'
import { cellText, isRecord, scalarText } from '@dsh-works/kit/documents/scalars'
import { refusal } from '@dsh-works/kit/documents/text'
import { quoted } from './content.ts'
import type { Notes } from './notes.ts'

export type Chat = Pick<BenchmarkCase, 'prompt' | 'system' | 'history'>
type Role = 'system' | 'user' | 'assistant'

const ROLES = new Map<string, Role>([
  ['system', 'system'],
  ['developer', 'system'],
  ['user', 'user'],
  ['human', 'user'],
  ['assistant', 'assistant'],
  ['gpt', 'assistant'],
  // OpenAI evals write their examples as system messages with these names.
  ['example_user', 'user'],
  ['example_assistant', 'assistant'],
])

const isMessages = (value: unknown): value is unknown[] =>
  Array.isArray(value) && isRecord(value[0]) && ('role' in value[0] || ('from' in value[0] && 'value' in value[0]))

/** The messages that a value is, or that it holds as JSON text. */
export function messagesIn(value: unknown): unknown[] | undefined {
  if (typeof value !== 'string') return isMessages(value) ? value : undefined
  if (!/^\s*\[\s*\{/.test(value)) return undefined
  try {
    return messagesIn(JSON.parse(value))
  } catch {
    return undefined
  }
}

function textOf(content: unknown, where: string): string {
  if (!Array.isArray(content)) return cellText(content)
  const texts = content.map(part => {
    const text = scalarText(isRecord(part) ? part.text : part)
    if (text !== undefined) return text
    const kind = quoted(cellText(isRecord(part) ? part.type : part))
    throw refusal(where, `a message has a part of type ${kind}, and a case holds only text.`)
  })
  return texts.join('\n')
}

function turnOf(message: unknown, where: string): { role: Role; content: string } {
  const {
    role: given,
    from,
    name,
    content,
    value,
    tool_calls,
  } = isRecord(message) ? message : ({} as Record<string, unknown>)
  const written = cellText(given ?? from)
    .trim()
    .toLowerCase()
  const role = ROLES.get(written === 'system' && cellText(name).startsWith('example_') ? cellText(name) : written)
  if (!role) throw refusal(where, `a message has the role ${quoted(written)}; a case knows system, user and assistant.`)
  if (tool_calls) throw refusal(where, 'a message has tool calls, and a case holds only text.')
  return { role, content: textOf(content ?? value, where) }
}

export function chatOf(messages: readonly unknown[], where: string, notes: Notes): Chat {
  const turns = messages.map(message => turnOf(message, where))
  const isSpoken = (turn: (typeof turns)[number]): turn is NonNullable<Chat['history']>[number] =>
    turn.role !== 'system'
  const lastSpoken = turns.findLastIndex(isSpoken)
  const asked = turns[lastSpoken]?.role === 'user' ? lastSpoken : turns.length - 1
  const [{ role, content: prompt }] = turns.splice(asked, 1) as [(typeof turns)[number]]
  if (role === 'assistant') {
    throw refusal(where, "the messages end with the assistant's turn, so they ask nothing. End them with the user's.")
  }
  if (role === 'system') notes.add("A last system message is sent as the user's, since no question follows it", where)
  if (turns.some((turn, at) => !isSpoken(turn) && (at >= asked || (at > 0 && isSpoken(turns[at - 1]!))))) {
    notes.add('A system message within the conversation is moved to its start', where)
  }
  const system = turns.flatMap(turn => (isSpoken(turn) ? [] : turn.content)).join('\n\n')
  return { prompt, system, history: turns.filter(isSpoken) }
}

/** A case's prompts are templates. Text that looks like one goes into a variable, where it is never read as one. */
export function asPlainText({ prompt, system, history }: Chat): Chat & Pick<BenchmarkCase, 'vars'> {
  const vars: Record<string, string> = {}
  const plain = (name: string, text: string) => {
    if (!/\{[{%]/.test(text)) return text
    vars[name] = text
    return `{{ ${name} }}`
  }
  return {
    prompt: plain('prompt', prompt),
    ...(system && { system: plain('system', system) }),
    ...(history?.length && { history }),
    ...(Object.keys(vars).length > 0 && { vars }),
  }
}
