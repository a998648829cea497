/** promptfoo's prompts: where they are written, and what the model gets from each. */
import { readDocument } from '@dsh-works/kit/documents/read'
import { cellText, isRecord, mapValues } from '@dsh-works/kit/documents/scalars'
import { refusal } from '@dsh-works/kit/documents/text'
import { type Chat, chatOf, messagesIn } from '../chat.ts'
import { quoted } from '../content.ts'
import type { Notes } from '../notes.ts'
import type { Sibling } from '../siblings.ts'
import { isCode, isDocument, isFileReference, type Source } from './source.ts'

export interface Prompt {
  template: string
  /** What a test's `prompts` may call it. */
  names: string[]
}

const LOCATION =
  /^(?:file:\/\/.*|exec:.*|[\w+-]+:\/\/\S+|[^\s{]+\.(?:txt|md|j2|jsonl?|ya?ml|csv|py|[cm]?[jt]s)(?::[\w.]+)?)$/

function attempt<Value>(read: () => Value): Value | undefined {
  try {
    return read()
  } catch {
    return undefined
  }
}

const mapTexts = (value: unknown, change: (text: string) => unknown): unknown => {
  if (typeof value === 'string') return change(value)
  if (Array.isArray(value)) return value.map(item => mapTexts(item, change))
  return isRecord(value) ? mapValues(value, item => mapTexts(item, change)) : value
}

function templatesIn(file: Sibling, source: Source): string[] {
  const { path, text } = file
  if (path.endsWith('.txt')) return text.split(/^[ \t]*---[ \t]*$/m).flatMap(part => part.trim() || [])
  if (path.endsWith('.jsonl')) return text.split('\n').filter(Boolean)
  if (/\.(?:md|j2)$/.test(path)) return [text]
  if (!isDocument(path)) throw refusal(path, 'a file of prompts must be .txt, .md, .j2, .json, .jsonl or .yaml.')
  // With a bare {{ tag }} in it, the file is a document only once it is filled in.
  const document = attempt(() => source.document(file))
  if (document === undefined) return [text]
  const included = (part: string) => (isFileReference(part) ? (source.siblings.read(part)[0]?.text ?? '') : part)
  return [JSON.stringify(mapTexts(document, included))]
}

export function promptsOf(written: unknown, source: Source): Prompt[] {
  const value = source.resolve(written)
  const items = isRecord(value) ? Object.entries(value).map(([raw, label]) => ({ raw, label })) : [value ?? []].flat()
  return items.flatMap(item => {
    const resolved = source.resolve(item)
    const fields = isRecord(resolved) ? resolved : { raw: resolved }
    source.noteOthers(fields, ['raw', 'id', 'label'], 'prompts.')
    const raw = cellText(fields.raw ?? fields.id)
    const names = [fields.label, fields.id, raw].filter(name => typeof name === 'string')
    if (!LOCATION.test(raw)) return { template: raw, names }
    if (isCode(raw) || raw.startsWith('exec:')) {
      throw refusal(
        source.filename,
        `the prompt ${quoted(raw)} is made by a program, which an import does not run. Write it as text.`,
      )
    }
    return source.siblings.read(raw).flatMap(file => templatesIn(file, source).map(template => ({ template, names })))
  })
}

const TAGS = [
  ['{{', '}'],
  ['{%', '%'],
  ['{#', '#'],
] as const

/** promptfoo sends a prompt as it stands if one of its lines opens a tag and does not close it. */
const hasOpenTag = (template: string): boolean =>
  !/\{%\s*endraw\s*%\}/.test(template) &&
  template
    .split('\n')
    .some(line =>
      TAGS.some(([open, close]) => line.includes(open) && !line.includes(close, line.lastIndexOf(open) + 2)),
    )

/** `text` is the whole prompt as an assertion's code sees it. */
export function fillPrompt(
  template: string,
  fill: (template: string) => string,
  where: string,
  notes: Notes,
): Chat & { text: string } {
  const document: unknown = /^\s*[[{"]/.test(template) ? attempt(() => JSON.parse(template)) : undefined
  let text = template
  if (document !== undefined) text = JSON.stringify(mapTexts(document, fill), null, 2)
  else if (!hasOpenTag(template)) text = fill(template)
  else
    notes.add(
      'A prompt opens a tag and does not close it on that line, so as in promptfoo nothing in it is filled in',
      where,
    )

  const messages = messagesIn(
    text.trimStart().startsWith('- role:') ? readDocument(text, `${where}, its messages`) : text,
  )
  if (!messages && /^\s*\[\s*\{\s*"role"/.test(text))
    throw refusal(where, 'its messages are not valid JSON once they are filled in.')
  return { ...(messages ? chatOf(messages, where, notes) : { prompt: text }), text }
}
