/** Measuring, shortening and splitting the text that a judge reads. */
import { Redactor } from '@dsh-works/core'

export const byteLength = (text: string): number => Buffer.byteLength(text)

const CUT = ' […] '
const patterns = new Redactor()

/**
 * At most `maxBytes` of a text, from both of its ends. The redactor would not know half a secret, so secrets go first
 * and no cut falls inside a word.
 */
export function excerpt(text: string, maxBytes: number): string {
  if (byteLength(text) <= maxBytes) return text
  const bytes = Buffer.from(patterns.withoutSecrets(text))
  if (bytes.length <= maxBytes) return bytes.toString()
  const room = Math.max(maxBytes - byteLength(CUT), 0)
  const tailBytes = Math.floor(room * 0.4)
  const head = bytes.toString('utf8', 0, room - tailBytes)
  const tail = bytes.toString('utf8', bytes.length - tailBytes)
  return head.replace(/(?<![\w+/=.-])[\w+/=.-]*\ufffd*$/, '') + CUT + tail.replace(/^\ufffd*[\w+/=.-]*/, '')
}

export const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim()

const segmenter = new Intl.Segmenter('en', { granularity: 'sentence' })

/** The distinct sentences and lines of a request, from its first 8 KB. */
export function sentences(text: string): string[] {
  const parts = Array.from(segmenter.segment(excerpt(text, 8_000)), ({ segment }) => oneLine(segment))
  return [...new Set(parts.filter(part => /\p{L}{2}/u.test(part)))]
}

/** For text of others that goes inside one of our tags: it cannot close the tag, or open one. */
export const inert = (text: string): string => text.replace(/<(?=\/?[a-z])/gi, '&lt;')
