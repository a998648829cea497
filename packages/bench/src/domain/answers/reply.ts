/** What reading a number and reading a choice share: which part of a reply holds its final answer. */
import { findJson } from '@dsh-works/kit/json/find'
import { type PlainText, type Span, spanAt, toPlainText } from './plain-text.ts'
import { type Sentence, splitSentences } from './sentences.ts'
import { withoutThinking } from '@dsh-works/kit/json/thinking'

export interface Reply extends PlainText {
  sentences: Sentence[]
  truncated: boolean
}

export interface Circumstances {
  /** What the model was asked. */
  prompt?: string
  /** The token limit cut the reply off. It never reached its conclusion, so only a marked answer counts. */
  truncated?: boolean
}

/** With `found` and no `answer`, the reply gave something that is not one answer, such as "18 or 19". */
export interface Reading<Answer> {
  answer?: Answer
  found?: string
}

/** In order of trust. */
const ANSWER_FIELDS = [
  /^final[ _-]?answer$|^最终答案$/i,
  /^answer$|^答案$/i,
  /answer$|^(?:result|choice|option|value|结果)$/i,
]

/** Stops at a depth that no real reply has. */
function answerField(value: unknown, depth = 0): unknown {
  if (typeof value !== 'object' || value === null || depth > 4) return value
  const entries = Object.entries(value)
  const named = ANSWER_FIELDS.map(field => entries.find(([key]) => field.test(key))).find(Boolean)
  const entry = named ?? (entries.length === 1 ? entries[0] : undefined)
  return entry && answerField(entry[1], depth + 1)
}

/** The answer field, when the reply ends with a JSON object or starts with one. */
function answerInJson(text: string): string | undefined {
  const json = text.includes('":') ? findJson(text) : undefined
  if (!json?.source.startsWith('{')) return undefined
  const bare = text.replace(/```\w*/g, '').trim()
  if (!bare.startsWith(json.source) && !bare.endsWith(json.source)) return undefined
  const field = answerField(json.value)
  if (field === null) return ''
  if (typeof field === 'string' || typeof field === 'boolean') return `Answer: ${field}`
  // Parsing rounded a longer integer. Read as prose, the reply still has its digits.
  return typeof field === 'number' && Math.abs(field) <= Number.MAX_SAFE_INTEGER ? String(field) : undefined
}

const RETRACTION =
  /\b(?:wait[,.!]* no\b|no[,.!]* wait\b|(?:that|this)(?:'s| is| was) (?:wrong|incorrect|not right|a mistake)(?=[.,!;]| ?[-—])|i (?:made an? (?:mistake|error)|was wrong|miscalculated|misread|meant?\b)|correction ?:|scratch that|oops\b|on second thoughts?|(?:actually|sorry|wait|no),? (?:it(?:'s| is| should be)|make that|the (?:total|result) is)(?= (?:option )?[$(-]?(?:\d|[b-h]\b|a[.)]))|actually,? no\b)|不对[,，!！。]|算错了|更正|我错了/gi

function parseReply(source: string, truncated: boolean): Reply {
  const plain = toPlainText(source)
  return { ...plain, sentences: splitSentences(plain.text), truncated }
}

/** Reads what follows the last correction, and the whole of a finished reply when there is no answer there. */
export function readFinal<Answer>(
  source: string,
  { truncated = false }: Circumstances,
  read: (reply: Reply) => Reading<Answer> | undefined,
): Reading<Answer> {
  const visible = withoutThinking(source)
  const field = answerInJson(visible)
  const isCut = truncated && field === undefined
  const text = (field ?? visible).replaceAll('’', "'")
  const last = [...text.matchAll(RETRACTION)].at(-1)
  const corrected = last && read(parseReply(text.slice(last.index + last[0].length), isCut))
  if (last && isCut) return corrected ?? {}
  return corrected ?? read(parseReply(text, isCut)) ?? {}
}

/** A bold heading or label, such as **Day 2:**, stresses no answer. */
export function isStressed({ text, bold }: Reply, { start }: Span): boolean {
  const span = spanAt(bold, start)
  return span !== undefined && !text.slice(span.end - 1, span.end + 1).includes(':')
}
