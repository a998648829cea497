/** Small signs of how things stand. */
import type { ReactNode } from 'react'
import { Icon } from './Icon.tsx'

export type Tone = 'neutral' | 'info' | 'success' | 'warning' | 'error'

export function Badge({ tone = 'neutral', children }: { tone?: Tone; children: ReactNode }) {
  return (
    <span className="dw-badge" data-tone={tone}>
      {children}
    </span>
  )
}

export function Notice({ tone = 'neutral', children }: { tone?: Tone; children: ReactNode }) {
  const isUrgent = tone === 'warning' || tone === 'error'
  return (
    <div className="dw-notice" data-tone={tone} role={isUrgent ? 'alert' : 'note'}>
      <Icon name={isUrgent ? 'warning' : 'info'} />
      <div>{children}</div>
    </div>
  )
}

/** The cause of a failed action, beside the control that started it. */
export function Failure({ error }: { error: Error | null | undefined }) {
  return error ? <Notice tone="error">{error.message}</Notice> : null
}

export function Progress({ label, done, total }: { label: string; done: number; total: number }) {
  return <progress className="dw-progress" aria-label={label} value={done} max={total} />
}
