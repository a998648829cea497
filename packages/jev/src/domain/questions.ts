/** The one interface to every judge: typed questions about a shared state, and how they fit into requests. */
import { byteLength, excerpt } from './text.ts'

export type Question =
  | { kind: 'yes-no'; text: string }
  | { kind: 'choice'; text: string; options: Record<string, string> }
  /** `levels` rise. */
  | { kind: 'score'; text: string; levels: string[] }

export interface Answer {
  /** The probability of yes, the option's name, or a position among the levels, from 0. */
  value: number | string
  /** How likely the chosen option is, where the judge says so. */
  confidence?: number
}

/** Named texts that every question of a request is about. */
export type State = Record<string, string>

export const yesNo = (text: string): Question => ({ kind: 'yes-no', text })
export const choice = (text: string, options: Record<string, string>): Question => ({ kind: 'choice', text, options })
export const score = (text: string, levels: string[]): Question => ({ kind: 'score', text, levels })

export const numberOf = (answer: Answer | undefined): number => (typeof answer?.value === 'number' ? answer.value : 0)

/** The chosen option, unless the judge says that it is less sure than `confidence`. */
export const sureChoice = (answer: Answer | undefined, confidence: number): string | undefined =>
  typeof answer?.value === 'string' && (answer.confidence ?? 1) >= confidence ? answer.value : undefined

const isUpTo = (max: number, value: unknown): value is number => typeof value === 'number' && value >= 0 && value <= max

/** An answer that does not suit its question is no answer. */
export function checkAnswer(question: Question, value: unknown, confidence?: unknown): Answer | undefined {
  if (question.kind !== 'choice') {
    return isUpTo(question.kind === 'score' ? question.levels.length - 1 : 1, value) ? { value } : undefined
  }
  if (typeof value !== 'string' || !Object.hasOwn(question.options, value)) return undefined
  if (confidence === undefined || confidence === null) return { value }
  return isUpTo(1, confidence) ? { value, confidence } : undefined
}

/**
 * Jev takes 32k tokens of state and question, and 64k in a request; the others publish no smaller limit. These hold
 * even for text as dense as 1.5 bytes a token.
 */
export const MAX_STATE_BYTES = 45_000
export const MAX_QUESTION_BYTES = 2_000
export const MAX_REQUEST_BYTES = 96_000

const wireBytes = (value: unknown): number => byteLength(JSON.stringify(value))

/** Shortens the longest texts first, so that none is lost for the sake of another. */
export function fitState(state: State): State {
  const entries = Object.entries(state)
  let fitted = state
  for (let cap = MAX_STATE_BYTES; wireBytes(fitted) > MAX_STATE_BYTES; cap = Math.floor(cap * 0.85)) {
    fitted = Object.fromEntries(entries.map(([name, text]) => [name, excerpt(text, cap)]))
  }
  return fitted
}

/** Splits questions, in order, into as few requests as the limits allow. */
export function batch<Item extends { question: Question }>(
  state: State,
  items: Item[],
  maxQuestions: number,
): Item[][] {
  const room = MAX_REQUEST_BYTES - wireBytes(state)
  const batches: Item[][] = []
  let used = Infinity
  for (const item of items) {
    // Each wire format wraps every option in some more bytes.
    const size = wireBytes(item.question) + 40 + (item.question.kind === 'yes-no' ? 0 : 200)
    if (used + size > room || batches.at(-1)!.length >= maxQuestions) {
      batches.push([])
      used = 0
    }
    batches.at(-1)!.push(item)
    used += size
  }
  return batches
}
