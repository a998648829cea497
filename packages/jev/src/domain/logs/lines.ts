/** Raw output, in pieces of any size, as cleaned and classified lines. */
import { WorksError } from '@dsh-works/core'
import { classify, durationMs, type Kind } from './patterns.ts'
import { Tally } from './tally.ts'

export const MAX_LOG_CHARS = 128 * 1024 * 1024
export const MAX_LOG_LINES = 3_000_000
/** A longer line is cut. */
const MAX_LINE_CHARS = 1_000
/** How much of each end of a line the patterns see, which bounds their work. */
const READ_CHARS = 200

export interface Line {
  /** In the original, from 1. Texts that overwrote each other on a terminal share one. */
  number: number
  text: string
  kind: Kind
  rule: number
  stream: string
  /** How many earlier lines had the same text. */
  copies: number
  /** Shared by the lines that differ in their numbers alone; for lines about trouble, also in their paths and names. */
  shape: number
  /** How many lines have this shape. */
  shapeCount: number
  /** How many earlier lines had this shape. */
  repeats: number
  /** How many lines have the same punctuation and words in capitals, whatever their other words. */
  formCount: number
  /** Of a test that passed. */
  durationMs?: number
}

/** Colours, cursor moves, titles and links; colours also as some CI services spell them out (`^[[31m`). */
const TERMINAL_CODES =
  // oxlint-disable-next-line no-control-regex -- terminal codes are control characters
  /\x1b\[[\d;:?<=>]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|\x1b[()][A-Z\d]|\x1b[78=>MDc]|\^\[\[[\d;]*m|[\0-\x08\x0b\x0c\x0e-\x1f\x7f\ufeff]/g
const TROUBLE = /\b(?:error|fail(?:ed|ure)?|fatal|panic)\b|(?:Error|Exception):/i

/** Keeps both ends of a very long line, and the first sign of trouble between them. */
function shorten(text: string): string {
  if (text.length <= MAX_LINE_CHARS) return text
  const cut = (count: number) => (count > 0 ? ` [… ${count} characters cut] ` : '')
  const middle = text.slice(400, -READ_CHARS)
  const at = middle.search(TROUBLE)
  const from = Math.max(at - 40, 0)
  const trouble = at < 0 ? '' : middle.slice(from, from + READ_CHARS)
  const rest = middle.length - from - trouble.length
  return `${text.slice(0, 400)}${cut(from)}${trouble}${cut(rest)}${text.slice(-READ_CHARS)}`.toWellFormed()
}

function forPatterns(text: string): string {
  if (text.length <= 2 * READ_CHARS) return text
  const trouble = TROUBLE.exec(text.slice(READ_CHARS, -READ_CHARS))?.[0] ?? ''
  return `${text.slice(0, READ_CHARS)} ${trouble} ${text.slice(-READ_CHARS)}`
}

function shapeOf(body: string, kind: Kind): string {
  const isMessage = kind === 'failure' || kind === 'complaint' || kind === 'suspect'
  const general = isMessage ? body.replace(/(?<!\S)\S*[/\\]\S*|"[^"]*"|'[^']*'|`[^`]*`|‘[^’]*’/g, '_') : body
  return general.replace(/\b[\da-f]{7,}\b|\d+/g, '#').replace(/ {2,}/g, ' ')
}

const formOf = (body: string): string => body.replace(/\b(?![A-Z]{2,}\b)\w+|\p{Lo}+|(?<= ) +/gu, '')

export class LogReader {
  private readonly lines: Line[] = []
  private readonly texts = new Tally()
  private readonly shapes = new Tally()
  private readonly forms = new Tally()
  private readonly formIds: number[] = []
  private unfinished = ''
  private number = 0
  private chars = 0

  push(piece: string): this {
    this.chars += piece.length
    if (this.chars > MAX_LOG_CHARS) throw new WorksError('invalid', 'The log is larger than the limit of 128 MB.')
    this.addRows(piece, this.unfinished)
    return this
  }

  end(): Line[] {
    // With no line feed at all, the carriage returns are the file's line ends.
    if (this.number === 0) this.addRows(this.unfinished.replaceAll('\r', '\n'), '')
    if (this.unfinished) this.addRow(this.unfinished)
    this.unfinished = ''
    this.lines.forEach((line, index) => {
      line.shapeCount = this.shapes.counts[line.shape]!
      line.formCount = this.forms.counts[this.formIds[index]!]!
    })
    return this.lines
  }

  private addRows(piece: string, begun: string): void {
    let start = 0
    for (let end; (end = piece.indexOf('\n', start)) >= 0; start = end + 1) {
      this.addRow(begun + piece.slice(start, end))
      begun = ''
    }
    this.unfinished = begun + piece.slice(start)
  }

  private addRow(row: string): void {
    this.number++
    const clean = row.replace(TERMINAL_CODES, '')
    if (!clean.includes('\r')) return this.add(clean, false)
    const texts = clean.split('\r').filter(Boolean)
    const last = texts.pop() ?? ''
    for (const text of texts) this.add(text, true)
    this.add(last, false)
  }

  private add(whole: string, isOverwritten: boolean): void {
    if (this.lines.length >= MAX_LOG_LINES) {
      throw new WorksError('invalid', `The log has more than the limit of ${MAX_LOG_LINES} lines.`)
    }
    const text = shorten(whole)
    const { kind, rule, body, stream } = classify(forPatterns(text))
    const copies = this.texts.counts[this.texts.add(body)]! - 1
    const shape = this.shapes.add(shapeOf(body, kind))
    this.formIds.push(this.forms.add(formOf(body)))
    // TAP gives a test's time two lines below its result.
    const result = this.lines.at(-2)
    if (result?.kind === 'pass' && body.startsWith('duration_ms: ')) result.durationMs = Number(body.split(' ')[1])
    this.lines.push({
      number: this.number,
      text,
      kind: isOverwritten && kind === 'plain' ? 'progress' : kind,
      rule,
      stream,
      copies,
      shape,
      shapeCount: 0,
      repeats: this.shapes.counts[shape]! - 1,
      formCount: 0,
      durationMs: kind === 'pass' ? durationMs(body) : undefined,
    })
  }
}

const TEST_TOTALS = /\d (?:passed|passing|failed|failing|examples)\b|\bTests?(?: Suites| run)?: +\d|\bRan \d+ tests?/

/** Whether a test runner wrote some of it. */
export const isTestLog = (lines: readonly Line[]): boolean =>
  lines.some(
    ({ kind, text }) => kind === 'pass' || ((kind === 'summary' || kind === 'verdict') && TEST_TOTALS.test(text)),
  )
