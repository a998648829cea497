/** Outcomes, told apart by shape as well as colour. */
import type { Outcome } from '@dsh-works/core'
import { Badge, Icon, type Tone } from '@dsh-works/kit/client'
import { useResultText } from '../text/results.ts'

export type Mark = Outcome | 'pending'

const LOOKS: Record<Mark, { tone: Tone; path: string }> = {
  pass: { tone: 'success', path: 'm3.5 8.5 3 3 6-6.5' },
  fail: { tone: 'error', path: 'm4.5 4.5 7 7m0-7-7 7' },
  unreadable: { tone: 'info', path: 'M5.5 5.5a2.5 2.5 0 1 1 3.75 2.17C8.5 8.1 8 8.6 8 9.5M8 12.75v.1' },
  error: { tone: 'warning', path: 'M8 3.25v6M8 12.75v.1' },
  skipped: { tone: 'neutral', path: 'M4.5 8h7' },
  pending: { tone: 'neutral', path: 'M8 8v.1' },
}

export const MARKS = Object.keys(LOOKS) as Mark[]

export function OutcomeMark({ mark }: { mark: Mark }) {
  const { tone, path } = LOOKS[mark]
  return (
    <span className="dwb-mark" data-tone={tone} title={useResultText().marks[mark]}>
      <Icon path={path} size={12} />
    </span>
  )
}

export function OutcomeBadge({ mark }: { mark: Mark }) {
  return <Badge tone={LOOKS[mark].tone}>{useResultText().marks[mark]}</Badge>
}
