/** What can be done with a run in its present state. */
import { type BenchmarkRun, isActive, reachesCap, type SpendingCap } from '@dsh-works/core'
import { Button, Confirm, ExportMenu, Failure } from '@dsh-works/kit/client'
import { useMutation } from '@tanstack/react-query'
import { useState } from 'react'
import { useAction, useCall } from '../hooks.ts'
import { useText } from '../text/common.ts'
import { useRunText } from '../text/run.ts'
import { useVerdictText } from '../text/verdict.ts'
import { RescoreDialog } from '../verdict/RescoreDialog.tsx'
import { CapDialog } from './CapDialog.tsx'

type Steering = { verb: 'cancel' } | { verb: 'retry' | 'resume'; spendingCap?: SpendingCap | null }
type Verb = Steering['verb']

interface RunActionsProps {
  run: BenchmarkRun
  onRunAgain(): void
  onRescored(runId: string): void
  onDeleted(): void
}

export function RunActions({ run, onRunAgain, onRescored, onDeleted }: RunActionsProps) {
  const t = useRunText()
  const common = useText()
  const call = useCall()
  const verdict = useVerdictText()
  const { id, progress, spendingCap } = run
  const isCapped =
    spendingCap && (reachesCap(run.spent ?? 0, spendingCap.amount) || run.notices.includes('spending-unknown'))
  const [needsCap, setNeedsCap] = useState<'retry' | 'resume'>()
  const [isRescoring, setRescoring] = useState(false)
  const [isDeleting, setDeleting] = useState(false)
  const deletion = useAction('benchmark.runs/delete', onDeleted)
  const steering = useMutation({
    mutationFn: ({ verb, ...rest }: Steering) => call(`benchmark.runs/${verb}`, { id, ...rest }),
    onSuccess: () => setNeedsCap(undefined),
  })
  const steer = (verb: Verb) => ({
    small: true,
    busy: run.status === 'cancelling' || (steering.isPending && steering.variables.verb === verb),
    onClick: () => (isCapped && verb !== 'cancel' ? setNeedsCap(verb) : steering.mutate({ verb })),
  })
  return (
    <>
      <div className="dw-row">
        {isActive(run) ? (
          <Button icon="stop" {...steer('cancel')}>
            {t.stop}
          </Button>
        ) : (
          <>
            {progress.done < progress.total && (
              <Button variant="primary" icon="play" {...steer('resume')}>
                {t.resume}
              </Button>
            )}
            {progress.errors > 0 && (
              <Button variant="primary" icon="retry" {...steer('retry')}>
                {t.retry}
              </Button>
            )}
            <Button small icon="copy" onClick={onRunAgain}>
              {t.runAgain}
            </Button>
            <Button small icon="check" onClick={() => setRescoring(true)}>
              {verdict.rescore}
            </Button>
            <ExportMenu
              formats={{ html: t.htmlReport, markdown: 'Markdown', csv: 'CSV', json: 'JSON', junit: 'JUnit XML' }}
              read={(format, cursor, signal) => call('benchmark.runs/export', { id, format, cursor }, signal)}
            />
            <Button small icon="trash" onClick={() => setDeleting(true)}>
              {common.delete}
            </Button>
          </>
        )}
      </div>
      {needsCap && spendingCap ? (
        <CapDialog
          run={run}
          cap={spendingCap}
          verb={t[needsCap]}
          action={steering}
          onConfirm={cap => steering.mutate({ verb: needsCap, spendingCap: cap })}
          onClose={() => setNeedsCap(undefined)}
        />
      ) : (
        <Failure error={steering.error} />
      )}
      {isRescoring && <RescoreDialog run={run} onStarted={onRescored} onClose={() => setRescoring(false)} />}
      {isDeleting && (
        <Confirm
          title={t.deleteTitle}
          verb={common.delete}
          action={deletion}
          onConfirm={() => deletion.mutate({ id })}
          onClose={() => setDeleting(false)}
        >
          {t.deleteDetail}
        </Confirm>
      )}
    </>
  )
}
