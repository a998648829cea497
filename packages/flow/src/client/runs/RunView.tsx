/** One run: its outputs, its timeline, the graph that it ran, and each step's input and output. */
import { type FlowBundle, isFlowRunOver } from '@dsh-works/core'
import {
  Button,
  Confirm,
  EmptyState,
  ExportMenu,
  Failure,
  IconButton,
  Loaded,
  Notice,
  Tabs,
} from '@dsh-works/kit/client'
import { ReactFlowProvider } from '@xyflow/react'
import { useMemo, useState } from 'react'
import type { RunState } from '../../api.ts'
import { withPositions } from '../../domain/layout.ts'
import { Canvas, type Selection } from '../canvas/Canvas.tsx'
import { useAction, useApi, useCall } from '../hooks.ts'
import { StatusBadge, Value, When } from '../parts.tsx'
import { useText } from '../text/common.ts'
import { useRunText } from '../text/runs.ts'
import { HoldButton, RunSpend, StopButton } from './controls.tsx'
import { StepDetails } from './StepDetails.tsx'
import { Timeline } from './Timeline.tsx'

interface RunViewProps {
  id: string
  onOpenRun(id?: string): void
  onOpenFlow(id: string): void
}

interface GraphProps {
  run: RunState
  bundle: FlowBundle
  selection: Selection
  onSelect: Parameters<typeof Canvas>[0]['onSelect']
}

function RunGraph({ run, bundle, ...selecting }: GraphProps) {
  const flow = useMemo(() => withPositions(bundle), [bundle])
  const overlay = useMemo(
    () => ({
      steps: new Map(run.steps.map(step => [step.path, step])),
      isRunOver: isFlowRunOver(run),
      flowName: (key: string) => bundle.subflows?.[key]?.name,
    }),
    [run, bundle],
  )
  return (
    <div className="dwf-stage">
      <ReactFlowProvider>
        <Canvas flow={flow} overlay={overlay} {...selecting} />
      </ReactFlowProvider>
    </div>
  )
}

function Heading({ run, onOpenRun, onOpenFlow }: Omit<RunViewProps, 'id'> & { run: RunState }) {
  const t = useRunText()
  const common = useText()
  const call = useCall()
  const { id, flowId } = run
  const [isDeleting, setDeleting] = useState(false)
  const hasFlow = useApi('flow/list', {}).data?.some(flow => flow.id === flowId)
  const retry = useAction('flow/run', next => onOpenRun(next.id))
  const recover = useAction('flow.runs/recover', flow => onOpenFlow(flow.id))
  const deletion = useAction('flow.runs/delete', () => onOpenRun())
  const isOver = isFlowRunOver(run)
  return (
    <>
      <div className="dwf-toolbar">
        <IconButton icon="back" label={t.allRuns} onClick={() => onOpenRun()} />
        <h2 className="dwf-title dw-ellipsis">{run.name}</h2>
        <StatusBadge status={run.status} />
        <span className="dw-grow" />
        <HoldButton run={run} />
        {!isOver && <StopButton run={run} />}
        {isOver && run.status !== 'completed' && (
          <Button
            small
            icon="retry"
            title={t.retryHint}
            busy={retry.isPending}
            onClick={() => retry.mutate({ from: id, only: run.only })}
          >
            {t.retry}
          </Button>
        )}
        {hasFlow && (
          <Button small onClick={() => onOpenFlow(flowId!)}>
            {t.openFlow}
          </Button>
        )}
        <Button small title={t.recoverHint} busy={recover.isPending} onClick={() => recover.mutate({ id })}>
          {t.recover}
        </Button>
        <ExportMenu
          formats={{ json: 'JSON' }}
          read={(_format, cursor, signal) => call('flow.runs/export', { id, cursor }, signal)}
        />
        {isOver && <IconButton icon="trash" label={t.deleteRun} onClick={() => setDeleting(true)} />}
      </div>
      <div className="dwf-notices dwf-lines">
        <small className="dwf-facts">
          <When at={run.createdAt} />
          <span>
            <RunSpend run={run} />
          </span>
          <span>{common.permissions[run.permission]}</span>
          <code className="dw-ellipsis" title={run.cwd}>
            {run.cwd}
          </code>
        </small>
        {run.failure && <Notice tone="error">{run.failure}</Notice>}
        <Failure error={retry.error ?? recover.error} />
      </div>
      {isDeleting && (
        <Confirm
          title={t.deleteRun}
          verb={common.delete}
          action={deletion}
          onConfirm={() => deletion.mutate({ id })}
          onClose={() => setDeleting(false)}
        >
          {t.deleteRunDetail}
        </Confirm>
      )}
    </>
  )
}

function Run({ run, ...ways }: Omit<RunViewProps, 'id'> & { run: RunState }) {
  const t = useRunText()
  const common = useText()
  const [tab, setTab] = useState<'timeline' | 'outputs' | 'graph'>('timeline')
  const [parent, setParent] = useState('')
  const [selection, select] = useState<Selection>(new Set())
  const graph = useApi('flow.runs/graph', { id: run.id })
  const [picked] = selection
  const path = picked?.includes('[') || run.steps.some(step => step.path === picked) ? picked : undefined
  const outputs = Object.entries(run.outputs)
  return (
    <>
      <Heading run={run} {...ways} />
      <div className="dwf-split">
        <div className="dwf-main">
          <Tabs
            label={run.name}
            tabs={(['timeline', 'outputs', 'graph'] as const).map(id => ({ id, content: t[id] }))}
            value={tab}
            onChange={setTab}
          />
          {tab === 'timeline' && (
            <Timeline
              run={run}
              parent={parent}
              selected={path}
              onSelect={next => select(new Set([next]))}
              onParent={setParent}
            />
          )}
          {tab === 'outputs' && (
            <div className="dwf-side-body">
              {outputs.length === 0 && <EmptyState icon="list" title={t.noOutputs} />}
              {outputs.map(([node, value]) => (
                <Value key={node} label={node} value={value} />
              ))}
            </div>
          )}
          {tab === 'graph' && (
            <Loaded query={graph}>
              {({ bundle }) => <RunGraph run={run} bundle={bundle} selection={selection} onSelect={select} />}
            </Loaded>
          )}
        </div>
        {path && tab !== 'outputs' && (
          <aside className="dwf-side" aria-label={path}>
            <header>
              <h3 className="dw-grow dw-ellipsis">{path}</h3>
              <IconButton icon="close" label={common.close} onClick={() => select(new Set())} />
            </header>
            <div className="dwf-side-body">
              <StepDetails
                key={path}
                runId={run.id}
                path={path}
                actions={({ progress, type }) =>
                  progress && (
                    <Button small icon="list" onClick={() => (setParent(path), setTab('timeline'))}>
                      {type === 'subflow' ? t.showRounds : t.showItems}
                    </Button>
                  )
                }
              />
            </div>
          </aside>
        )}
      </div>
    </>
  )
}

export function RunView({ id, ...ways }: RunViewProps) {
  return <Loaded query={useApi('flow.runs/get', { id })}>{run => <Run run={run} {...ways} />}</Loaded>
}
