/** The steps of a run against time: those of the top flow, or the items or rounds of one node. */
import type { FlowNode } from '@dsh-works/core'
import { Button, EmptyState, Icon, PagedList } from '@dsh-works/kit/client'
import type { RunState, StepSummary } from '../../api.ts'
import { useNow, useQueryOf } from '../hooks.ts'
import { NODE_TYPES } from '../nodes.ts'
import { isOpen, StatusBadge, StepSpend } from '../parts.tsx'
import { useRunText } from '../text/runs.ts'

interface TimelineProps {
  run: RunState
  parent: string
  selected?: string
  onSelect(path: string): void
  onParent(path: string): void
}

export function Timeline({ run, parent, selected, onSelect, onParent }: TimelineProps) {
  const t = useRunText()
  const queryOf = useQueryOf()
  const now = useNow(run.finishedAt === undefined)
  const start = Date.parse(run.createdAt)
  const latest = run.steps.reduce((time, step) => Math.max(time, step.finishedAt ?? step.startedAt), now)
  const end = run.finishedAt ? Date.parse(run.finishedAt) : latest
  const share = (time: number) => `${Math.min(100, (100 * (time - start)) / Math.max(1, end - start))}%`
  const bar = (step: StepSummary) => ({
    left: share(step.startedAt),
    right: `calc(100% - ${share(step.finishedAt ?? (isOpen(step) ? end : step.startedAt))})`,
  })
  return (
    <>
      {parent && (
        <div className="dwf-crumb">
          <Button
            small
            variant="ghost"
            icon="back"
            onClick={() => onParent(parent.replace(/(?:\[\d+\]\/)?[^/]*$/, ''))}
          >
            {parent}
          </Button>
        </div>
      )}
      <PagedList
        label={t.timeline}
        rowHeight={40}
        page={range => queryOf('flow.runs/steps', { id: run.id, parent, ...range })}
        empty={<EmptyState icon="list" title={t.noSteps} />}
      >
        {step => {
          const type = (step.type === 'item' ? 'agent' : step.type) as FlowNode['type']
          return (
            <button
              type="button"
              className="dwf-step"
              aria-current={step.path === selected}
              onClick={() => onSelect(step.path)}
            >
              <span data-type={type}>
                <Icon path={NODE_TYPES[type].icon} />
                <span className="dw-ellipsis">{step.path.slice(step.parent.length)}</span>
              </span>
              <StatusBadge {...step} />
              <span className="dwf-track">
                {step.status !== 'skipped' && !step.source && <i data-status={step.status} style={bar(step)} />}
              </span>
              <small>
                <StepSpend step={step} />
              </small>
            </button>
          )
        }}
      </PagedList>
    </>
  )
}
