/** What the prompt says about a numeric answer: which numbers were given, and what kind of thing is asked for. */
import { findNumerals } from './numerals.ts'
import { toPlainText } from './plain-text.ts'
import { type Quantity, unitNamed } from './quantities.ts'
import { toNumber } from './rational.ts'
import { splitSentences } from './sentences.ts'

export interface Question {
  given: ReadonlySet<number>
  /** `$` for money, else the word after "how many". */
  unit?: string
  /** How many of a quantity's unit and period are those asked for. */
  fit(quantity: Quantity): number
  /** The share of the question's words that a text repeats, as its answer would. One word alone proves little. */
  echoIn(words: string): number
}

/** The question comes last. What is further back is a passage or a list of examples. */
const MAX_PROMPT_LENGTH = 4_000

const ASKS_MONEY =
  /\b(?:in dollars|how much (?:money|profit|change)|how much\b.{0,80}\b(?:cost|pay|spend|earn|make|save|owe)\b)/i

const stemsOf = (text: string): Set<string> =>
  new Set(
    text
      .toLowerCase()
      .match(
        /\b(?!(?:what|many|much|does|will|that|there|with|the|how|are|was|did|has|for|and|she|her|his|you)\b)[a-z]{3,4}|\p{sc=Han}/gu,
      ),
  )

export function readQuestion(prompt: string): Question {
  const { text } = toPlainText(prompt.slice(-MAX_PROMPT_LENGTH))
  const sentences = splitSentences(text)
  const asked = (sentences.findLast(sentence => sentence.text.endsWith('?')) ?? sentences.at(-1))?.text ?? ''
  const counted = /how many (?:more |total )?([a-z]+)|(?:多少|几)(美元|\p{sc=Han})/iu.exec(asked)
  const isMoney = ASKS_MONEY.test(asked) && /[$€£¥元]|dollar/.test(text)
  const stems = [...stemsOf(asked)]
  const unit = isMoney ? '$' : unitNamed(counted?.[1] ?? counted?.[2])
  const periods = asked.toLowerCase().replace('daily', 'day').replace('annual', 'year')
  return {
    given: new Set(findNumerals(text).flatMap(({ value }) => (value ? toNumber(value) : []))),
    unit,
    fit: ({ unit: stated, per }) => (unit && stated === unit ? 1 : 0) + (per && periods.includes(per) ? 1 : 0),
    echoIn(words) {
      const said = stemsOf(words)
      return stems.filter(stem => said.has(stem)).length / Math.max(3, stems.length)
    },
  }
}
