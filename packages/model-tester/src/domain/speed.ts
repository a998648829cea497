/**
 * Tokens per second: the provider's count over the time in which those tokens were streamed.
 * The text only shares that count out between the chunks, and shows when it covers tokens that were never streamed.
 */
import type { Delta, Observation } from '@dsh-works/kit/host/models/observe'
import type { NoSpeed } from '../api.ts'

const MIN_WINDOW_MS = 50
/** How much of the window may be in doubt at either end. A rate is wrong by no more than this. */
const MAX_LAG_SHARE = 0.03
/** The ends that are least in doubt are tried first. */
const LAG_SHARES = [0.01, 0.02, MAX_LAG_SHARE]

/** Deltas, and how many tokens the provider counted for them. */
interface Part {
  deltas: Delta[]
  tokens: number
}

const WORD = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]{1,2}|(?:(?![\p{sc=Han}\p{sc=Hira}\p{sc=Kana}])[\p{L}\p{M}\p{N}])+/gu
/** Each is at most one token in the usual vocabularies: a short word, four letters of a long one, or any other sign. */
const PIECE = /[a-z]{1,8}(?![a-z])|[a-z]{4}|\n+| {2,}|\S/gi

const matches = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0
const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0)
const wordsIn = ({ text }: Delta): number => Math.max(1, matches(text, WORD))
const textOf = ({ deltas }: Part): string => deltas.map(({ text }) => text).join('')

const isTooFew = (part: Part): boolean => part.tokens < 0.7 * matches(textOf(part), WORD)

function isTooMany({ deltas, tokens }: Part): boolean {
  const pieces = sum(deltas.map(({ text }) => Math.max(1, matches(text, PIECE))))
  // A stream that comes token by token shows where the vocabulary splits words. Larger chunks leave that open.
  const margin = deltas.length >= 0.9 * sum(deltas.map(wordsIn)) ? 1.05 : 1.25
  return tokens > pieces * margin + 8
}

/** The streamed tokens whose number is known. */
function countedParts({ deltas, tokens, hasReasoned }: Observation): Part[] | NoSpeed {
  if (!tokens?.output) return 'no-usage'
  const { output, reasoning } = tokens
  const thoughts = deltas.filter(({ kind }) => kind === 'reasoning')
  const answer = { deltas: deltas.filter(({ kind }) => kind === 'answer'), tokens: output }
  // An adapter may hand over a finished answer with no deltas.
  if (answer.deltas.length === 0) return 'at-once'
  const answerAlone = (): Part[] | NoSpeed => (isTooFew(answer) || isTooMany(answer) ? 'usage-too-low' : [answer])

  if (reasoning) {
    // Most providers count reasoning as part of the output, and a few beside it.
    const rest = { ...answer, tokens: output - reasoning }
    // What stands between spaces is a token at least, so a smaller rest shows that it was the latter.
    const isPartOfOutput = rest.tokens >= 0.95 * matches(textOf(rest), /\S+/g) && !isTooFew(rest)
    const answered = isPartOfOutput ? [rest] : answerAlone()
    const thought = { deltas: thoughts, tokens: reasoning }
    // Reasoning that was streamed as a summary, or not at all, leaves only the answer to be timed.
    return typeof answered === 'string' || thoughts.length === 0 || isTooMany(thought)
      ? answered
      : [thought, ...answered]
  }
  const whole = { deltas, tokens: output }
  if ((hasReasoned && thoughts.length === 0) || isTooMany(whole)) return 'hidden-reasoning'
  if (!isTooFew(whole)) return [whole]
  return answerAlone()
}

/** Deltas that were read in one go are one chunk. `tokensSoFar` includes its own. */
function chunksOf(parts: Part[]): (Delta & { tokensSoFar: number })[] {
  const deltas = parts
    .flatMap(part => {
      const tokensPerWord = part.tokens / sum(part.deltas.map(wordsIn))
      return part.deltas.map(delta => ({ ...delta, tokens: wordsIn(delta) * tokensPerWord }))
    })
    .sort((a, b) => a.atMs - b.atMs)
  let tokensSoFar = 0
  return deltas
    .map(delta => ({ ...delta, tokensSoFar: (tokensSoFar += delta.tokens) }))
    .filter((_, index) => deltas[index + 1]?.wasAwaited ?? true)
}

export function speedOf(observation: Observation): number | NoSpeed {
  const parts = countedParts(observation)
  if (typeof parts === 'string') return parts
  const chunks = chunksOf(parts)
  const spanMs = chunks.at(-1)!.atMs - chunks[0]!.atMs
  if (spanMs < MIN_WINDOW_MS) return 'at-once'
  // The window runs from the first chunk, whose own tokens were made before it, to the last.
  // A chunk that the host may have read late cannot be one of those ends, and its neighbour takes its place.
  for (const share of LAG_SHARES) {
    const timely = chunks.filter(({ lagMs }) => lagMs <= spanMs * share)
    const [first, last] = [timely[0], timely.at(-1)]
    if (!first || !last) continue
    const windowMs = last.atMs - first.atMs
    if (windowMs < Math.max(MIN_WINDOW_MS, spanMs / 2, Math.max(first.lagMs, last.lagMs) / MAX_LAG_SHARE)) continue
    return ((last.tokensSoFar - first.tokensSoFar) / windowMs) * 1000
  }
  return 'host-busy'
}
