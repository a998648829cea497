/** What the built-in cases are written with. */
import type { Check, TextCheck } from '@dsh-works/core'

type Json = Exclude<Extract<Check, { type: 'json' }>['value'], undefined>

/**
 * A block of text, indented to suit the code around it, as a file with a final newline. It is raw, so that source code
 * keeps its backslashes; only a backtick and a `${` need one of their own.
 */
export function text(strings: TemplateStringsArray, ...values: (string | number)[]): string {
  const indent = /^\n( *)/.exec(strings.raw[0] ?? '')?.[1] ?? ''
  const raw = strings.raw.map(part => part.replaceAll(`\n${indent}`, '\n').replace(/\\(`|\$\{)/g, '$1'))
  return `${String.raw({ raw }, ...values)
    .slice(1)
    .trimEnd()}\n`
}

/** Like `text`, for a prompt: no final newline, and a line that ends in a backslash runs on into the next. */
export const prose = (strings: TemplateStringsArray, ...values: (string | number)[]): string =>
  text(strings, ...values)
    .replace(/\\\n */g, '')
    .trimEnd()

/** One field of a JSON answer, so that each field earns its own credit. */
export const field = (name: string, schema: Record<string, Json>, label: string, weight = 1): TextCheck => ({
  type: 'json',
  schema: { type: 'object', required: [name], properties: { [name]: schema } },
  label,
  weight,
})

/** The schema of a list that holds exactly these items, in any order. */
export const setOf = (...items: (string | number)[]): Record<string, Json> => ({
  type: 'array',
  items: { enum: items },
  minItems: items.length,
  uniqueItems: true,
})

/** Makes a check on a file in place of the answer. */
export const inFile = (path: string, { label, weight, ...expect }: TextCheck): Check => ({
  type: 'file',
  path,
  expect,
  label: label ?? path,
  weight: weight ?? 1,
})

/** One check for each of the named files, which together weigh 1. */
export const unchanged = <Path extends string>(files: Record<Path, string>, ...paths: NoInfer<Path>[]): Check[] =>
  paths.map(path =>
    inFile(path, { type: 'equals', value: files[path], label: `${path} is unchanged`, weight: 1 / paths.length }),
  )

export const lines = (rows: string[]): string => `${rows.join('\n')}\n`

export const jsonFile = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`

/** Whole numbers below a bound, in the same order on every machine, for data that is too long to write out. */
export function seeded(seed: number): (bound: number) => number {
  let state = seed
  return bound => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0
    return Math.floor((state / 2 ** 32) * bound)
  }
}
