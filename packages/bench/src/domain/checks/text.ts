/** Checks on a piece of text. A new type is a module beside this one and a line in `KINDS`. */
import { type Check, type CheckResult, messageOf, type TextCheck, WorksError } from '@dsh-works/core'
import { choice } from './choice.ts'
import { contains } from './contains.ts'
import { equals } from './equals.ts'
import { groupKinds } from './groups.ts'
import { json } from './json.ts'
import type { CheckContext, CheckKind } from './kind.ts'
import { label } from './label.ts'
import { number } from './number.ts'
import { regex } from './regex.ts'
import { startsWith } from './starts-with.ts'
import { words } from './words.ts'

const KINDS: { [Type in TextCheck['type']]: CheckKind<Type> } = {
  equals,
  contains,
  regex,
  json,
  number,
  choice,
  label,
  'starts-with': startsWith,
  words,
  ...groupKinds(checkText, assertUsable),
}

export const isTextCheck = (check: Check): check is TextCheck => Object.hasOwn(KINDS, check.type)

const kindOf = <Type extends TextCheck['type']>({ type }: { type: Type }): CheckKind<Type> => KINDS[type]

const NEGATED = { pass: 'fail', fail: 'pass', unreadable: 'unreadable', pending: 'pending' } as const

/** Throws when the check runs out of time, which says nothing about the answer. */
export function checkText(check: TextCheck, text: string, context: CheckContext = {}): CheckResult {
  const result = kindOf(check).run(check, text, context)
  return check.negate ? { ...result, status: NEGATED[result.status] } : result
}

/** Throws an `invalid` failure for a check that could never run or never pass. */
export function assertUsable(check: TextCheck): void {
  try {
    kindOf(check).assertUsable?.(check)
  } catch (error) {
    throw new WorksError('invalid', messageOf(error))
  }
}
