/** What the built-in cases are written with. */
import type { Check } from '@dsh-works/core'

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
export const field = (name: string, schema: Record<string, Json>, label: string, weight = 1): Check => ({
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
