/** Keeps what an author wrote where a parser would change it: 1.10, 007 and TRUE are text until a schema says otherwise. */

/** A scalar whose value prints differently from the way it was written. */
export class Written {
  readonly #value: unknown
  readonly #text: string

  constructor(value: unknown, text: string) {
    this.#value = value
    this.#text = text
  }

  toJSON(): unknown {
    return this.#value
  }

  toString(): string {
    return this.#text
  }
}

export const asWritten = (value: unknown, text: string): unknown =>
  value !== null && String(value) === text ? value : new Written(value, text)

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Written)

/** A scalar as it was written. Undefined for null, a list or an object. */
export function scalarText(value: unknown): string | undefined {
  if (value instanceof Written) return value.toJSON() === null ? undefined : value.toString()
  return value === undefined || typeof value === 'object' ? undefined : String(value)
}

/** Any cell as text: empty when it is missing or null, and JSON when it is a list or an object. */
export function cellText(value: unknown): string {
  return scalarText(value) ?? (Array.isArray(value) || isRecord(value) ? JSON.stringify(value) : '')
}

export const mapValues = (record: object, change: (value: unknown, key: string) => unknown): Record<string, unknown> =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value, key)]))

/** Plain values again, at every depth. */
export function parsedValue(value: unknown): unknown {
  if (value instanceof Written) return value.toJSON()
  if (Array.isArray(value)) return value.map(parsedValue)
  return isRecord(value) ? mapValues(value, parsedValue) : value
}
