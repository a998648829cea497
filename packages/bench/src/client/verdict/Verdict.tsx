/** Which of a run's targets the data can tell apart. */
import { type BenchmarkRun, comparisonOf, isActive, leaderboard, mainComparisons, pairCount } from '@dsh-works/core'
import { Notice, SelectField } from '@dsh-works/kit/client'
import { useState } from 'react'
import { Section, TargetName, targetOptions } from '../parts.tsx'
import { useVerdictText } from '../text/verdict.ts'
import { ComparisonCard } from './ComparisonCard.tsx'

export function Verdict({ run }: { run: BenchmarkRun }) {
  const t = useVerdictText()
  const [chosen, choose] = useState<number>()
  const { scores, targets } = run
  if (targets.length < 2 || isActive(run)) return null

  const main = mainComparisons(scores)
  const against = (a: number) =>
    leaderboard(scores).flatMap(({ target: b }) => {
      const comparison = comparisonOf(scores, a, b)
      return comparison ? [{ a, b, comparison }] : []
    })
  const shown = chosen === undefined ? main : against(chosen)
  const finished = scores.filter(({ unranked }) => !unranked.includes('incomplete'))
  const picker = main.length > 0 && main.length < pairCount(finished.length) && (
    <SelectField
      label={t.compare}
      options={targetOptions(targets.map(({ label }) => label))}
      value={String(chosen ?? main[0]!.a)}
      onChange={target => choose(Number(target))}
    />
  )
  const name = (index: number) => <TargetName index={index} label={targets[index]!.label} />
  return (
    <Section title={t.verdict} hint={t.verdictHint} aside={picker}>
      {shown.length === 0 ? (
        <Notice>{finished.length < 2 ? t.verdictWaits : t.nothingShared}</Notice>
      ) : (
        <ul className="dwb-frame dwb-comparisons">
          {shown.map(({ a, b, comparison }) => (
            <li key={`${a}/${b}`}>
              <ComparisonCard a={name(a)} b={name(b)} comparison={comparison} />
            </li>
          ))}
        </ul>
      )}
    </Section>
  )
}
