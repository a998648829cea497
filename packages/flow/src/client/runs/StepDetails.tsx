/** One step of a run: what it was given, what it gave, and what that took. */
import type { FlowStep } from '@dsh-works/core'
import { Button, Failure, Loaded, Notice, useOpenSession } from '@dsh-works/kit/client'
import type { ReactNode } from 'react'
import { useApi } from '../hooks.ts'
import { StatusBadge, StepSpend, useProgressText, Value } from '../parts.tsx'
import { useRunText } from '../text/runs.ts'
import { Decide } from './controls.tsx'

interface StepDetailsProps {
  runId: string
  path: string
  actions?(step: FlowStep): ReactNode
}

export function StepDetails({ runId, path, actions }: StepDetailsProps) {
  const t = useRunText()
  const progress = useProgressText()
  const openSession = useOpenSession()
  return (
    <Loaded query={useApi('flow.runs/step', { id: runId, path })}>
      {step => {
        const { status, usage, attempts = 1, sessionId } = step
        const facts = [step.model, progress(step), attempts > 1 && t.attempts(attempts), usage && t.usage(usage)]
        return (
          <>
            <div className="dw-row">
              <StatusBadge {...step} />
              <small>
                <StepSpend step={step} />
              </small>
            </div>
            {facts.some(Boolean) && <small>{facts.filter(Boolean).join(' · ')}</small>}
            {step.error && <Notice tone="error">{step.error}</Notice>}
            {status === 'skipped' && <small>{t.skippedHint}</small>}
            {(status === 'waiting' || status === 'interrupted') && <Decide runId={runId} step={step} />}
            <div className="dw-row dwf-actions">
              {sessionId && (
                <Button small busy={openSession.isPending} onClick={() => openSession.mutate(sessionId)}>
                  {t.openSession}
                </Button>
              )}
              {actions?.(step)}
            </div>
            <Failure error={openSession.error} />
            {step.text !== undefined && <Value label={t.writing} value={step.text} />}
            {status === 'done' && <Value label={t.output} value={step.value} />}
            {step.input !== undefined && status !== 'waiting' && <Value label={t.input} value={step.input} />}
          </>
        )
      }}
    </Loaded>
  )
}
