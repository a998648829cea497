import * as z from 'zod'

export const id = z.string().min(1).max(200)
export const byId = z.strictObject({ id })
export const nothing = z.strictObject({})
export const page = { offset: z.int().nonnegative().default(0), limit: z.int().min(1).max(500).default(100) }
