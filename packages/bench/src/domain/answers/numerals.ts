/** Finds the numbers in plain text, in every notation. */
import { ENGLISH_SCALES, ENGLISH_START, HAN_SCALE, HAN_START, readChinese, readEnglish } from './number-words.ts'
import { type Span, textAfter, textBefore } from './plain-text.ts'
import { add, divide, fromDecimal, integer, multiply, negative, power, type Rational } from './rational.ts'

export interface Numeral extends Span {
  /** Absent for what only looks like a number: 3:30, 1.2.3, 2√3. */
  value?: Rational
  percent?: boolean
  /** The fraction that it rounds, in "2/9 ≈ 0.22". */
  exact?: Rational
  /** A word or an ordinal. Prose is full of those that are not answers. */
  weak?: boolean
}

/** The values that a numeral may stand for: 50% is both 50 and 0.5. */
export function formsOf({ value, percent, exact }: Numeral): Rational[] {
  if (!value) return []
  return [value, percent && divide(value, integer(100)), exact].flatMap(form => form || [])
}

/** Enough for any double. It keeps the arithmetic on a runaway reply cheap. */
const MAX_DIGITS = 400
const MAX_WORDS_LENGTH = 200

/** A lone point is always a decimal point. A lone comma is one unless exactly three digits follow it. */
export function readDigits(digits: string): Rational | undefined {
  if (digits.length > MAX_DIGITS) return undefined
  if (/^(?:\d+|\d*\.\d+)$/.test(digits)) return fromDecimal(digits)
  if (/^[1-9]\d{0,2}(?:(?:[,'_]\d{3})+|(?:,\d\d)+,\d{3})(?:\.\d+)?$/.test(digits)) {
    return fromDecimal(digits.replace(/[,'_]/g, ''))
  }
  if (/^(?:[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?|\d+,\d+)$/.test(digits)) {
    return fromDecimal(digits.replaceAll('.', '').replace(',', '.'))
  }
  return undefined
}

type Suffix = [pattern: RegExp, apply: (value: Rational, match: RegExpExecArray) => Rational | undefined]

const timesTenTo = (value: Rational, exponent: number): Rational => multiply(value, power(integer(10), exponent))

function fraction(top: Rational, digits: string): Rational | undefined {
  const bottom = readDigits(digits)
  return bottom?.top ? divide(top, bottom) : undefined
}

/** What may follow a number and change its value, in the order in which it is written. */
const SUFFIXES: Suffix[] = [
  [
    /^(?:e|(?: ?[×x*·] ?10\^))(?:\(([+-]?\d{1,3})\)|([+-]?\d{1,3})(?!\d))/i,
    (value, [, a, b]) => timesTenTo(value, Number(a ?? b)),
  ],
  [
    /^\^(?:\((-?\d{1,2})\)|(-?\d{1,2})(?![\d.]\d|\d))/,
    (value, [, a, b]) => (value.top > 0n ? power(value, Number(a ?? b)) : undefined),
  ],
  [
    /^(?: and | |又)(\d{1,3})\/([1-9]\d{0,2})(?![\d/])/,
    (value, [, top, bottom]) => add(value, fraction(integer(Number(top)), bottom!)!),
  ],
  [/^ and a half\b|^个半(?=小时|钟|月|星期)|^[年天岁倍]半/i, value => add(value, fromDecimal('.5'))],
  // Before an equals sign, a slash is a division in the working.
  [/^ ?\/ ?(?![\d,.]+ ?=)(\d+(?:,\d{3})*(?:\.\d+)?)/, (value, [, bottom]) => fraction(value, bottom!)],
  [
    new RegExp(String.raw`^ ?(${[...ENGLISH_SCALES.keys()].join('|')})\b`, 'i'),
    (value, [, scale]) => multiply(value, integer(ENGLISH_SCALES.get(scale!.toLowerCase())!)),
  ],
  [/^k\b/, value => timesTenTo(value, 3)],
]

/** Only after a currency sign: elsewhere these are kelvins, moles and bytes. */
const MONEY_SCALE: Suffix = [/^(?:(K)|(M)|B|bn)\b/, (value, [, k, m]) => timesTenTo(value, k ? 3 : m ? 6 : 9)]

const START = new RegExp(String.raw`((?:(?<![\w.)])\.)?\d(?:[\d.,'_:]*\d)?)|(${ENGLISH_START})|${HAN_START}`, 'gi')
const HAN_SCALE_FOLLOWS = new RegExp(`^ ?${HAN_SCALE}|^分之`)

/** A hyphen after a number or a letter is a range, a subtraction or a hyphen, but no sign. */
const SIGN = /(?:(?<![\w)%-]|[\d)%] )-[$€£¥₹]?|\bnegative |(?<![\w)] )\bminus |(?<=\bis )minus |负|零下)$/i
const NAME_OR_EXPONENT =
  /(?:[A-Za-z]|[A-Z]-|[A-Za-z]_|\^\(?-?|\b(?:[Ss]tep|STEP|[Qq]uestion|[Pp]roblem|[Pp]art|[Mm]ethod) #?|步骤 ?)(?<!\d ?x|\b(?:USD|EUR|GBP|RMB|CNY|Rs))$/

/** "One" and 一 are mostly a pronoun and an article, and single Chinese numerals occur in many words. */
function countsSomething(word: string, before: string, after: string): boolean {
  const endsClause = /^(?: ?[.,!。)\n]|$)/
  if (/^one$/i.test(word)) {
    if (endsClause.test(after))
      return !/\b(?:the|this|that|which|no|each|any|every|an?)(?: (?!is\b)\w+)? $/i.test(before)
    return (
      /(?:\b(?:only|exactly|just|has|have|needs?|takes?|is)|:) $/i.test(before) &&
      !/^ (?:of|way|thing|that|more)\b/i.test(after)
    )
  }
  if (!/^\p{sc=Han}$/u.test(word)) return !/^a half$/i.test(word) || !before.endsWith('and ')
  if (/[第唯统之周期万初]$/.test(before)) return false
  const measure = /^(?:[个只本元块人天岁次条张辆米倍名位件支棵颗年种]|小时|分钟|公[里斤]|千[克米]|美元)/.exec(
    after,
  )?.[0]
  if (endsClause.test(after.slice(measure?.length))) return true
  return measure !== undefined && (word !== '一' || /(?:[只还共]有|剩下?|需要)$/.test(before))
}

function readBase(text: string, { 0: token, 1: digits, 2: english, index: start }: RegExpExecArray): Numeral {
  const end = start + token.length
  const ahead = text.slice(start, start + MAX_WORDS_LENGTH)
  if (digits && !HAN_SCALE_FOLLOWS.test(textAfter(text, end))) return { start, end, value: readDigits(digits) }
  if (digits) {
    const compact = ahead.replace(/^[\d,.]+ ?/, head => head.replace(/[, ]/g, ''))
    const scaled = readChinese(compact)
    return { start, end: scaled ? start + scaled.length + ahead.length - compact.length : end, value: scaled?.value }
  }
  const percent = ahead.startsWith('百分之')
  const spelled = english ? readEnglish(ahead) : readChinese(ahead)
  const value = spelled && (percent ? multiply(spelled.value, integer(100)) : spelled.value)
  return { start, end: start + (spelled?.length ?? 1), value, percent, weak: true }
}

function withSuffixes(text: string, numeral: Numeral, before: string): Numeral {
  let { end, value } = numeral
  let after = textAfter(text, end)
  for (const [pattern, apply] of /[$€£¥]$/.test(before) ? [...SUFFIXES, MONEY_SCALE] : SUFFIXES) {
    const match = value && pattern.exec(after)
    if (!match) continue
    value = apply(value!, match)
    after = textAfter(text, (end += match[0].length))
  }
  const percent = /^ ?(?:%|per ?cent\b)/i.exec(after)?.[0] ?? ''
  const isSymbolic = /^ ?[π√^]|^![=\d]/.test(after) || /(?:√ ?\(?|± ?|\bsqrt\(|π ?\/ ?)$/.test(before)
  const sign = SIGN.exec(before)?.[0] ?? ''
  return {
    start: numeral.start - sign.length,
    end: end + percent.length,
    value: isSymbolic ? undefined : value && (sign ? negative(value) : value),
    percent: numeral.percent || percent !== '',
    weak: numeral.weak || /^(?:st|nd|rd|th)\b|^-[a-z]{2}/.test(after) || /第 ?$/.test(before),
  }
}

export function findNumerals(text: string): Numeral[] {
  const numerals: Numeral[] = []
  START.lastIndex = 0
  for (let match = START.exec(text); match; match = START.exec(text)) {
    const before = textBefore(text, match.index)
    if (NAME_OR_EXPONENT.test(before)) continue
    const base = readBase(text, match)
    const numeral = withSuffixes(text, base, before)
    START.lastIndex = numeral.end
    const word = text.slice(base.start, numeral.end)
    if (!base.weak || countsSomething(word, before, textAfter(text, numeral.end))) numerals.push(numeral)
  }
  return numerals
}
