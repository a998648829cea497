/** Arithmetic on token counts. */
import type { Price, Usage } from './model.ts'

export const NO_USAGE: Usage = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 }

export const addUsage = (a: Usage, b: Usage): Usage => ({
  input: a.input + b.input,
  output: a.output + b.output,
  cacheRead: a.cacheRead + b.cacheRead,
  cacheWrite: a.cacheWrite + b.cacheWrite,
})

/** Every token, cached or not. */
export const totalTokens = (usage: Usage | undefined): number =>
  usage ? usage.input + usage.output + usage.cacheRead + usage.cacheWrite : 0

export const costOf = (usage: Usage, price: Price): number =>
  (usage.input * price.input +
    usage.output * price.output +
    usage.cacheRead * price.cacheRead +
    usage.cacheWrite * (price.cacheWrite ?? price.input)) /
  1_000_000
