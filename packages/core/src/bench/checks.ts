/** The checks that a case can make. */
import * as z from 'zod'
import { BENCH_LIMITS } from './limits.ts'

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

/** Compares character for character: space around the answer, line endings and the composition of accents all count. */
const exact = z.boolean().optional()
const ignoreCase = z.boolean().optional()

const singleChecks = [
  z.strictObject({ type: z.literal('equals'), value: text, ignoreCase, exact, ...common }),
  z.strictObject({ type: z.literal('starts-with'), value: text.pipe(z.string().min(1)), ignoreCase, exact, ...common }),
  z.strictObject({
    type: z.literal('contains'),
    value: text.pipe(z.string().min(1)),
    ignoreCase,
    exact,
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
    exact,
    ...common,
  }),
  z.strictObject({
    type: z.literal('json'),
    value: z.json().optional(),
    schema: z.record(z.string(), z.json()).optional(),
    /** Where the JSON must be: the whole answer, or any object in it. By default, it is the JSON that the answer ends on. */
    scope: z.enum(['whole', 'any-object']).optional(),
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
  z.strictObject({
    type: z.literal('label'),
    value: text,
    /** Every label that an answer may give, `value` among them. */
    options: z
      .array(text.pipe(z.string().min(1)))
      .min(2)
      .max(26),
    ...common,
  }),
  z.strictObject({
    type: z.literal('words'),
    min: z.int().nonnegative().optional(),
    max: z.int().nonnegative().optional(),
    ...common,
  }),
] as const

type Group<Type> = z.infer<z.ZodObject<typeof common>> & { type: Type; checks: TextCheck[] }
export type TextCheck = z.infer<(typeof singleChecks)[number]> | Group<'any'> | (Group<'all'> & { threshold?: number })

const members = z
  .array(z.lazy((): z.ZodType<TextCheck> => TextCheck))
  .min(1)
  .max(BENCH_LIMITS.checksPerCase)

const textChecks = [
  ...singleChecks,
  z.strictObject({ type: z.literal('any'), checks: members, ...common }),
  z.strictObject({
    type: z.literal('all'),
    checks: members,
    /** The weighted share of them that is enough; 1 by default. */
    threshold: z.number().min(0).max(1).optional(),
    ...common,
  }),
] as const

/** A check on a piece of text: the answer, a file or a command's output. */
export const TextCheck = z.discriminatedUnion('type', textChecks)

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
  z.strictObject({ type: z.literal('latency'), maxMs: z.number().nonnegative(), ...common }),
  /** Stands for what an import could not carry over. Its case is skipped for as long as it is there. */
  z.strictObject({ type: z.literal('unsupported'), value: z.string(), ...common }),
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
    /** The exit code by which the command says that it is itself broken, which is no failure of the model's. */
    errorExitCode: z.int().min(1).max(255).optional(),
    ...common,
  }),
])
export type Check = z.infer<typeof Check>
