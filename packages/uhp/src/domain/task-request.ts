/** Reads the body of `POST /v1/responses`. */
import * as z from 'zod'
import { invalid, parseRequest } from './errors.ts'
import { stepBudget, timeBudget } from './harness.ts'
import { MAX_INPUT_FILES, MAX_METADATA_CHARS } from './limits.ts'

const Body = z.object({
  input: z.union([z.string(), z.array(z.looseObject({})).max(10_000)], 'expected a string or a list of items'),
  model: z.string().max(400).nullish(),
  metadata: z
    .looseObject({ harness_id: z.string().nullish() })
    .refine(
      value => JSON.stringify(value).length <= MAX_METADATA_CHARS,
      `the limit is ${MAX_METADATA_CHARS} characters`,
    )
    .nullish(),
  stream: z.boolean().nullish(),
  background: z.boolean().nullish(),
  store: z.boolean().nullish(),
  previous_response_id: z.string().nullish(),
  instructions: z.string().nullish(),
  max_output_tokens: z.int().min(1).nullish(),
  max_step: stepBudget.nullish(),
  timeout_seconds: timeBudget.nullish(),
})

const reference = { file_id: z.string().nullish(), filename: z.string().nullish() }

const Part = z.discriminatedUnion(
  'type',
  [
    z.object({ type: z.enum(['input_text', 'output_text', 'text']), text: z.string() }),
    z.object({ type: z.literal('input_file'), file_data: z.string().nullish(), ...reference }),
    z.object({
      type: z.literal('input_image'),
      image_url: z.string().nullish(),
      file_data: z.string().nullish(),
      ...reference,
    }),
  ],
  'expected a message, input_text, input_file or input_image',
)

const Message = z.object({
  role: z.enum(['user', 'assistant', 'system', 'developer']).default('user'),
  content: z.union([z.string(), z.array(z.unknown())], 'expected a string or a list of parts'),
})

export interface Attachment {
  /** Where the request names it. */
  param: string
  isImage: boolean
  filename?: string
  content: { fileId: string } | { bytes: Buffer; mediaType?: string }
}

export type TaskRequest = ReturnType<typeof readTaskRequest>

function decodeBase64(text: string, param: string): Buffer {
  const digits = text.replace(/\s+/g, '')
  // Node would skip what it cannot read, and give a damaged file.
  if (/[^\w+/=-]|=[^=]/.test(digits) || digits.length % 4 === 1) throw invalid(param, 'the data is not valid base64')
  return Buffer.from(digits, 'base64')
}

function decodeData(data: string, param: string): Attachment['content'] {
  if (/^(?:https?|file):/i.test(data)) throw invalid(param, 'addresses are not fetched; send a data URL or a file_id')
  const header = /^data:([^,;]*)([^,]*),/i.exec(data.slice(0, 1_000))
  if (!header) return { bytes: decodeBase64(data, param) }
  const payload = data.slice(header[0].length)
  const mediaType = header[1]!.toLowerCase() || undefined
  if (/;base64$/i.test(header[2]!)) return { mediaType, bytes: decodeBase64(payload, param) }
  const escaped = Buffer.from(payload).toString('latin1')
  const plain = escaped.replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)))
  return { mediaType, bytes: Buffer.from(plain, 'latin1') }
}

/** The parts of one input item, each with its place in the request. An item may itself be a part. */
function partsOf(item: Record<string, unknown>, at: string) {
  if ((item.type ?? 'message') !== 'message')
    return { role: 'user', parts: [{ at, part: parseRequest(Part, item, at) }] }
  const { role, content } = parseRequest(Message, item, at)
  const parts = (typeof content === 'string' ? [{ type: 'input_text', text: content }] : content).map((part, index) => {
    const place = `${at}.content.${index}`
    return { at: place, part: parseRequest(Part, part, place) }
  })
  return { role, parts }
}

export function readTaskRequest(json: unknown) {
  const { input, instructions, ...settings } = parseRequest(Body, json)
  const items =
    typeof input === 'string'
      ? [{ type: 'message', role: 'user', content: [{ type: 'input_text', text: input }] }]
      : input
  const guidance = instructions ? [instructions] : []
  const said: { role: string; text: string }[] = []
  const attachments: Attachment[] = []

  for (const [index, item] of items.entries()) {
    const { role, parts } = partsOf(item, `input.${index}`)
    for (const { at: param, part } of parts) {
      if ('text' in part) {
        if (role === 'system' || role === 'developer') guidance.push(part.text)
        else said.push({ role, text: part.text })
        continue
      }
      const isImage = part.type === 'input_image'
      const data = part.file_data ?? (isImage ? part.image_url : undefined)
      const content = part.file_id ? { fileId: part.file_id } : typeof data === 'string' && decodeData(data, param)
      if (!content) throw invalid(param, `give file_id or ${isImage ? 'image_url' : 'file_data'}`)
      if (attachments.push({ param, isImage, filename: part.filename ?? undefined, content }) > MAX_INPUT_FILES) {
        throw invalid('input', `the limit is ${MAX_INPUT_FILES} files`)
      }
    }
  }

  // A client that keeps the conversation itself sends all of it each time.
  const isDialogue = said.some(({ role }) => role === 'assistant')
  const prompt = said.map(({ role, text }) => (isDialogue ? `<${role}>\n${text}\n</${role}>` : text)).join('\n\n')
  if (!prompt.trim() && attachments.length === 0) throw invalid('input', 'there is nothing to do: it is empty')
  const ignoredFields = Object.entries(json as object)
    .filter(([name, value]) => !Object.hasOwn(Body.shape, name) && value !== null)
    .map(([name]) => name)
  return { ...settings, items, prompt, instructions: guidance.join('\n\n'), attachments, ignoredFields }
}
