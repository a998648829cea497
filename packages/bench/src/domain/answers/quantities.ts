/** Groups a sentence's numerals into the quantities that it states: "9 × $2 = $18" is one, and it is 18. */
import { formsOf, type Numeral } from './numerals.ts'
import { type Span, textAfter, textBefore } from './plain-text.ts'
import { isEqual, toNumber } from './rational.ts'

export interface Quantity extends Span {
  /** Absent for a calculation that was never worked out. */
  result?: Numeral
  operands: Numeral[]
  /** The result follows an equals sign. */
  computed: boolean
  /** `$` for any currency, else the word after the result. */
  unit?: string
  /** The "day" of "$18 a day". */
  per?: string
  /** The whole of "18 or 19", for both of them. */
  hedge?: Span
  /** Where in the sentence it stands. A person looks for the answer in the main clause. */
  place: 'main' | 'consequence' | 'preposition' | 'subordinate' | 'parenthesis'
}

const NOT_UNIT = String.raw`(?:and|or|but|so|because|since|as|if|is|are|to|in|for|at|of|from|with|then|maybe|perhaps)\b`
/** What may trail a number before the sign that joins it to the next: "9 eggs per day × …". */
const TRAIL = String.raw`^[ $)°]*(?:(?!${NOT_UNIT})[a-z]+(?:[ /]|\b)){0,3}?(?:\^\d|\p{sc=Han}{1,3}?)?[ $)]*`
const LEAD = String.raw`[ $€£¥₹(~]*$`
const joiner = (signs: string): RegExp => new RegExp(`${TRAIL}(?:${signs})${LEAD}`, 'iu')

const OPERATOR = joiner(
  String.raw`[\-+×*/÷·]|\bx\b|^x$|^\($|\b(?:plus|minus|times|(?:divided|multiplied) by)|[加减乘除][上去以]?`,
)
const EQUALS = joiner(String.raw`\n?[=≈]|\bequals|等于`)
const DOUBT = String.raw`(?:(?:maybe|perhaps|possibly|it could be) ?)`
const OR = joiner(
  String.raw`[,.?]? ?\(?(?:\bor,? ${DOUBT}?(?:about|approximately|roughly)?|${DOUBT}|或者?是?|还是|也?可能是)`,
)
const TO = joiner(String.raw`\bto|[至到~]`)

/** Pounds are left out: they weigh more often than they pay. */
export const unitNamed = (word: string | undefined): string | undefined =>
  /^(?:dollars?|cents?|euros?|yuan|usd|eur|bucks|美?元|块|钱)$/i.test(word ?? '') ? '$' : word?.toLowerCase()

const UNIT = new RegExp(
  String.raw`^ ?(?:([$€£¥](?!\d))|(?!${NOT_UNIT}|(?:left|more|less|each|per|a|total)\b)([a-z]+|美元|\p{sc=Han}))`,
  'iu',
)

function unitOf(text: string, { start, end, percent }: Numeral): string | undefined {
  if (percent) return undefined
  const after = textAfter(text, end)
  // A dollar sign on both sides is LaTeX.
  if (/[$€£¥₹]/.test(text.slice(Math.max(0, start - 1), start + 2))) return after.startsWith('$') ? undefined : '$'
  const [, sign, word] = UNIT.exec(after) ?? []
  return sign ? '$' : unitNamed(word)
}

const RATE = /^(?: [a-z]+)?(?: (?:per|an?|each|every) |\/)(hour|day|week|month|year)\b/i

const MAX_GAP_LENGTH = 40

function gapBetween(text: string, left: Span, right: Span): string | undefined {
  return right.start - left.end <= MAX_GAP_LENGTH ? text.slice(left.end, right.start) : undefined
}

const isAscending = (left?: Numeral, right?: Numeral): boolean =>
  left?.value !== undefined && right?.value !== undefined && toNumber(left.value) < toNumber(right.value)

function linkBetween(
  text: string,
  left: Numeral,
  right: Numeral,
  hasEquation: boolean,
): 'operator' | 'equals' | undefined {
  const gap = gapBetween(text, left, right)
  if (gap === undefined) return undefined
  if (EQUALS.test(gap)) return 'equals'
  if (!OPERATOR.test(gap)) return undefined
  if (hasEquation || !gap.includes('-')) return 'operator'
  // With nothing worked out, "18-19" is a range, and the dash of "18 - 9 eggs at $2" starts a remark.
  const isPunctuation = gap.includes(' -')
    ? /^ [a-z]+ [a-z]/i.test(textAfter(text, right.end))
    : isAscending(left, right)
  return isPunctuation ? undefined : 'operator'
}

function calculations(text: string, numerals: readonly Numeral[], sentence: Span): Quantity[] {
  const hasEquation = /[=≈]/.test(text.slice(sentence.start, sentence.end))
  const quantities: Quantity[] = []
  let link: ReturnType<typeof linkBetween>
  numerals.forEach((numeral, index) => {
    const next = numerals[index + 1]
    const nextLink = next && linkBetween(text, numeral, next, hasEquation)
    if (!link) quantities.push({ start: numeral.start, end: numeral.end, operands: [], computed: false, place: 'main' })
    const quantity = quantities.at(-1)!
    const before = textBefore(text, numeral.start)
    quantity.end = numeral.end
    if (link === 'operator' || nextLink === 'operator' || /(?:\b[a-z]|\)) ?[+×÷*] ?$/.test(before)) {
      quantity.operands.push(numeral)
    } else {
      const rounds = link === 'equals' && /\d\/\d+ ?≈ ?$/.test(before)
      quantity.result = rounds ? { ...numeral, exact: quantity.result?.value } : numeral
      quantity.unit = unitOf(text, numeral)
      quantity.per = RATE.exec(textAfter(text, numeral.end))?.[1]
      quantity.computed = link === 'equals' || /[=≈] ?\$?$/.test(before)
    }
    link = nextLink
  })
  return quantities
}

const CLAUSE_MARK =
  /([([])|([)\]])|(\b(?:because|since|if|after|before|given|when|where|assuming|although|while|including|of which)\b|(?:^|(?<=, ))(?:with|as)\b|因为|由于|如果|其中)|(\b(?:so|therefore|thus|giving)\b|所以|因此|(?<=, )得)|[,;:]|\bthen\b/gi
const PREPOSITION =
  /(?:\b(?:from|for|per|at|(?<!result(?:s|ing)? )in|on|over|out of|among|across|each|every|than|(?<!left |up )with|selling|using|buying|eating)(?: (?:the|all|her|his|their|its|those|these|remaining|other))* [$€£¥]?|[每从用]|比[^,\d]{1,8})$/i

function setPlaces(text: string, quantities: readonly Quantity[], sentence: Span): void {
  let depth = 0
  let subordinate = false
  let follows = false
  let from = sentence.start
  for (const quantity of quantities) {
    const lead = text.slice(from, quantity.start)
    for (const [, opens, closes, conjunction, so] of lead.matchAll(CLAUSE_MARK)) {
      follows ||= so !== undefined && from > sentence.start
      if (opens || closes) depth = Math.max(0, depth + (opens ? 1 : -1))
      else subordinate = conjunction !== undefined
    }
    // The brackets of "(16 - 7) × 2 = 18" close within the calculation.
    const inner = text.slice(quantity.start, quantity.end)
    depth = Math.max(0, depth + inner.split('(').length - inner.split(')').length)
    if (depth > 0) quantity.place = 'parenthesis'
    else if (subordinate) quantity.place = 'subordinate'
    else if (PREPOSITION.test(textBefore(lead, lead.length))) quantity.place = 'preposition'
    else if (follows) quantity.place = 'consequence'
    from = quantity.end
  }
}

const COMPOUND = /^ ?(?:hours?|hrs?|h|minutes?|min|years?|feet|ft|pounds?|个?小时|分钟?|年)(?:,? and|,|零)? ?$/i
const SMALLER_UNIT = /^ ?(?:min|sec|month|inch|ounce|分|秒|个月)/i

/** "2 hours and 40 minutes" is one amount, and neither of its numbers. */
function withCompounds(text: string, numerals: readonly Numeral[]): Numeral[] {
  const merged: Numeral[] = []
  for (const numeral of numerals) {
    const previous = merged.at(-1)
    const gap = (previous && gapBetween(text, previous, numeral)) ?? ''
    const unit = SMALLER_UNIT.exec(textAfter(text, numeral.end))?.[0].trim()
    if (unit && !gap.includes(unit) && COMPOUND.test(gap)) merged.push({ start: merged.pop()!.start, end: numeral.end })
    else merged.push(numeral)
  }
  return merged
}

/** "$18 a day, which is $540 a month" and "90 minutes (1.5 hours)" are one amount each. */
function converts(text: string, first: Quantity, second: Quantity): boolean {
  const gap = gapBetween(text, first, second)
  if (!gap || second.operands.length > 0) return false
  if (first.per && second.per) return first.per !== second.per && /\b(?:which|that|or|equivalent)\b|\(/.test(gap)
  const differs = first.unit !== second.unit || !first.result?.value
  return Boolean(first.unit && second.unit) && differs && /(?:\(|即|也就是)$/.test(gap)
}

/** "90 minutes, or 1.5 hours" and "1/3, or about 0.33" say one thing twice. */
function restates(text: string, first: Quantity, second: Quantity): boolean {
  const [a, b] = [first.result, second.result]
  if (!a?.value || !b?.value) return Boolean(a?.value ?? b?.value) && Boolean(first.unit && second.unit)
  if (formsOf(a).some(form => formsOf(b).some(other => isEqual(form, other)))) return true
  if (first.unit && second.unit && first.unit.replace(/s$/, '') !== second.unit.replace(/s$/, '')) return true
  const isClose = formsOf(b).some(form => Math.abs(toNumber(form) / toNumber(a.value!) - 1) < 0.02)
  return isClose && /\/|about|approx|roughly/.test(text.slice(a.start, b.start))
}

function areAlternatives(text: string, first: Quantity, second: Quantity): boolean {
  const gap = gapBetween(text, first, second)
  if (gap === undefined) return false
  // In "252 and 4 more, or 252 + 4 = 256", the calculation is the same thought again.
  if (OR.test(gap)) return first.computed || second.operands.length === 0
  const before = textBefore(text, first.start)
  if (TO.test(gap) || /^-\$?$/.test(gap))
    return isAscending(first.result, second.result) && !/(?:from|从) ?\$?$/i.test(before)
  if (!/^\$?(?:,|、|,? and|和)? ?\$?$/.test(gap) || first.computed || second.operands.length > 0) return false
  const after = textAfter(text, second.end)
  const isDate = gap === ', ' && /^\d{1,2}, \d{4}$/.test(text.slice(first.start, second.end))
  return /between \$?$/i.test(before) || (!isDate && /^\$?(?:[.。\n]|之间|$)/.test(after))
}

const DENIED_BEFORE =
  /(?:(?:\bnot|n't|\binstead of|\brather than)(?: be| equal(?: to)?)? |不是|而非|并非|不等于|≠ ?)[$€£¥]?$/i
const DENIED_AFTER = /^(?: \w+)? (?:is|was|would be) (?:wrong|incorrect|not (?:right|correct|the answer))/i

/** Leaves out what the sentence denies or only says again. Of two ways to say a thing, it keeps the one asked for. */
export function findQuantities(
  text: string,
  numerals: readonly Numeral[],
  sentence: Span,
  fit: (quantity: Quantity) => number,
): Quantity[] {
  const all = calculations(text, withCompounds(text, numerals), sentence)
  setPlaces(text, all, sentence)
  const kept: Quantity[] = []
  for (const quantity of all) {
    if (DENIED_BEFORE.test(textBefore(text, quantity.start)) || DENIED_AFTER.test(textAfter(text, quantity.end)))
      continue
    const previous = kept.at(-1)
    const isAlternative = previous && areAlternatives(text, previous, quantity)
    if (previous && (converts(text, previous, quantity) || (isAlternative && restates(text, previous, quantity)))) {
      if (!previous.result?.value || (quantity.result?.value && fit(quantity) > fit(previous))) {
        Object.assign(previous, { end: quantity.end, result: quantity.result, unit: quantity.unit, per: quantity.per })
      }
      continue
    }
    if (isAlternative) {
      quantity.hedge = previous.hedge ??= { start: previous.start, end: quantity.end }
      quantity.hedge.end = quantity.end
    }
    kept.push(quantity)
  }
  return kept
}
