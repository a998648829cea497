/** Folds a log: the lines worth most stay, as they were and in their order, and a note stands for each run of others. */
import { byteLength } from '../text.ts'
import { type Line, LogReader } from './lines.ts'
import { ESSENTIAL, type Interests, isTrouble, MAX_WORTH, weigh } from './worth.ts'

export const DEFAULT_MAX_BYTES = 18_000
/** Beside a failure, background fills no more than this share of the log's size, unless the log is small. */
const BACKGROUND_SHARE = 0.3
const SMALL_BYTES = 5_000
/** No note is longer. */
const NOTE_BYTES = 80
const USUAL_NOTE_BYTES = 30

export interface FoldOptions extends Interests {
  maxBytes?: number
}

/** A run of lines that was left out. */
export interface Gap {
  from: number
  to: number
  lines: Line[]
}

export interface Folded {
  text: string
  gaps: Gap[]
}

const sizeOf = (line: Line): number => byteLength(line.text) + 1

/** A note says when it hides failures, so that what is left never reads better than the whole did. */
function noteFor({ from, to, lines }: Gap): string {
  const failures = lines.reduce((count, line) => count + Number(isTrouble(line)), 0)
  const holds = failures > 0 ? `, ${failures} about failures` : ''
  return `[… ${from === to ? `line ${from}` : `lines ${from}-${to}`} folded${holds}]`
}

/** Indexes by falling worth. Of equals, those near either end of the log come first. */
function byWorth(worth: Uint8Array): Uint32Array {
  // A counting sort. `next` is where the next line of each worth goes. Those worth nothing are left out.
  const next = new Uint32Array(MAX_WORTH + 1)
  for (const value of worth) if (value > 0) next[value - 1]!++
  for (let value = MAX_WORTH - 1; value >= 0; value--) next[value]! += next[value + 1]!
  const order = new Uint32Array(next[0]!)
  for (let step = 0; step < worth.length; step++) {
    const index = step % 2 ? (step - 1) / 2 : worth.length - 1 - step / 2
    if (worth[index]) order[next[worth[index]!]!++] = index
  }
  return order
}

function choose(
  lines: readonly Line[],
  worth: Uint8Array,
  order: Uint32Array,
  room: Record<'essential' | 'background', number>,
) {
  const kept = new Uint8Array(lines.length)
  const isGap = (index: number) => Number(kept[index] === 0)
  let used = USUAL_NOTE_BYTES
  for (const index of order) {
    const limit = worth[index]! >= ESSENTIAL ? room.essential : room.background
    // Keeping a line splits its gap in two, shortens it, or closes it.
    const notes = (isGap(index - 1) + isGap(index + 1) - 1) * USUAL_NOTE_BYTES
    if (used + notes + lines[index]!.text.length >= limit) continue
    const cost = sizeOf(lines[index]!) + notes
    if (used + cost > limit) continue
    kept[index] = 1
    used += cost
  }
  // A blank line or a lone bracket between two gaps says nothing.
  for (let start = kept.indexOf(1); start >= 0;) {
    const end = kept.indexOf(0, start)
    if (end < 0) break
    if (start > 0 && !lines.slice(start, end).some(line => isTrouble(line) || /[\p{L}\d]/u.test(line.text)))
      kept.fill(0, start, end)
    start = kept.indexOf(1, end)
  }
  return kept
}

function render(lines: readonly Line[], kept: Uint8Array): Folded {
  const rows: string[] = []
  const gaps: Gap[] = []
  for (let index = 0; index < lines.length;) {
    if (kept[index]) {
      rows.push(lines[index++]!.text)
      continue
    }
    const next = kept.indexOf(1, index)
    const run = lines.slice(index, next < 0 ? undefined : next)
    index += run.length
    const gap = { from: run[0]!.number, to: run.at(-1)!.number, lines: run }
    const note = noteFor(gap)
    if (run.length < NOTE_BYTES && run.reduce((sum, line) => sum + sizeOf(line), 0) <= byteLength(note) + 1) {
      rows.push(...run.map(line => line.text))
    } else {
      rows.push(note)
      gaps.push(gap)
    }
  }
  return { text: rows.map(row => `${row}\n`).join(''), gaps }
}

export function foldLines(
  lines: readonly Line[],
  { maxBytes = DEFAULT_MAX_BYTES, ...interests }: FoldOptions = {},
): Folded {
  const worth = weigh(lines, interests)
  const order = byWorth(worth)
  const size = lines.reduce((sum, line) => sum + line.text.length + 1, 0)
  const background = lines.some(isTrouble) ? Math.max(size * BACKGROUND_SHARE, SMALL_BYTES) : Infinity
  // Notes vary in length, so the first choice may turn out a little too large.
  for (let room = maxBytes; ;) {
    const folded = render(
      lines,
      choose(lines, worth, order, { essential: room, background: Math.min(background, room) }),
    )
    const excess = byteLength(folded.text) - maxBytes
    if (excess <= 0 || room <= 0) return folded
    room -= excess + maxBytes / 50
  }
}

export const foldLog = (text: string, options?: FoldOptions): string =>
  foldLines(new LogReader().push(text).end(), options).text
