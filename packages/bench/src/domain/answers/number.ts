/**
 * Reads the number that a reply gives as its final answer: the last one that it announces, else the one that its
 * prose arrives at. The expected value plays no part.
 */
import { type Announcement, findAnnouncements, followsDirectly, mayBeCut, NUMBER_MARKERS } from './markers.ts'
import { findNumerals, type Numeral } from './numerals.ts'
import { indexAfter, overlapping, spanAt, textAfter, textBefore } from './plain-text.ts'
import { findQuantities, type Quantity } from './quantities.ts'
import { type Question, readQuestion } from './question.ts'
import { toNumber } from './rational.ts'
import { type Circumstances, isStressed, type Reading, readFinal, type Reply } from './reply.ts'
import type { Sentence } from './sentences.ts'

/** A sentence, and the quantity that it is about. */
interface Statement {
  sentence: Sentence
  quantity: Quantity
}

const PLACE_WEIGHT = { consequence: 1, main: 0, preposition: -2, subordinate: -4, parenthesis: -8 }
const CONFIRMATION = /[✓✔✅]|\b(?:matches|checks out|confirms|as (?:expected|required|given|stated)|is correct)\b|符合/i

const CLAUSE_END = /[,;.。\n\d]|\b(?:and|but)\b/
const NAMED_ANSWER = /^(?: \w+)? is (?:the|my|our) (?:final |correct )?(?:answer|result)\b/i

const valueOf = ({ result }: Quantity): number => (result?.value ? toNumber(result.value) : NaN)

class NumberReader {
  private readonly reply: Reply
  private readonly prompt: string
  private readonly quantities: Quantity[]
  /** By value: where it is first stated, and where the working last calculates with it. */
  private readonly firstStated = new Map<number, number>()
  private readonly lastUsed = new Map<number, number>()
  private readonly computed = new Set<number>()
  private parsedQuestion: Question | undefined

  constructor(reply: Reply, prompt: string) {
    this.reply = reply
    this.prompt = prompt
    const numerals = findNumerals(reply.text)
    this.quantities = reply.sentences.flatMap(sentence => {
      const own = overlapping(numerals, sentence).filter(({ start }) => start >= sentence.start)
      const quantities =
        own.length > 0 ? findQuantities(reply.text, own, sentence, quantity => this.question.fit(quantity)) : []
      const isWorking = sentence.role !== 'aside' && !CONFIRMATION.test(sentence.text)
      for (const quantity of quantities) this.remember(quantity, isWorking)
      return quantities
    })
  }

  read(): Reading<Numeral> | undefined {
    const { text, truncated } = this.reply
    for (const announcement of findAnnouncements(this.reply, NUMBER_MARKERS).reverse()) {
      const quantity = this.announced(announcement)
      if (quantity) return this.reading(quantity)
      if (announcement.kind === 'box') return { found: text.slice(announcement.start, announcement.end) }
    }
    const quantity = truncated ? undefined : this.arrivedAt()
    return quantity && this.reading(quantity)
  }

  /** Most replies are read without the prompt, so it is parsed only when needed. */
  private get question(): Question {
    return (this.parsedQuestion ??= readQuestion(this.prompt))
  }

  private remember(quantity: Quantity, isWorking: boolean): void {
    const key = valueOf(quantity)
    if (!this.firstStated.has(key)) this.firstStated.set(key, quantity.start)
    if (!isWorking || !quantity.computed) return
    this.computed.add(key)
    for (const { value } of quantity.operands) if (value) this.lastUsed.set(toNumber(value), quantity.start)
  }

  private reading(quantity: Quantity): Reading<Numeral> {
    const answer = !quantity.hedge && quantity.result?.value ? quantity.result : undefined
    const { start, end } = answer ?? quantity.hedge ?? quantity
    return { answer, found: this.reply.text.slice(start, end) }
  }

  private isGiven(quantity: Quantity): boolean {
    const key = valueOf(quantity)
    return !this.computed.has(key) && this.question.given.has(key)
  }

  private isIntermediate(quantity: Quantity): boolean {
    return (this.lastUsed.get(valueOf(quantity)) ?? -1) > quantity.start
  }

  private isOutcome(quantity: Quantity): boolean {
    return !this.isGiven(quantity) && !this.isIntermediate(quantity)
  }

  /** Nothing but the number, and perhaps its unit. */
  private standsAlone({ sentence, quantity }: Statement): boolean {
    const { text } = this.reply
    const rest = text.slice(quantity.end, sentence.end)
    return (
      quantity.operands.length === 0 &&
      followsDirectly(text, sentence, quantity) &&
      /^\S{0,3}(?: [^\s:]{1,20})?(?: (?:per|a|every|in) [a-z]{1,12}\.?)? ?$/.test(rest) &&
      !quantity.computed
    )
  }

  private weigh(quantity: Quantity): number {
    const { text } = this.reply
    const { result, computed, place, start, end } = quantity
    if (!result) return -Infinity
    const cues: [holds: boolean | undefined, weight: number][] = [
      [isStressed(this.reply, result), 5],
      [this.isIntermediate(quantity), -5],
      [/^ (?:more|less|fewer) than \$?\d/i.test(textAfter(text, end)), -3],
      [
        computed ||
          /(?:\b(?:is|are|was|be|total of|makes?|needs?|round(?:s|ed)(?: up| down)? to) |[是为共]|需要)\$?$/i.test(
            textBefore(text, result.start),
          ),
        0.5,
      ],
      [/^ (?:each|apiece)\b/i.test(textAfter(text, end)), -1],
      [result.weak, -1.5],
      [this.isGiven(quantity), -3],
      [!result.value, -6],
    ]
    const clause = `${textBefore(text, start).split(CLAUSE_END).at(-1)} ${textAfter(text, end).split(CLAUSE_END)[0]}`
    const asked = 2.5 * this.question.fit(quantity) + 3 * this.question.echoIn(clause)
    return cues.reduce((sum, [holds, weight]) => (holds ? sum + weight : sum), PLACE_WEIGHT[place] + asked)
  }

  /** The quantity that a sentence is about. Among equals it is the last. */
  private mainOf(quantities: readonly Quantity[]): Quantity | undefined {
    const stated = quantities.filter(({ result }) => result)
    if (stated.length < 2) return stated[0]
    return stated
      .map(quantity => ({ quantity, weight: this.weigh(quantity) }))
      .reduce((best, next) => (next.weight >= best.weight ? next : best)).quantity
  }

  private announced(announcement: Announcement): Quantity | undefined {
    const { text, sentences } = this.reply
    const quantities = overlapping(this.quantities, announcement)
    const [first] = quantities
    if (!first) return undefined
    const isDirect = first.start <= announcement.start || followsDirectly(text, announcement, first)
    if (announcement.kind === 'box') return isDirect ? first : this.mainOf(quantities)
    const isBrief = isDirect && first.operands.length === 0 && announcement.end - first.end < 20
    if (isBrief || (isDirect && announcement.kind === 'phrase')) return mayBeCut(this.reply, first) ? undefined : first
    if (announcement.kind === 'phrase' || this.reply.truncated) return undefined

    // "Answer:" may also head the whole working, whose first sentence is not the answer.
    const isOpening = isDirect && (quantities.length === 1 || !this.isGiven(first))
    const quantity = isOpening ? first : this.mainOf(quantities)
    const last = this.quantities.at(-1)!
    if (!quantity || last.start < announcement.end) return quantity
    const role = spanAt(sentences, last.start)?.role
    const concludesLater =
      role === 'conclusion' ||
      (role === 'statement' && quantity.computed && last.unit === quantity.unit && this.isOutcome(last))
    const goesOn = this.isGiven(quantity) || this.isIntermediate(quantity) || (!isDirect && concludesLater)
    return goesOn ? undefined : quantity
  }

  /**
   * Whether a sentence only mentions its number: a given, a check of the result, or another kind of thing.
   * The question is first answered, in its own words and unit, at `answeredAt`.
   */
  private isPassing(statement: Statement, answeredAt: number): boolean {
    const { sentence, quantity } = statement
    const key = valueOf(quantity)
    if (CONFIRMATION.test(sentence.text) && quantity.computed) {
      if (this.firstStated.get(key)! < sentence.start || this.question.given.has(key)) return true
    }
    if (sentence.role === 'conclusion' || this.standsAlone(statement)) return false
    if (sentence.role === 'explanation' || quantity.place === 'parenthesis') return true
    const { unit } = this.question
    if (unit && quantity.unit && (unit === '$') !== (quantity.unit === '$')) return true
    if (/\b(?:total|altogether|left)\b|共/i.test(sentence.text) || this.question.echoIn(sentence.text) > 0.5)
      return false
    if (answeredAt < sentence.start && quantity.unit && quantity.unit !== unit && !quantity.computed) return true
    return this.isGiven(quantity) || (quantity.result!.weak === true && quantity.unit !== unit)
  }

  /** An answer that comes first, alone or in bold, and is explained afterwards. */
  private headline(statements: readonly Statement[]): Statement | undefined {
    const { text, sentences } = this.reply
    const first = statements[0]!
    const named = statements.findLast(({ quantity }) => NAMED_ANSWER.test(textAfter(text, quantity.end)))
    if (named || this.standsAlone(first)) return named ?? first
    const isOutcome = ({ quantity }: Statement) => this.isOutcome(quantity)
    const stressed = statements.filter(({ quantity }) => isStressed(this.reply, quantity.result!))
    // The lines of a breakdown, such as "Eggs sold: **9**", do not outdo the sentence that they explain.
    const isBreakdown = stressed[0] === first && stressed.slice(1).every(({ sentence }) => sentence.text.includes(':'))
    const emphasised = isBreakdown && isOutcome(first) ? first : stressed.at(-1)
    if (emphasised && isOutcome(emphasised)) return emphasised
    const next = sentences[indexAfter(sentences, first.sentence.end)]
    return next?.role === 'explanation' && isOutcome(first) ? first : undefined
  }

  private arrivedAt(): Quantity | undefined {
    const { sentences } = this.reply
    const refusedAt = sentences.findLastIndex(({ role }) => role === 'refusal')
    const all = sentences.slice(refusedAt + 1).flatMap(sentence => {
      const quantity = this.mainOf(overlapping(this.quantities, sentence))
      return quantity ? { sentence, quantity } : []
    })
    const statements = all.filter(({ sentence }) => sentence.role !== 'aside')
    if (statements.length === 0)
      return all.findLast(aside => aside.quantity.computed || this.standsAlone(aside))?.quantity
    if (statements.length === 1) return statements[0]!.quantity
    const { unit } = this.question
    const answers = ({ sentence, quantity }: Statement) =>
      quantity.unit === unit && this.isOutcome(quantity) && this.question.echoIn(sentence.text) > 0.5
    const answeredAt = (unit ? statements.find(answers) : undefined)?.quantity.start ?? Infinity
    const last = statements.findLast(statement => !this.isPassing(statement, answeredAt)) ?? statements.at(-1)!
    const isFinal = last.sentence.role === 'conclusion' || this.standsAlone(last)
    return ((!isFinal && this.headline(statements)) || last).quantity
  }
}

export const readNumber = (text: string, circumstances: Circumstances = {}): Reading<Numeral> =>
  readFinal(text, circumstances, reply => new NumberReader(reply, circumstances.prompt ?? '').read())
