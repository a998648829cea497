/** What the module of a check type provides. */
import type { CheckResult, TextCheck } from '@dsh-works/core'

export interface CheckContext {
  /** What the model was asked. It tells the numbers that were given from those that were found. */
  prompt?: string
  /** The token limit cut the answer off. */
  truncated?: boolean
}

export interface CheckKind<Type extends TextCheck['type']> {
  /** The result before `negate` is applied. */
  run(check: TextCheck & { type: Type }, text: string, context: CheckContext): CheckResult
  /** Throws, with the cause, when the check could never run or never pass. */
  assertUsable?(check: TextCheck & { type: Type }): void
}

const MAX_FOUND_LENGTH = 200

export function verdict(passed: boolean, found?: string): CheckResult {
  const status = passed ? 'pass' : 'fail'
  if (found === undefined) return { status }
  const shown = found.length > MAX_FOUND_LENGTH ? `${found.slice(0, MAX_FOUND_LENGTH - 1).toWellFormed()}…` : found
  return { status, found: shown }
}

export const unreadable = (found?: string): CheckResult => ({ ...verdict(false, found), status: 'unreadable' })

export const withLineFeeds = (text: string): string => text.replaceAll('\r\n', '\n')
