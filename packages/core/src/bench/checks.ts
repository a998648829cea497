/** The checks that a case can make. */
import * as z from 'zod'

/** A path that cannot leave the folder it is resolved against. */
export const RelativePath = z
  .string()
  .min(1)
  .max(500)
  .refine(
    path => !/^[\\/]|^[a-z]:|\0|(?:^|[\\/])\.\.(?:[\\/]|$)/i.test(path),
    'expected a relative path that stays inside its folder',
  )

const common = {
  weight: z.number().positive().max(1_000_000).optional(),
  negate: z.boolean().optional(),
  /** Shown in place of the check's own description. */
  label: z.string().max(200).optional(),
}

/** YAML reads an unquoted 42 or true as a number or a boolean. */
const text = z.union([z.string(), z.number().transform(String), z.boolean().transform(String)])

const textChecks = [
  z.strictObject({ type: z.literal('equals'), value: text, ignoreCase: z.boolean().optional(), ...common }),
  z.strictObject({
    type: z.literal('contains'),
    value: text.pipe(z.string().min(1)),
    ignoreCase: z.boolean().optional(),
    wholeWord: z.boolean().optional(),
    ...common,
  }),
  z.strictObject({
    type: z.literal('regex'),
    value: z.string().min(1).max(10_000),
    flags: z
      .string()
      .regex(/^[imsu]*$/, 'expected some of the flags i, m, s and u')
      .optional(),
    ...common,
  }),
  z.strictObject({
    type: z.literal('json'),
    value: z.json().optional(),
    schema: z.record(z.string(), z.json()).optional(),
    ...common,
  }),
  z.strictObject({
    type: z.literal('number'),
    value: z.number(),
    tolerance: z.number().nonnegative().optional(),
    ...common,
  }),
  z.strictObject({
    type: z.literal('choice'),
    value: z
      .string()
      .regex(/^[a-z]$/i, 'expected one letter')
      .toUpperCase(),
    /** The options' texts, A first, so that an answer given in words is read too. */
    options: z.array(text).min(2).max(26).optional(),
    ...common,
  }),
] as const

/** A check on a piece of text: the answer, a file or a command's output. */
export const TextCheck = z.discriminatedUnion('type', textChecks)
export type TextCheck = z.infer<typeof TextCheck>

export const Check = z.discriminatedUnion('type', [
  ...textChecks,
  z.strictObject({
    type: z.literal('rubric'),
    /** What the run's judge is to grade the answer by. */
    value: z.string().min(1).max(100_000),
    /** The lowest score that passes; 0.5 by default. */
    threshold: z.number().min(0).max(1).optional(),
    ...common,
  }),
  z.strictObject({ type: z.literal('file'), path: RelativePath, expect: TextCheck.optional(), ...common }),
  z.strictObject({
    type: z.literal('tool-call'),
    /** Any tool when absent. */
    name: z.string().min(1).optional(),
    /** Made on the call's arguments, as JSON text. */
    expect: TextCheck.optional(),
    ...common,
  }),
  z.strictObject({
    type: z.literal('command'),
    command: z.string().min(1).max(20_000),
    /** Made on standard output, after an exit code of 0. */
    expect: TextCheck.optional(),
    timeoutSeconds: z.number().positive().max(600).optional(),
    ...common,
  }),
])
export type Check = z.infer<typeof Check>
