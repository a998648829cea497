/** Settles the scalars of a suite file: a field that holds text gets the text that its author wrote. */
import { refusal } from '@dsh-works/kit/documents/text'
import { losesDigits } from './expected-numbers.ts'
import { isRecord, mapValues, parsedValue, scalarText, Written } from '@dsh-works/kit/documents/scalars'

type Settle = (value: unknown) => unknown

const text: Settle = value => scalarText(value) ?? parsedValue(value)
const each =
  (settle: Settle): Settle =>
  value =>
    Array.isArray(value) ? value.map(item => settle(item)) : parsedValue(value)
const values =
  (settle: Settle): Settle =>
  value =>
    isRecord(value) ? mapValues(value, settle) : parsedValue(value)
const fields =
  (known: Record<string, Settle>): Settle =>
  value =>
    isRecord(value)
      ? mapValues(value, (field, name) => (Object.hasOwn(known, name) ? known[name]! : parsedValue)(field))
      : parsedValue(value)

/** A variable is printed into the prompt, so 1.10 must not become 1.1. Other numbers stay numbers. */
const variable: Settle = value =>
  value instanceof Written && typeof value.toJSON() === 'number' ? value.toString() : parsedValue(value)

/** In a text check, even `null` is the word. */
const literal: Settle = value => (value instanceof Written ? value.toString() : text(value))

export function settleSuite(document: unknown, filename: string): unknown {
  const check: Settle = value => {
    if (!isRecord(value)) return parsedValue(value)
    const written = String(value.value instanceof Written && value.value)
    if (value.type === 'number' && !value.tolerance && losesDigits(written)) {
      throw refusal(filename, `${written} has more digits than a number check holds. Use "contains" with "wholeWord".`)
    }
    const holdsText = value.type !== 'number' && value.type !== 'json'
    const known = {
      label: text,
      path: text,
      name: text,
      command: text,
      options: each(literal),
      expect: check,
      checks: each(check),
    }
    return fields(holdsText ? { ...known, value: literal } : known)(value)
  }
  const settleCase = fields({
    id: literal,
    title: text,
    prompt: text,
    system: text,
    history: each(fields({ content: literal })),
    rubric: text,
    reference: text,
    vars: values(variable),
    checks: each(check),
    agent: fields({ folder: text, files: values(text) }),
    checkerFiles: values(text),
  })
  return fields({ name: text, description: text, cases: each(settleCase) })(document)
}
