/** Small pieces that both the board and a card's page show. */
import type { TaskCheck, TaskImage } from '@dsh-works/core'
import { Badge, count, type Tone, useLanguage } from '@dsh-works/kit/client'
import { useQuery } from '@tanstack/react-query'
import { useQueryOf } from './hooks.ts'
import { useText } from './text/common.ts'

export const STATUS_TONES = {
  initialized: 'neutral',
  running: 'info',
  review: 'warning',
  completed: 'success',
  failed: 'error',
} satisfies Record<string, Tone>

export function LineCounts({ added, removed }: { added: number; removed: number }) {
  return (
    <span className="dwt-counts">
      <ins data-tone="success">+{count(added)}</ins>
      <del data-tone="error">−{count(removed)}</del>
    </span>
  )
}

export function CheckBadge({ outcome }: Pick<TaskCheck, 'outcome'>) {
  const tone = outcome === 'passed' ? 'success' : outcome === 'stopped' ? 'neutral' : 'error'
  return <Badge tone={tone}>{useText().checks[outcome]}</Badge>
}

export function Time({ at }: { at: string }) {
  const locale = useLanguage() === 'zh' ? 'zh-CN' : undefined
  return <time dateTime={at}>{new Date(at).toLocaleString(locale, { dateStyle: 'medium', timeStyle: 'short' })}</time>
}

export function Picture({ image }: { image: TaskImage }) {
  const { data, error } = useQuery({ ...useQueryOf()('taskBoard/image', { id: image.id }), staleTime: Infinity })
  if (!data) return <small title={error?.message}>{image.name}</small>
  return <img src={`data:${image.mediaType};base64,${data.data}`} alt={image.name} />
}
