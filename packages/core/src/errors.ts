/** Expected failures. They cross the wire as values with a code, and are thrown again on the other side. */
import type * as z from 'zod'

export type FailureCode =
  /** The request, or a file in it, is wrong; the message names the cause. */
  | 'invalid'
  | 'not-found'
  /** The thing exists, but its state does not allow this. */
  | 'conflict'
  /** The plugin, its store or the host cannot be reached. */
  | 'unavailable'
  | 'internal'

export class WorksError extends Error {
  /** By name, since each plugin bundles its own copy of this class and may catch another's. */
  static override [Symbol.hasInstance](value: unknown): value is WorksError {
    return value instanceof Error && value.name === 'WorksError'
  }

  override readonly name = 'WorksError'
  readonly code: FailureCode

  constructor(code: FailureCode, message: string) {
    super(message)
    this.code = code
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error))

const SHOWN_ISSUES = 5

/** Parses `value`, or throws an `invalid` failure that gives the place and cause of the first problems. */
export function parseOrRefuse<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  what: string,
): z.output<Schema> {
  const parsed = schema.safeParse(value)
  if (parsed.success) return parsed.data
  const { issues } = parsed.error
  const shown = issues.slice(0, SHOWN_ISSUES).map(({ path, message }) => {
    const place = path.map(step => (typeof step === 'number' ? `[${step}]` : `.${String(step)}`)).join('')
    return place ? `${place.replace(/^\./, '')}: ${message}` : message
  })
  if (issues.length > SHOWN_ISSUES) shown.push(`and ${issues.length - SHOWN_ISSUES} more`)
  throw new WorksError('invalid', `${what} is not valid. ${shown.join('; ')}`)
}
