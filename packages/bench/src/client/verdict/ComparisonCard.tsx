/** One comparison in words: who is ahead, on what evidence, and what would settle it. */
import type { Comparison } from '@dsh-works/core'
import { Badge, type Tone } from '@dsh-works/kit/client'
import type { ReactNode } from 'react'
import { casesToSettle, formatGap, formatP } from '../../domain/reports/verdict-words.ts'
import { useVerdictText } from '../text/verdict.ts'

const TONES: Record<Comparison['verdict'], Tone> = { better: 'success', worse: 'error', 'too-close': 'neutral' }

export function ComparisonCard({ a, b, comparison }: { a: ReactNode; b: ReactNode; comparison: Comparison }) {
  const t = useVerdictText()
  const { verdict, basis, difference, cases, ahead, behind, leftOut, pValue } = comparison
  const more = casesToSettle(comparison)
  const evidence = [
    difference === 0 ? t.level(t.bases[basis]) : t.gap(formatGap(difference), difference > 0, t.bases[basis]),
    t.tally(ahead, behind, cases, formatP(pValue)),
    leftOut > 0 && t.leftOut(leftOut),
    verdict === 'too-close' && (more ? t.moreCases(more) : t.inseparable),
  ]
  return (
    <div className="dwb-comparison">
      <div className="dw-row">
        {a}
        <span className="dw-muted">{t.relations[verdict]}</span>
        {b}
      </div>
      <Badge tone={TONES[verdict]}>{t.badges[verdict]}</Badge>
      <small>{evidence.filter(Boolean).join(t.betweenSentences)}</small>
    </div>
  )
}
