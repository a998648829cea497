/** Finds the places where a reply announces its answer. */
import { indexAfter, overlapping, type Span, spanAt, textBefore } from './plain-text.ts'
import type { Reply } from './reply.ts'

/** What was announced: the inside of a box, or the text from a marker to the end of its sentence. */
export interface Announcement extends Span {
  /** A whole sentence may follow a label such as "Answer:". After a phrase, only the answer itself counts. */
  kind: 'box' | 'label' | 'phrase'
}

const NOUN = String.raw`(?:answers?|ans|final (?:result|value)|(?:correct|right|best|final|my) (?:option|choice|letter)|respuesta|resposta|risposta|réponse|antwort)`
const VERB = String.raw`(?:is|are|(?:would|will|should|must|has to) be|remains|es|est|ist)`

const LABELS = [
  String.raw`(?<![a-z])${NOUN}(?: ?\([^()\n]{1,20}\))?["']? ?(?:[:=—]|- |(?=\n))`,
  '(?:答案?|最终结果|正确选项|ответ) ?[:】]',
  // GSM8K's mark, which a Markdown heading of several words is not.
  String.raw`####(?= ?[^\s#]{1,40}(?: [^\s\d]{1,20})?(?<!:) ?$)(?! ?(?:\d+[.)] |step))`,
]

const PHRASES = [
  String.raw`\b${NOUN}(?: (?:to|for|here|in)\b[^\n.:]{0,60}?)?(?:, \w{1,12},)? ${VERB}\b`,
  '(?:答案|最终结果|正确的?选项)(?:应该?|就|即)?[是为]?|答えは',
]

const markerPattern = (phrases: readonly string[]): RegExp =>
  new RegExp(`(${LABELS.join('|')})|${phrases.join('|')}`, 'gim')

export const NUMBER_MARKERS = markerPattern(PHRASES)

export const CHOICE_MARKERS = markerPattern([
  String.raw`\bi(?:'ll|'d| will| would)? (?:choose|chose|pick|select|go with|say)\b|\b(?:choice|option) ?:`,
  '(?<![不别多单误错会易人]|同学)选择?(?![项择]|[A-J]的)',
  ...PHRASES,
])

const DISOWNED =
  /(?:\b(?:if|whether|suppose|assume|think|wrong|incorrect|tempting|common|previous|initial)(?<!\bi think)(?: that)?(?: the| my| your)?(?: final| correct)?|如果|假设|若|错误的?) ?$/i

/** What may stand between a marker and an answer that follows it directly. */
const FILLER =
  /^(?:[\s:,=≈~$€£¥₹("'[【「“→]|\b(?:about|approximately|approx\.?|around|roughly|exactly|equal to|therefore|thus|then|clearly|simply|indeed|actually|still|just|most|likely|probably|definitely|either|between|both|the|option|choice|letter|us|usd|eur|rmb|rs\.?)(?![a-z])|\b[a-z] ?=|大?约|选项?|[是为])*$/i

export const followsDirectly = (text: string, announcement: Span, answer: Span): boolean =>
  answer.start - announcement.start < 60 && FILLER.test(text.slice(announcement.start, answer.start))

/** Where a reply was cut off, "the answer is 1" may be the start of 18 or of "1 or 2". */
export const mayBeCut = ({ text, truncated }: Reply, answer: Span): boolean =>
  truncated && text.length - answer.end < 12 && !/\n|。|[.!] /.test(text.slice(answer.end))

/** In the order of the text. No two overlap, so reading them all is linear. */
export function findAnnouncements(reply: Reply, markers: RegExp): Announcement[] {
  const { text, boxes, sentences } = reply
  const matches = [...text.matchAll(markers)]
  const found = matches.flatMap(({ 0: marker, 1: label, index }, position): Announcement[] => {
    if (DISOWNED.test(textBefore(text, index))) return []
    const after = index + marker.length
    const start = after + /^[ :\n]*/.exec(text.slice(after, after + 5))![0].length
    const sentence = sentences[indexAfter(sentences, start)]
    const end = Math.min(sentence?.end ?? start, matches[position + 1]?.index ?? Infinity)
    if (end <= start || (!label && sentence?.text.endsWith('?'))) return []
    return overlapping(boxes, { start, end }).length > 0 ? [] : [{ start, end, kind: label ? 'label' : 'phrase' }]
  })
  const filled = boxes.filter(({ start, end }) => text.slice(start, end).trim())
  const all = [...found, ...filled.map(box => ({ ...box, kind: 'box' as const }))].sort((a, b) => a.start - b.start)
  // A reply that boxes nothing else means its box, whatever it supposes on the way there.
  return all.filter(({ start, kind }) => !spanAt(sentences, start)?.digresses || (kind === 'box' && all.length === 1))
}
