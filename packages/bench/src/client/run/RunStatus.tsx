/** A run's state and time, as the list and the run's own page both show them. */
import type { BenchmarkRun } from '@dsh-works/core'
import { Badge, type Tone, useLanguage } from '@dsh-works/kit/client'
import { useRunText } from '../text/run.ts'

const TONES: Record<BenchmarkRun['status'], Tone> = {
  running: 'info',
  cancelling: 'info',
  completed: 'success',
  cancelled: 'neutral',
  failed: 'error',
}

export function RunStatus({ run }: { run: BenchmarkRun }) {
  const t = useRunText()
  const { errors } = run.progress
  return (
    <>
      <Badge tone={TONES[run.status]}>{t.statuses[run.status]}</Badge>
      {errors > 0 && <Badge tone="warning">{t.errors(errors)}</Badge>}
    </>
  )
}

export function StartTime({ run }: { run: BenchmarkRun }) {
  const text = new Date(run.createdAt).toLocaleString(useLanguage(), { dateStyle: 'medium', timeStyle: 'short' })
  return <time dateTime={run.createdAt}>{text}</time>
}
