/** What can be seen of a run and done to it, in the Studio and in Runs alike. */
import type { FlowRun, FlowStep } from '@dsh-works/core'
import { Button, Dialog, Failure, Loaded, Notice, useToast } from '@dsh-works/kit/client'
import { useState } from 'react'
import type { RunState } from '../../api.ts'
import { ParsedField, useCodecs } from '../fields.tsx'
import { useAction, useApi } from '../hooks.ts'
import { Spend } from '../parts.tsx'
import { useRunText } from '../text/runs.ts'

export function RunSpend({ run: { createdAt, finishedAt, usage, status } }: { run: FlowRun }) {
  const end = finishedAt === undefined ? undefined : Date.parse(finishedAt)
  return <Spend startedAt={Date.parse(createdAt)} finishedAt={end} usage={usage} isRunning={status === 'running'} />
}

export function StopButton({ run }: { run: FlowRun }) {
  const toast = useToast()
  const cancel = useAction('flow/cancel')
  const stop = () => cancel.mutate({ id: run.id }, { onError: error => toast({ text: error.message, sticky: true }) })
  return (
    <Button small icon="stop" busy={cancel.isPending || run.status === 'cancelling'} onClick={stop}>
      {useRunText().stop}
    </Button>
  )
}

/** The question that a waiting step puts to a person, and their answer. */
export function Decide({ runId, step, onDecided }: { runId: string; step: FlowStep; onDecided?(): void }) {
  const t = useRunText()
  const codecs = useCodecs()
  const isApproval = step.status === 'waiting'
  const { message, value: proposed } = (isApproval ? step.input : {}) as { message?: string; value?: unknown }
  const [value, setValue] = useState(proposed)
  const [isValid, setValid] = useState(true)
  const decision = useAction('flow.runs/decide', onDecided)
  const decide = (approve: boolean) => decision.mutate({ id: runId, path: step.path, approve, value })
  const isDecided = decision.isPending || decision.isSuccess
  return (
    <div className="dw-stack dwf-decide">
      {isApproval ? (
        message && <p className="dwf-lines">{message}</p>
      ) : (
        <Notice tone="warning">{t.interruptedHint}</Notice>
      )}
      {isApproval && (
        <ParsedField
          label={t.proposed}
          hint={t.proposedHint}
          multiline
          codec={codecs.like(proposed)}
          value={value}
          onChange={setValue}
          onValidity={setValid}
        />
      )}
      <Failure error={decision.error} />
      <div className="dw-row">
        <Button
          variant="primary"
          icon={isApproval ? 'check' : 'retry'}
          disabled={!isValid || isDecided}
          onClick={() => decide(true)}
        >
          {isApproval ? t.approve : t.runAgain}
        </Button>
        <Button disabled={isDecided} onClick={() => decide(false)}>
          {isApproval ? t.reject : t.giveUp}
        </Button>
      </div>
    </div>
  )
}

function HoldDialog({ runId, path, onClose }: { runId: string; path: string; onClose(): void }) {
  return (
    <Dialog title={useRunText().holdTitle(path)} onClose={onClose}>
      <Loaded query={useApi('flow.runs/step', { id: runId, path })}>
        {step =>
          (step.status === 'waiting' || step.status === 'interrupted') && (
            <Decide runId={runId} step={step} onDecided={onClose} />
          )
        }
      </Loaded>
    </Dialog>
  )
}

/** Leads to the first step that waits for a person, at whatever depth. */
export function HoldButton({ run }: { run: RunState }) {
  const t = useRunText()
  const [path, setPath] = useState<string>()
  const [first] = run.holds
  if (!first) return null
  return (
    <>
      <Button small variant="primary" onClick={() => setPath(first.path)}>
        {t.review(first.path, run.holds.length - 1)}
      </Button>
      {run.holds.some(hold => hold.path === path) && (
        <HoldDialog runId={run.id} path={path!} onClose={() => setPath(undefined)} />
      )}
    </>
  )
}
