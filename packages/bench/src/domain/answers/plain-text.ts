/** Turns Markdown, LaTeX and typographic variants into plain text, and remembers what was boxed or bold. */

export interface Span {
  start: number
  end: number
}

export interface PlainText {
  text: string
  boxes: Span[]
  bold: Span[]
}

/** Noncharacters stand for the two kinds of emphasis while the text around them is rewritten. */
const BOX = ['\uFDD0', '\uFDD1'] as const
const BOLD = ['\uFDD2', '\uFDD3'] as const
const EMPHASIS = /[\uFDD0-\uFDD3]/g

/** NFKC alone would turn m² into m2, 1½ into 11/2 and the list 100，200 into one number. */
const plainCharacters = (text: string): string =>
  text
    .replace(/[\p{Cf}\uFDD0-\uFDD3₀-₉]|\uFE0F/gu, '')
    .replace(/[⁻⁰¹²³⁴-⁹]+/g, '^$&')
    .replace(/(?<=\d)[¼-¾⅐-⅞]/g, ' $&')
    .replace(/(?<![０-９])[，：]|[，：](?![０-９])|[！？；]/g, '$& ')
    .normalize('NFKC')
    .replace(/[‐‑‒–−]/g, '-')
    .replace(/[⁄∕]/g, '/')
    .replace(/[‘’]/g, "'")
    .replace(/\r\n?/g, '\n')

const SYMBOLS = new Map(
  Object.entries({ times: '×', cdot: '×', div: '÷', approx: '≈', pi: 'π', sqrt: '√', pm: '±', neq: '≠', infty: '∞' }),
)

/** What takes the place of a command's two braces. */
function bracesOf(command: string): readonly [string, string] {
  if (/^\\(?:boxed|fbox)$/.test(command)) return BOX
  if (command.endsWith('bf')) return BOLD
  if (command.endsWith('frac')) return ['(', ')/']
  if (command === '\\sqrt') return ['√(', ')']
  if (command === '^') return ['^(', ')']
  return command === '_' ? ['_', ''] : ['', '']
}

function withoutBraces(text: string): string {
  const closers: string[] = []
  let denominatorAt = -1
  return text.replace(/(\\[a-zA-Z]+|[\^_])? ?\{|\}/g, (token, command: string | undefined, position: number) => {
    if (token === '}') {
      const closer = closers.pop() ?? ''
      if (closer === ')/') denominatorAt = position + 1
      return closer
    }
    const [opener, closer] = position === denominatorAt ? ['(', ')'] : bracesOf(command ?? '')
    closers.push(closer)
    return command || opener ? opener : token.slice(0, -1)
  })
}

const withoutLatex = (text: string): string =>
  withoutBraces(
    text
      .replace(/\\(?:begin|end|color|textcolor)\{\w+\*?\}|\^\{?\\circ\}?|\\(?:left|right)\b/g, '')
      .replace(/(?<=\d)(?:\{,\}|,\\!) ?(?=\d)/g, ',')
      .replace(/\\[dt]?frac ?(\d) ?(\d)/g, '\\frac{$1}{$2}')
      .replace(/(?<=\d)(?=\\[dt]?frac)/g, ' '),
  )
    .replace(/\((-?[\d.,]{1,30})\)\/\(([\d.,]{1,30})\)/g, '$1/$2')
    .replace(/\\\\/g, '\n')
    .replace(/\\([a-zA-Z]+)/g, (_, name: string) => SYMBOLS.get(name) ?? ' ')
    .replace(/\\[,;:! ()[\]]|\$\$|&(?==)/g, ' ')
    .replace(/\\(?=[$%#*_])/g, '')

const withoutMarkdown = (text: string): string =>
  text
    .replace(/https?:\/\/\S+|<<[^<>\n]{1,100}>>|```\w*|`/g, '')
    .replace(/<(\/?)(?:final_?)?answer>/gi, (_, closing: string) => BOX[closing ? 1 : 0])
    .replace(/<(\/?)(?:b|strong)>/gi, (_, closing: string) => BOLD[closing ? 1 : 0])
    .replace(/(?<=\d)\*\*(?=\d)/g, '^')
    .replace(/(\*\*|__)(?=[^\s*_])([^\n]{1,300}?)\1/g, `${BOLD[0]}$2${BOLD[1]}`)
    .replace(/\*\*+/g, '')
    .replace(/(?<![\w)])([*_])(?=\S)([^*_\n]{1,100})(?<=\S)\1(?![\w(])/g, '$2')
    .replace(/^ ?(?:[-*•>] )+/gm, '')

/** "18. She sells…" starts with an answer, so a number counts as a list's only next to its neighbour in that list. */
function withoutListNumbers(text: string): string {
  const item = /(?<=^[ #\uFDD2]{0,8})\(?(\d{1,2})(?:[.)]\uFDD3? |、)(?=\S)/gm
  const numbers = new Set(Array.from(text.matchAll(item), match => Number(match[1])))
  return text.replace(item, (whole, digits: string) =>
    numbers.has(Number(digits) - 1) || numbers.has(Number(digits) + 1) ? whole.replace(/[^\uFDD3]/g, '') : whole,
  )
}

/** Later patterns rely on there being no run of white space, which keeps them linear. */
const squeezed = (text: string): string => text.replace(/[^\S\n]+/g, ' ').replace(/ ?\n\s*/g, '\n')

function takeEmphasis(marked: string): PlainText {
  const spans = { boxes: [] as Span[], bold: [] as Span[] }
  const opened: { boxes?: number; bold?: number } = {}
  let removed = 0
  const text = marked.replace(EMPHASIS, (mark, index: number) => {
    const position = index - removed++
    const kind = mark <= BOX[1] ? 'boxes' : 'bold'
    const start = opened[kind]
    const opens = mark === BOX[0] || mark === BOLD[0]
    if (!opens && start !== undefined) spans[kind].push({ start, end: position })
    opened[kind] = opens ? position : undefined
    return ''
  })
  return { text, ...spans }
}

export function toPlainText(source: string): PlainText {
  const plain = withoutListNumbers(withoutMarkdown(squeezed(withoutLatex(plainCharacters(source)))))
  return takeEmphasis(
    squeezed(plain)
      .trim()
      .replace(/(?<=(?:[=≈] ?|\uFDD0 ?|\$)-) (?=\d)/g, '')
      .replace(/(?<![\d.,/^])[1-9]\d{0,2}(?: \d{3}){1,20}(?![\d/]|-[a-z])/g, digits => digits.replaceAll(' ', '')),
  )
}

/** The position of the first of `spans` that ends after `position`. They must be in order and must not overlap. */
export function indexAfter(spans: readonly Span[], position: number): number {
  let low = 0
  let high = spans.length
  while (low < high) {
    const middle = (low + high) >>> 1
    if (spans[middle]!.end > position) high = middle
    else low = middle + 1
  }
  return low
}

export function spanAt<Item extends Span>(spans: readonly Item[], position: number): Item | undefined {
  const span = spans[indexAfter(spans, position)]
  return span && span.start <= position ? span : undefined
}

export const overlapping = <Item extends Span>(spans: readonly Item[], { start, end }: Span): Item[] =>
  spans.slice(indexAfter(spans, start), indexAfter(spans, end) + 1).filter(span => span.start < end)

const CONTEXT_LENGTH = 40

/** The words next to a position. Patterns look no further, so that each costs the same however long the text is. */
export const textBefore = (text: string, position: number): string =>
  text.slice(Math.max(0, position - CONTEXT_LENGTH), position)

export const textAfter = (text: string, position: number): string => text.slice(position, position + CONTEXT_LENGTH)
