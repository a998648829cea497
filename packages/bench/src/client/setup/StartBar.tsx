/** The foot of the form: how large the run will be, and the button that starts it. */
import type { BenchmarkRun } from '@dsh-works/core'
import { Button, Failure } from '@dsh-works/kit/client'
import { useState } from 'react'
import type { RunEstimate } from '../../api.ts'
import { estimatedCost, linesOf } from '../../domain/reports/estimate-words.ts'
import { useAction } from '../hooks.ts'
import { useText } from '../text/common.ts'
import { useSetupText } from '../text/setup.ts'
import { CommandsDialog, type Consent } from './CommandsDialog.tsx'
import type { Plan } from './plan.ts'

interface StartBarProps {
  plan: Plan
  estimate: RunEstimate | undefined
  onStarted(run: BenchmarkRun): void
}

export function StartBar({ plan, estimate, onStarted }: StartBarProps) {
  const t = useSetupText()
  const common = useText()
  const [isAsking, setAsking] = useState(false)
  const action = useAction('benchmark.runs/start', onStarted)
  const cost = estimate && estimatedCost(linesOf(estimate))
  const { suite, start } = plan
  const needsConsent = suite !== undefined && !suite.builtIn && suite.commandCases > 0

  function run(consent: Consent): void {
    setAsking(false)
    if ('request' in start) action.mutate({ ...start.request, ...consent })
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
                <strong>
                  {t.attempts(start.attempts)}
                  {cost && ` · ${cost}`}
                </strong>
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
            onClick={() => (needsConsent ? setAsking(true) : run({}))}
          >
            {t.start}
          </Button>
        </div>
      </div>
      {isAsking && suite && <CommandsDialog suite={suite} onRun={run} onClose={() => setAsking(false)} />}
    </footer>
  )
}
