/** What can be done with a run in its present state. */
import { type BenchmarkRun, isActive } from '@dsh-works/core'
import { Button, Confirm, ExportMenu, Failure } from '@dsh-works/kit/client'
import { useMutation } from '@tanstack/react-query'
import { useState } from 'react'
import { useAction, useCall } from '../hooks.ts'
import { useText } from '../text/common.ts'
import { useRunText } from '../text/run.ts'

type Verb = 'cancel' | 'retry' | 'resume'

interface RunActionsProps {
  run: BenchmarkRun
  onRunAgain(): void
  onDeleted(): void
}

export function RunActions({ run, onRunAgain, onDeleted }: RunActionsProps) {
  const t = useRunText()
  const common = useText()
  const call = useCall()
  const { id, progress } = run
  const [isDeleting, setDeleting] = useState(false)
  const deletion = useAction('benchmark.runs/delete', onDeleted)
  const steering = useMutation({ mutationFn: (verb: Verb) => call(`benchmark.runs/${verb}`, { id }) })
  const steer = (verb: Verb) => ({
    small: true,
    busy: run.status === 'cancelling' || (steering.isPending && steering.variables === verb),
    onClick: () => steering.mutate(verb),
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
            <ExportMenu
              formats={{ html: t.htmlReport, markdown: 'Markdown', csv: 'CSV', json: 'JSON' }}
              read={(format, cursor, signal) => call('benchmark.runs/export', { id, format, cursor }, signal)}
            />
            <Button small icon="trash" onClick={() => setDeleting(true)}>
              {common.delete}
            </Button>
          </>
        )}
      </div>
      <Failure error={steering.error} />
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
