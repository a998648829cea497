/** Several checks as one: any of them passes, or all of them, or a weighted share. */
import { type CheckResult, type TextCheck, weightedScore } from '@dsh-works/core'
import { type CheckContext, type CheckKind, unreadable, verdict } from './kind.ts'

/** A group is made of the other kinds, so it is handed the functions that know them all. */
export function groupKinds(
  checkText: (check: TextCheck, text: string, context: CheckContext) => CheckResult,
  assertMemberUsable: (check: TextCheck) => void,
): { any: CheckKind<'any'>; all: CheckKind<'all'> } {
  const kind = (isEnough: (share: number, threshold?: number) => boolean) => ({
    run({ checks, threshold }: { checks: TextCheck[]; threshold?: number }, text: string, context: CheckContext) {
      const results = checks.map(check => checkText(check, text, context))
      if (results.every(({ status }) => status === 'unreadable')) return unreadable(results[0]!.found)
      const passed = results.filter(({ status }) => status === 'pass').length
      return verdict(isEnough(weightedScore(checks, results)!, threshold), `${passed}/${checks.length}`)
    },
    assertUsable: ({ checks }: { checks: TextCheck[] }) => checks.forEach(assertMemberUsable),
  })
  return { any: kind(share => share > 0), all: kind((share, threshold = 1) => share >= threshold) }
}
