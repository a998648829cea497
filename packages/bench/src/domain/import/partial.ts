/** Cases that lost a check on the way in. Each is skipped, unless the user settles for the checks that remain. */
import type { BenchmarkCase, Check } from '@dsh-works/core'
import { listed } from './content.ts'
import type { Notes } from './notes.ts'

const isLost = (check: Check) => check.type === 'unsupported'

export const isPartial = ({ checks }: BenchmarkCase): boolean => checks.some(isLost) && !checks.every(isLost)

/** `caveat` goes into the suite's description, so that it is seen long after the import. */
export function settleLostChecks(
  given: BenchmarkCase[],
  dropsThem: boolean,
  notes: Notes,
): { cases: BenchmarkCase[]; caveat?: string } {
  const dropped = new Set<string>()
  const cases = given.map(testCase => {
    const { id, checks } = testCase
    if (!checks.some(isLost)) return testCase
    if (!isPartial(testCase)) notes.add('Cases left with no check, which are skipped', id)
    else if (!dropsThem)
      notes.add('Cases that lost a check, and are skipped unless you score them on the rest (--partial)', id)
    else {
      notes.add('Cases scored on their remaining checks alone, which may pass where promptfoo fails them', id)
      for (const { value } of checks.filter(isLost)) dropped.add(value.split(': ')[0]!)
      return { ...testCase, checks: checks.filter(check => !isLost(check)) }
    }
    return testCase
  })
  return { cases, caveat: dropped.size > 0 ? `Imported without these checks: ${listed([...dropped])}.` : undefined }
}
