/** Finds the JSON in a reply. */
import { withoutThinking } from './thinking.ts'
import { withinTimeLimit } from './time-limit.ts'

export interface FoundJson {
  value: unknown
  source: string
}

export function wholeJson(text: string): FoundJson | undefined {
  const source = text.trim()
  // Most replies are prose, and a thrown error costs more than this look.
  if (!/^[[{"\d\-tfn]/.test(source)) return undefined
  try {
    return { value: JSON.parse(source), source }
  } catch {
    return undefined
  }
}

function fencedBlocks(text: string): { language: string; body: string }[] {
  const blocks = []
  let open: { language: string; from: number } | undefined
  for (const { 0: line, 1: language = '', index } of text.matchAll(/^[ \t]*(?:```+|~~~+)[ \t]*(\w*).*/gm)) {
    if (open) blocks.push({ language: open.language, body: text.slice(open.from, index) })
    open = open ? undefined : { language: language.toLowerCase(), from: index + line.length }
  }
  return blocks
}

/** Where the bracket at `start` closes. Any bracket closes any other, so that the interval `[0, 1)` ends too. */
function endOfBrackets(text: string, start: number): number {
  let depth = 0
  let inString = false
  for (let position = start; position < text.length; position++) {
    const character = text[position]!
    if (inString && character === '\\') position++
    else if (character === '"') inString = !inString
    else if (inString) continue
    else if ('{[('.includes(character)) depth++
    else if ('}])'.includes(character) && --depth === 0) return position + 1
  }
  return text.length
}

/** Only outermost brackets count: a sound piece of a broken or truncated value is not the answer. */
function bracketed(text: string): string[] {
  const pieces = []
  const opening = /\{(?=\s*(?:["'}]|\w+\s*:|\/\/))|(?<![\w\]])\[(?=\s*(?:["[\]{\d-]|true|false|null))/g
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    opening.lastIndex = endOfBrackets(text, match.index)
    pieces.push(text.slice(match.index, opening.lastIndex))
  }
  return pieces
}

function lastValid(sources: readonly string[]): FoundJson | undefined {
  for (const source of sources.toReversed()) {
    const found = wholeJson(source)
    if (found) return found
  }
  return undefined
}

const isFootnoteOrCheckbox = (piece: string): boolean => /^\[(?:\d{1,2}| )\]$/.test(piece)

/** The whole reply, else its last fenced block of JSON, else the last object or list in its prose. */
export function findJson(reply: string): FoundJson | undefined {
  const whole = wholeJson(reply)
  if (whole) return whole
  const text = withoutThinking(reply)
  const blocks = fencedBlocks(text)
  const declared = blocks.findLast(({ language }) => language === 'json')
  // When the block that claims to be JSON is broken, an earlier draft does not stand in for it.
  if (declared) return wholeJson(declared.body)
  return (
    wholeJson(text) ??
    lastValid(blocks.map(({ body }) => body)) ??
    lastValid(bracketed(text).filter(piece => !isFootnoteOrCheckbox(piece)))
  )
}

/** Every JSON object in the text that is not part of another, even within a list or a broken object. */
export function jsonObjectsIn(text: string): FoundJson[] {
  return withinTimeLimit('The search for JSON', text.length ** 2, () => {
    const objects = []
    const opening = /\{(?=\s*["}])/g
    for (let match = opening.exec(text); match; match = opening.exec(text)) {
      const end = endOfBrackets(text, match.index)
      const found = wholeJson(text.slice(match.index, end))
      if (!found) continue
      objects.push(found)
      opening.lastIndex = end
    }
    return objects
  })
}
