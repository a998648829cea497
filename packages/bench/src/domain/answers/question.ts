/** What the prompt says about a numeric answer: which numbers were given, and what kind of thing is asked for. */
import { findNumerals } from './numerals.ts'
import { toPlainText } from './plain-text.ts'
import { unitNamed } from './quantities.ts'
import { toNumber } from './rational.ts'
import { splitSentences } from './sentences.ts'

export interface Question {
  given: ReadonlySet<number>
  /** `$` for money, else the word after "how many". */
  unit?: string
  /** Whether a sentence repeats most of the question's words, as its answer would. */
  isEchoedBy(sentence: string): boolean
}

/** The question comes last. What is further back is a passage or a list of examples. */
const MAX_PROMPT_LENGTH = 4_000

const ASKS_MONEY =
  /\b(?:in dollars|how much (?:money|profit|change)|how much\b.{0,80}\b(?:cost|pay|spend|earn|make|save|owe)\b)/i

const stemsOf = (text: string): Set<string> =>
  new Set(text.toLowerCase().match(/\b(?!(?:what|many|much|does|will|that|there|with)\b)[a-z]{4}|\p{sc=Han}/gu))

export function readQuestion(prompt: string): Question {
  const { text } = toPlainText(prompt.slice(-MAX_PROMPT_LENGTH))
  const sentences = splitSentences(text)
  const asked = (sentences.findLast(sentence => sentence.text.endsWith('?')) ?? sentences.at(-1))?.text ?? ''
  const counted = /how many (?:more |total )?([a-z]+)|多少(美元|\p{sc=Han})/iu.exec(asked)
  const isMoney = ASKS_MONEY.test(asked) && /[$€£¥元]|dollar/.test(text)
  const stems = [...stemsOf(asked)]
  return {
    given: new Set(findNumerals(text).flatMap(({ value }) => (value ? toNumber(value) : []))),
    unit: isMoney ? '$' : unitNamed(counted?.[1] ?? counted?.[2]),
    isEchoedBy(sentence) {
      const said = stemsOf(sentence)
      return stems.filter(stem => said.has(stem)).length * 2 > stems.length
    },
  }
}
