/** What a view shows in place of its content: empty, loading or failed. */
import { messageOf, WorksError } from '@dsh-works/core'
import type { UseQueryResult } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { useKitText } from '../kit-text.ts'
import { Button } from './Button.tsx'
import { Icon, type IconName } from './Icon.tsx'

interface EmptyStateProps {
  icon: IconName
  title: string
  detail?: string
  /** The way onward, usually a button. */
  children?: ReactNode
}

export function EmptyState({ icon, title, detail, children }: EmptyStateProps) {
  return (
    <div className="dw-state">
      <Icon name={icon} size={28} />
      <strong>{title}</strong>
      {detail && <p>{detail}</p>}
      {children}
    </div>
  )
}

export function LoadingState() {
  return (
    <output className="dw-state dw-loading">
      <span className="dw-spinner" />
      {useKitText().loading}
    </output>
  )
}

export function ErrorState({ error, onRetry }: { error: unknown; onRetry?(): void }) {
  const t = useKitText()
  return (
    <div role="alert">
      <EmptyState icon="warning" title={t.failed} detail={messageOf(error)}>
        {onRetry && <Button onClick={onRetry}>{t.tryAgain}</Button>}
      </EmptyState>
    </div>
  )
}

/** Shows a query's data. What is on screen stays there while the host is away, but not once it is known to be gone. */
export function Loaded<Data>({ query, children }: { query: UseQueryResult<Data>; children(data: Data): ReactNode }) {
  const { data, error, refetch } = query
  const isGone = error instanceof WorksError && error.code === 'not-found'
  if (data !== undefined && !isGone) return children(data)
  return error ? <ErrorState error={error} onRetry={() => void refetch()} /> : <LoadingState />
}
