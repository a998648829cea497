/** Every run, newest first. */
import { Button, EmptyState, PagedList } from '@dsh-works/kit/client'
import { useQueryOf } from '../hooks.ts'
import { StatusBadge, When } from '../parts.tsx'
import { useRunText } from '../text/runs.ts'
import { RunSpend } from './controls.tsx'

export function RunList({ onOpen, onStudio }: { onOpen(id: string): void; onStudio(): void }) {
  const t = useRunText()
  const queryOf = useQueryOf()
  const empty = (
    <EmptyState icon="play" title={t.noRuns} detail={t.noRunsDetail}>
      <Button onClick={onStudio}>{t.toStudio}</Button>
    </EmptyState>
  )
  return (
    <div className="dwf-run-list">
      <PagedList label={t.allRuns} rowHeight={60} page={range => queryOf('flow.runs/list', range)} empty={empty}>
        {run => (
          <button type="button" className="dwf-run-row" onClick={() => onOpen(run.id)}>
            <span className="dw-grow">
              <strong className="dw-ellipsis">{run.only ? `${run.name} › ${run.only}` : run.name}</strong>
              <small className="dw-ellipsis">
                <When at={run.createdAt} />
                {run.failure && ` · ${run.failure}`}
              </small>
            </span>
            <small>
              <RunSpend run={run} />
            </small>
            <StatusBadge status={run.status} />
          </button>
        )}
      </PagedList>
    </div>
  )
}
