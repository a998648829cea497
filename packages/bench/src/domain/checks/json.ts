/** The text holds JSON, which may have to equal a value or fit a schema. */
import { findJson, jsonObjectsIn, wholeJson } from '@dsh-works/kit/json/find'
import { schemaComplaint, validatorFor } from '@dsh-works/kit/json/schema'
import { type CheckKind, unreadable, verdict } from './kind.ts'

/** Unlike `isDeepStrictEqual`, this takes -0 for 0. */
function isSame(expected: unknown, actual: unknown): boolean {
  if (typeof expected !== 'object' || typeof actual !== 'object' || !expected || !actual) return expected === actual
  const entries = Object.entries(expected)
  return (
    Array.isArray(expected) === Array.isArray(actual) &&
    entries.length === Object.keys(actual).length &&
    entries.every(([key, value]) => Object.hasOwn(actual, key) && isSame(value, Reflect.get(actual, key)))
  )
}

export const json: CheckKind<'json'> = {
  run({ value, schema, negate, scope }, text) {
    const candidates =
      scope === 'any-object' ? jsonObjectsIn(text) : [(scope ? wholeJson : findJson)(text) ?? []].flat()
    // A check that says where the JSON must be, or only "no JSON", has read all it needs when there is none.
    let result = scope || (negate && value === undefined && !schema) ? verdict(false) : unreadable()
    for (const found of candidates) {
      const complaint = schema && schemaComplaint(schema, found)
      result = complaint
        ? verdict(false, complaint)
        : verdict(value === undefined || isSame(value, found.value), found.source)
      if (result.status === 'pass') break
    }
    return result
  },
  assertUsable({ schema }) {
    if (schema) validatorFor(schema)
  },
}
