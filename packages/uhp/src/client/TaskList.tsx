/** Every client's tasks, newest first. Each opens as the DSH session that it ran in. */
import { Badge, Button, count, EmptyState, Failure, PagedList, type Tone, useOpenSession } from '@dsh-works/kit/client'
import type { TaskRow } from '../api.ts'
import { useAction, useQueryOf } from './hooks.ts'
import { useTime } from './parts.tsx'
import { useText } from './text.ts'

const TONES: Record<TaskRow['status'], Tone> = {
  in_progress: 'info',
  completed: 'success',
  incomplete: 'warning',
  failed: 'error',
  cancelled: 'neutral',
}

export function TaskList({ onOpened }: { onOpened?(): void }) {
  const t = useText()
  const time = useTime()
  const queryOf = useQueryOf()
  const open = useOpenSession()
  const cancel = useAction('uhp.tasks/cancel')

  function row({ id, sessionId, title, client, status, model, createdAt, totalTokens, problem }: TaskRow) {
    const facts = [client, time(createdAt), totalTokens !== undefined && t.tokensUsed(count(totalTokens)), model]
      .filter(Boolean)
      .join(' · ')
    return (
      <div className="uhp-item">
        <div className="dw-grow">
          <p className="dw-ellipsis" title={title}>
            {title}
          </p>
          <p className="dw-small dw-ellipsis" title={facts}>
            {facts}
          </p>
          {problem && <p className="dw-small uhp-problem">{problem}</p>}
        </div>
        <Badge tone={TONES[status]}>{t.statuses[status]}</Badge>
        {status === 'in_progress' && (
          <Button small aria-label={`${t.stop} ${title}`} onClick={() => cancel.mutate({ id })}>
            {t.stop}
          </Button>
        )}
        <Button
          small
          aria-label={`${t.open} ${title}`}
          onClick={() => open.mutate(sessionId, { onSuccess: () => onOpened?.() })}
        >
          {t.open}
        </Button>
      </div>
    )
  }

  return (
    <div className="uhp-tasks">
      <Failure error={open.error ?? cancel.error} />
      <PagedList
        label={t.tabs.tasks}
        page={range => queryOf('uhp.tasks/list', range)}
        rowHeight={57}
        empty={<EmptyState icon="list" title={t.noTasks} detail={t.noTasksDetail} />}
      >
        {row}
      </PagedList>
    </div>
  )
}
