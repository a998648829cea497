/** A model as the user picks it, and what calling it costs. */
import * as z from 'zod'

const rate = z.number().nonnegative()

/** Rates per million tokens. */
export const Price = z.strictObject({
  input: rate,
  output: rate,
  cacheRead: rate,
  /** Cache writes cost the input rate when this is absent. */
  cacheWrite: rate.optional(),
  currency: z.string().regex(/^[A-Z]{3}$/, 'expected a three-letter currency code, such as USD or CNY'),
})
export type Price = z.infer<typeof Price>

export const ModelRef = z.strictObject({
  /** The id of a DSH provider route. */
  provider: z.string().min(1).max(200),
  model: z.string().min(1).max(200),
})
export type ModelRef = z.infer<typeof ModelRef>

export const ModelTarget = z.strictObject({
  ...ModelRef.shape,
  label: z.string().trim().min(1).max(500).optional(),
  reasoningEffort: z.string().min(1).max(50).optional(),
  temperature: z.number().min(0).max(2).optional(),
  systemPrompt: z.string().min(1).max(200_000).optional(),
  /** The agent preset of cases that run as sessions. */
  preset: z.string().min(1).max(200).optional(),
  price: Price.optional(),
})
export type ModelTarget = z.infer<typeof ModelTarget>

/** The four counts are disjoint: `input` excludes what was read from or written to the cache. */
export const Usage = z.object({ input: z.number(), output: z.number(), cacheRead: z.number(), cacheWrite: z.number() })
export type Usage = z.infer<typeof Usage>
