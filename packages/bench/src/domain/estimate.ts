/** What a run is likely to use. Each figure is a range, as wide as what it rests on is weak. */
import { costOf, type ModelTarget, NO_USAGE, quantile, type Usage } from '@dsh-works/core'
import { EstimateBasis, type EstimateLine, type Range } from '../api.ts'

export type Work = 'call' | 'session'

/** What one model used in earlier runs. */
export interface Experience {
  /** By the digest of a case. */
  sameCases: ReadonlyMap<string, Usage>
  otherCases: Record<Work, readonly Usage[]>
}

/** One piece of work, which stands for `times` like it. */
export interface Item {
  work: Work
  digest: string
  times: number
  /** A judge is called once more for each rubric check. */
  calls: number
  /** The tokens of what is known to be sent. */
  input: Range
}

interface Likely {
  basis: EstimateBasis
  low: Usage
  high: Usage
}

/** From a terse answer to one that thinks at length; from a session of a few steps to one of many. */
const GUESSES = {
  call: { output: { low: 20, high: 2_000 } },
  session: { input: { low: 10_000, high: 400_000 }, output: { low: 300, high: 15_000 } },
}
/** A few answers say too little about the next ones. */
const MIN_OTHER_CASES = 5
const BYTES_PER_TOKEN = { low: 5, high: 2.5 }
const CHAT_MARKUP_TOKENS = 10

/** Tokenizers differ, but in bytes of UTF-8 they treat English and Chinese much alike. */
export function tokensOf(text: string): Range {
  const bytes = Buffer.byteLength(text)
  return { low: bytes / BYTES_PER_TOKEN.low, high: CHAT_MARKUP_TOKENS + bytes / BYTES_PER_TOKEN.high }
}

const mapUsage = (read: (count: keyof Usage) => number): Usage => ({
  input: read('input'),
  output: read('output'),
  cacheRead: read('cacheRead'),
  cacheWrite: read('cacheWrite'),
})

/** From the 10th to the 90th percentile, and as far as the mean if a few long answers put it outside. */
function spreadOf(usages: readonly Usage[]): { low: Usage; high: Usage } | undefined {
  if (usages.length < MIN_OTHER_CASES) return undefined
  const limit = (share: number, pick: typeof Math.min) =>
    mapUsage(count => {
      const sorted = Float64Array.from(usages, usage => usage[count]).sort()
      return pick(quantile(sorted, share), sorted.reduce((sum, value) => sum + value) / sorted.length)
    })
  return { low: limit(0.1, Math.min), high: limit(0.9, Math.max) }
}

/** Gives what one piece of work is likely to use. */
export function forecaster({ sameCases, otherCases }: Experience): (item: Item) => Likely {
  const spreads = { call: spreadOf(otherCases.call), session: spreadOf(otherCases.session) }
  return ({ work, digest, input, calls }) => {
    const known = sameCases.get(digest)
    if (known) return { basis: 'same-cases', low: known, high: known }
    const spread = spreads[work]
    function usage(end: keyof Range): Usage {
      const output = spread?.[end].output ?? GUESSES[work].output[end]
      if (work === 'call') return { ...NO_USAGE, input: input[end] * calls, output: output * calls }
      return spread?.[end] ?? { ...NO_USAGE, input: input[end] + GUESSES.session.input[end], output }
    }
    return { basis: spread ? 'other-cases' : 'guess', low: usage('low'), high: usage('high') }
  }
}

export function estimateLine(
  { label, price }: ModelTarget & { label: string },
  parts: readonly (Item & Likely)[],
): EstimateLine {
  const sum = (read: (part: Item & Likely) => number) =>
    parts.reduce((total, part) => total + read(part) * part.times, 0)
  const range = (read: (usage: Usage) => number) => ({
    low: sum(({ low }) => read(low)),
    high: sum(({ high }) => read(high)),
  })
  const whole = ({ low, high }: Range) => ({ low: Math.round(low), high: Math.round(high) })
  return {
    label,
    calls: Math.round(sum(({ work, calls }) => (work === 'call' ? calls : 0))),
    sessions: Math.round(sum(({ work }) => Number(work === 'session'))),
    inputTokens: whole(range(usage => usage.input + usage.cacheRead + usage.cacheWrite)),
    outputTokens: whole(range(usage => usage.output)),
    cost: price ? { ...range(usage => costOf(usage, price)), currency: price.currency } : null,
    basis: EstimateBasis.options.findLast(basis => parts.some(part => part.basis === basis)) ?? 'same-cases',
  }
}
