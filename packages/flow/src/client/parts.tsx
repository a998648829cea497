/** Small pieces that several of Flow's views share. */
import { type FlowRunStatus, type FlowStep, totalTokens, formatDuration, type Usage } from '@dsh-works/core'
import { Badge, IconButton, type Tone, useLanguage, useToast } from '@dsh-works/kit/client'
import type { StepSummary } from '../api.ts'
import { useNow } from './hooks.ts'
import { useText } from './text/common.ts'

type Status = FlowRunStatus | FlowStep['status']

/** More would slow the page. Copying gives all of it. */
const SHOWN_CHARS = 50_000

const TONES: Partial<Record<Status, Tone>> = {
  running: 'info',
  waiting: 'warning',
  interrupted: 'warning',
  done: 'success',
  completed: 'success',
  failed: 'error',
}

export function StatusBadge({ status, source, rejected }: { status: Status } & Pick<FlowStep, 'source' | 'rejected'>) {
  const t = useText()
  const word = rejected ? t.rejected : source && status === 'done' ? t.sources[source] : t.statuses[status]
  return <Badge tone={rejected ? 'neutral' : TONES[status]}>{word}</Badge>
}

export const isOpen = ({ status }: Pick<FlowStep, 'status'>): boolean =>
  status === 'running' || status === 'waiting' || status === 'interrupted'

/** Time and tokens. The time goes on while `isRunning`. */
export function Spend(props: { startedAt: number; finishedAt?: number; usage?: Usage; isRunning: boolean }) {
  const { startedAt, finishedAt, usage, isRunning } = props
  const t = useText()
  const now = useNow(isRunning)
  const elapsed = (finishedAt ?? (isRunning && now - startedAt >= 1_000 ? now : NaN)) - startedAt
  const tokens = totalTokens(usage)
  return [elapsed >= 0 && formatDuration(elapsed), tokens > 0 && t.tokens(tokens)].filter(Boolean).join(' · ')
}

export const StepSpend = ({ step }: { step: StepSummary }) => <Spend {...step} isRunning={step.status === 'running'} />

export function useProgressText() {
  const t = useText()
  return ({ type, progress }: StepSummary) =>
    progress && (type === 'subflow' ? t.rounds(progress.done, progress.total) : t.items(progress))
}

export const valueText = (value: unknown): string =>
  typeof value === 'string' ? value : JSON.stringify(value ?? null, null, 2)

export function Value({ label, value }: { label: string; value: unknown }) {
  const t = useText()
  const toast = useToast()
  const text = valueText(value)
  const copy = () =>
    navigator.clipboard.writeText(text).then(
      () => toast({ text: t.copied }),
      (error: Error) => toast({ text: error.message }),
    )
  return (
    <section className="dwf-value" aria-label={label}>
      <header>
        <h4 className="dw-ellipsis">{label}</h4>
        <IconButton icon="copy" label={t.copy} onClick={() => void copy()} />
      </header>
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls, so the keyboard must reach it */}
      <pre tabIndex={0} data-prose={typeof value === 'string'}>
        {text.slice(0, SHOWN_CHARS)}
      </pre>
      {text.length > SHOWN_CHARS && <small>{t.moreChars(text.length - SHOWN_CHARS)}</small>}
    </section>
  )
}

export function When({ at }: { at: string }) {
  const text = new Date(at).toLocaleString(useLanguage(), { dateStyle: 'medium', timeStyle: 'short' })
  return <time dateTime={at}>{text}</time>
}
