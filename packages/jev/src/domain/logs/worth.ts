/**
 * How much each line is worth to a reader who must find out what happened, from 0 (noise) to 100. A line is worth
 * something for its kind, less when many like it surround it, and more when it stands near a failure.
 */
import type { Line } from './lines.ts'
import { type Kind, RULES } from './patterns.ts'

export const MAX_WORTH = 100
/** A line worth this much is kept as long as there is any room. */
export const ESSENTIAL = 48
const FAILED_TEST = 64
const EVIDENCE = 40
const BACKGROUND = 20

const BASE: Record<Kind, number> = {
  verdict: 100,
  failure: 88,
  summary: 80,
  complaint: 76,
  suspect: 62,
  warning: 44,
  heading: 30,
  frame: BACKGROUND,
  plain: BACKGROUND,
  pass: 0,
  progress: 0,
  blank: 0,
}

/** How far a line's worth spreads to its neighbours: what it loses at once, and then with each line. */
const SPREAD: Partial<Record<Kind, Record<'down' | 'up', [number, number]>>> = {
  verdict: { down: [24, 3], up: [18, 1] },
  failure: { down: [6, 0.7], up: [12, 2.5] },
  complaint: { down: [6, 2], up: [12, 4] },
  suspect: { down: [10, 4], up: [14, 6] },
  warning: { down: [8, 3], up: [24, 20] },
}

/** How many ordinary lines a line counts as, for that loss. */
const PACE: Partial<Record<Kind, number>> = { pass: 20, progress: 6, blank: 0.3 }

export interface Interests {
  /** Passing tests whose line holds one of these are kept. */
  names?: readonly string[]
  /** Passing tests that took this long are kept. */
  slowMs?: number
  keepPasses?: boolean
  /** Ranges of line numbers to keep as evidence, whatever they hold. */
  wanted?: readonly { from: number; to: number }[]
}

export const isTrouble = ({ kind }: Line): boolean => kind === 'failure' || kind === 'verdict'

const halvings = (rank: number): number => Math.log2(1 + rank)

const STEP_START = '##[group]Run '

/** In a GitHub Actions log that names a failed step, the lines of all other steps. */
function inOtherSteps(lines: readonly Line[]): Uint8Array {
  const marks = new Uint8Array(lines.length)
  if (!lines.some(({ text }) => text.includes('##[error]'))) return marks
  let hasFailed = false
  for (let index = lines.length - 1; index >= 0; index--) {
    const { text } = lines[index]!
    hasFailed ||= text.includes('##[error]')
    marks[index] = Number(!hasFailed)
    if (text.includes(STEP_START)) hasFailed = false
  }
  return marks
}

/** The first and the last messages of a rule are worth most: a cause comes early, and a conclusion late. */
function ownWorth(lines: readonly Line[]): Float32Array {
  const rules = Array.from({ length: RULES.length + 1 }, () => ({ shapes: 0, seen: 0, lastIndex: -Infinity, run: 0 }))
  for (const line of lines) if (line.repeats === 0) rules[line.rule]!.shapes++
  const isAside = inOtherSteps(lines)
  let lastVerdict = -1
  return new Float32Array(lines.length).map((_, index) => {
    const line = lines[index]!
    const { kind, copies, repeats, shapeCount } = line
    const base = BASE[kind]
    const isLastOfShape = repeats === shapeCount - 1
    if (base < EVIDENCE) return repeats < 2 || isLastOfShape || (copies === 0 && shapeCount < 8) ? base : 0

    const rule = rules[line.rule]!
    if (repeats === 0) rule.seen++
    const startsRun = index - rule.lastIndex > 100 || (kind !== 'verdict' && lastVerdict > rule.lastIndex)
    rule.run = startsRun ? 0 : rule.run + 1
    rule.lastIndex = index
    if (kind === 'verdict') lastVerdict = index
    const fromEnd = rule.shapes - rule.seen
    if (kind === 'summary') return base - 10 * halvings(isLastOfShape ? fromEnd : fromEnd + 7)
    if (!isLastOfShape && (copies > 2 || (repeats > 1 && (kind === 'warning' || copies > 0)))) return 0

    const rank = Math.max(Math.min(rule.seen - 1, 2 * fromEnd + 1, 3 * rule.run + 2), 0)
    const likeness = 6 * halvings(Math.min(repeats, isLastOfShape ? 1 : Infinity, 2 * rule.run + 1))
    const sameness = copies === 0 ? 0 : isLastOfShape ? 6 : 20
    // A failure that no earlier line reported is evidence, however many others there are.
    const least = !isTrouble(line) || copies > 0 ? BACKGROUND : RULES[line.rule]!.namesTest ? FAILED_TEST : ESSENTIAL
    return Math.max(base - 3 * halvings(rank) - likeness - sameness - 14 * isAside[index]!, least)
  })
}

/** One of many lines in a row that differ in their numbers alone, outside a diff. */
const isFiller = (line: Line, previous: Line | undefined): boolean =>
  line.repeats > 8 && line.kind !== 'blank' && previous?.shape === line.shape && !/^\s*[-+]/.test(line.text)

/** What stands around a failure explains it: the diff, the source line, the stack. A run of noise ends that. */
function spread(lines: readonly Line[], own: Float32Array, worth: Float32Array, direction: 'down' | 'up'): void {
  const reach = Object.entries(SPREAD).map(
    ([
      kind,
      {
        [direction]: [drop, loss],
      },
    ]) => ({ kind, drop, loss, level: 0 }),
  )
  for (let step = 0; step < lines.length; step++) {
    const index = direction === 'down' ? step : lines.length - 1 - step
    const line = lines[index]!
    const pace = PACE[line.kind] ?? 1
    let level = 0
    for (const source of reach) {
      level = Math.max(level, source.level)
      source.level -= source.loss * pace
      // The surroundings of a lesser failure fall behind twice as fast as the failure itself.
      if (source.kind === line.kind)
        source.level = Math.max(source.level, 2 * own[index]! - BASE[line.kind] - source.drop)
    }
    if (level <= BACKGROUND || pace > 1 || isFiller(line, lines[index - 1])) continue
    const staleness = line.copies > 0 && line.text.length > 24 ? 10 + 3 * halvings(line.copies) : 0
    const likeness = line.kind === 'warning' || line.kind === 'failure' ? 4 * halvings(line.repeats) : 0
    worth[index] = Math.max(worth[index]!, level - staleness - likeness)
  }
}

/** The command and the CI step that a failure belongs to may be far above it. */
function raiseHeadings(lines: readonly Line[], own: Float32Array, worth: Float32Array): void {
  const latest = new Map<string, number>()
  lines.forEach((line, index) => {
    if (line.kind === 'heading') latest.set(line.stream, index)
    if (line.text.includes(STEP_START)) latest.set(STEP_START, index)
    if (!isTrouble(line)) return
    for (const heading of [latest.get(line.stream), latest.get(STEP_START)]) {
      if (heading !== undefined) worth[heading] = Math.max(worth[heading]!, own[index]! - 8)
    }
  })
}

function raisePasses(lines: readonly Line[], worth: Float32Array, { names = [], slowMs = 300, keepPasses }: Interests) {
  const slow: number[] = []
  let named = 0
  lines.forEach(({ kind, text, durationMs = 0 }, index) => {
    if (kind !== 'pass') return
    if (names.some(name => text.includes(name))) worth[index] = Math.max(90 - 8 * halvings(named++), ESSENTIAL)
    else if (keepPasses) worth[index] = ESSENTIAL
    if (durationMs >= slowMs) slow.push(index)
  })
  slow.sort((a, b) => lines[b]!.durationMs! - lines[a]!.durationMs!)
  slow.forEach((index, rank) => (worth[index] = Math.max(worth[index]!, 66 - 8 * halvings(rank), EVIDENCE)))
}

const MAX_ODDITIES = 30
const RARE_FORM = 3
const COMMON_FORM = 50

/** A line of a rare form amid routine is news, in the words of any tool and any language. The last ones count. */
function raiseOddities(lines: readonly Line[], worth: Float32Array): void {
  const isRoutine = (line: Line | undefined) => line && line.kind !== 'blank' && line.formCount >= COMMON_FORM
  const hasRoutine = (index: number, direction: number) =>
    [1, 2, 3].some(distance => isRoutine(lines[index + direction * distance]))
  for (let index = lines.length - 1, found = 0; index >= 0 && found < MAX_ODDITIES; index--) {
    const line = lines[index]!
    if (line.formCount > RARE_FORM || line.kind === 'pass' || line.kind === 'blank') continue
    if (!hasRoutine(index, -1) || !hasRoutine(index, 1)) continue
    worth[index] = Math.max(worth[index]!, BASE[line.kind], ESSENTIAL - 2)
    found++
  }
}

const HEAD_LINES = 3
const TAIL_LINES = 12

export function weigh(lines: readonly Line[], interests: Interests): Uint8Array {
  const own = ownWorth(lines)
  const worth = own.slice()
  spread(lines, own, worth, 'down')
  spread(lines, own, worth, 'up')
  raiseHeadings(lines, own, worth)
  raisePasses(lines, worth, interests)
  raiseOddities(lines, worth)
  return new Uint8Array(lines.length).map((_, index) => {
    const line = lines[index]!
    const fromEnd = lines.length - 1 - index
    let value = worth[index]!
    // A tool that no rule knows still says at its start what it does, and at its end how that went.
    if (own[index]! > 0 && index < HEAD_LINES) value = Math.max(value, 55)
    if (own[index]! > 0 && fromEnd < TAIL_LINES) value = Math.max(value, 76 - 2 * fromEnd)
    if (fromEnd === 0) value = Math.max(value, 90)
    if (interests.wanted?.some(({ from, to }) => line.number >= from && line.number <= to)) value = Math.max(value, 60)
    // A long line takes the room of several short ones.
    return value > ESSENTIAL ? Math.max(value - Math.max(line.text.length - 200, 0) / 80, ESSENTIAL) : value
  })
}
