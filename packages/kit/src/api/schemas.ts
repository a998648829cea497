/** Methods and shapes that are the same in every plugin. */
import { ModelRef } from '@dsh-works/core'
import * as z from 'zod'

/** A long-poll. Without a cursor it answers at once with the current one; with one, when a topic changes. */
export const watchMethod = {
  request: z.strictObject({ cursor: z.int().nonnegative().optional() }),
  result: z.object({ cursor: z.int(), changed: z.array(z.string()) }),
}

const named = z.object({ id: z.string(), name: z.string() })

export const Catalog = z.object({
  /** `hasKey` is false for a route that names a credential which is not set. */
  routes: z.array(named.extend({ hasKey: z.boolean(), models: z.array(named) })),
  presets: z.array(named),
  defaultModel: ModelRef.optional(),
})
export type Catalog = z.infer<typeof Catalog>

/** `seesImages` is absent when the route does not say. */
export const ModelDetails = z.object({ efforts: z.array(named), seesImages: z.boolean().optional() })
export type ModelDetails = z.infer<typeof ModelDetails>

const key = z.string().trim().min(1).max(10_000)
const baseURL = z.url({ protocol: /^https?$/ })

export const NewRoute = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.enum(['deepseek', 'openai', 'anthropic', 'google']), key, baseURL: baseURL.optional() }),
  z.strictObject({
    kind: z.literal('custom'),
    id: z.string().regex(/^[a-z][a-z0-9-]{0,49}$/, 'expected lower-case letters, digits and hyphens'),
    baseURL,
    /** A local server may need none. */
    key: key.optional(),
    /** When empty, the server is asked for its models. */
    models: z.array(z.string().trim().min(1).max(200)).max(1_000).default([]),
  }),
])
export type NewRoute = z.infer<typeof NewRoute>

/** An export comes in pieces, so that a large one never stalls the host. Join the texts until `next` is absent. */
export const ExportPiece = z.object({
  filename: z.string(),
  mediaType: z.string(),
  text: z.string(),
  /** How many secrets, paths and variable names were replaced in this piece. */
  redactions: z.int(),
  next: z.int().optional(),
})
export type ExportPiece = z.infer<typeof ExportPiece>
