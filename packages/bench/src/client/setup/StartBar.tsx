/** The foot of the form: how large the run will be, and the button that starts it. */
import { Button, Failure } from '@dsh-works/kit/client'
import { useState } from 'react'
import { useAction } from '../hooks.ts'
import { useText } from '../text/common.ts'
import { useSetupText } from '../text/setup.ts'
import { CommandsDialog } from './CommandsDialog.tsx'
import type { Plan } from './plan.ts'

export function StartBar({ plan, onStarted }: { plan: Plan; onStarted(runId: string): void }) {
  const t = useSetupText()
  const common = useText()
  const [isAsking, setAsking] = useState(false)
  const action = useAction('benchmark.runs/start', run => onStarted(run.id))
  const { suite, start } = plan
  const needsConsent = suite !== undefined && !suite.builtIn && suite.commandCases > 0

  function run(allowCommands: boolean): void {
    setAsking(false)
    if ('request' in start) action.mutate({ ...start.request, allowCommands })
  }

  return (
    <footer className="dwb-start">
      <div className="dwb-column">
        <Failure error={action.error} />
        <div className="dw-row">
          <output className="dw-grow">
            {'obstacle' in start ? (
              <span className="dw-muted">{t.obstacles[start.obstacle]}</span>
            ) : (
              <>
                <strong>{t.attempts(start.attempts)}</strong>
                <small>
                  {common.size(start.cases, plan.targets.length, plan.repetitions!)} ·{' '}
                  {plan.judging === 'independent' ? t.judged : common.objectiveOnly}
                </small>
              </>
            )}
          </output>
          <Button
            variant="primary"
            icon="play"
            disabled={'obstacle' in start}
            busy={action.isPending}
            onClick={() => (needsConsent ? setAsking(true) : run(false))}
          >
            {t.start}
          </Button>
        </div>
      </div>
      {isAsking && suite && <CommandsDialog suite={suite} onRun={run} onClose={() => setAsking(false)} />}
    </footer>
  )
}
