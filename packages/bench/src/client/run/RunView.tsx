/** One run, live while it goes. */
import { type BenchmarkRun, isActive, modelName } from '@dsh-works/core'
import { Button, Loaded, Notice, Progress } from '@dsh-works/kit/client'
import { useEffect, useRef } from 'react'
import { duration } from '../figures.ts'
import { useApi } from '../hooks.ts'
import { CaseGrid } from '../results/CaseGrid.tsx'
import { useText } from '../text/common.ts'
import { useRunText } from '../text/run.ts'
import { useSuiteWords } from '../text/suites.ts'
import { Leaderboard } from './Leaderboard.tsx'
import { RunActions } from './RunActions.tsx'
import { RunStatus, StartTime } from './RunStatus.tsx'
import { SpeedAndCost } from './SpeedAndCost.tsx'

interface RunViewProps {
  id: string
  onBack(): void
  onRunAgain(run: BenchmarkRun): void
}

function Summary({ run, onBack, onRunAgain }: RunViewProps & { run: BenchmarkRun }) {
  const t = useRunText()
  const common = useText()
  const { suite, progress, finishedAt } = run
  const facts = [
    common.size(suite.cases + suite.addedCases, run.targets.length, run.repetitions),
    run.judge && t.judgedBy(modelName(run.judge)),
    finishedAt && duration(Date.parse(finishedAt) - Date.parse(run.createdAt)),
  ]
  const title = (
    <div className="dwb-heading">
      <div className="dw-row">
        <h2>{useSuiteWords()(suite).name}</h2>
        <RunStatus run={run} />
      </div>
    </div>
  )
  return (
    <div className="dw-stack">
      <div className="dwb-summary dw-row">
        {title}
        <RunActions run={run} onDeleted={onBack} onRunAgain={() => onRunAgain(run)} />
        <small>
          <StartTime run={run} /> · {facts.filter(Boolean).join(' · ')}
        </small>
      </div>
      {(isActive(run) || progress.done < progress.total) && (
        <div className="dwb-progress">
          <Progress label={t.statuses[run.status]} done={progress.done} total={progress.total} />
          <small>{t.progress(progress.done, progress.total)}</small>
        </div>
      )}
      {run.failure && <Notice tone="error">{run.failure}</Notice>}
      {run.notices.map(notice => (
        <Notice key={notice} tone={notice === 'safety-suite-added' ? 'neutral' : 'warning'}>
          {t.notices[notice]}
        </Notice>
      ))}
    </div>
  )
}

export function RunView(props: RunViewProps) {
  const t = useRunText()
  const query = useApi('benchmark.runs/get', { id: props.id })
  // The button that led here has gone, so the keyboard goes on from the top of the run.
  const top = useRef<HTMLDivElement>(null)
  useEffect(() => {
    if (document.activeElement === document.body) top.current?.focus()
  }, [])
  return (
    <div ref={top} className="dwb-scroll" tabIndex={-1}>
      <div className="dwb-column" data-wide>
        <nav className="dwb-back">
          <Button small variant="ghost" icon="back" onClick={props.onBack}>
            {t.allRuns}
          </Button>
        </nav>
        <Loaded query={query}>
          {run => (
            <>
              <Summary {...props} run={run} />
              <Leaderboard run={run} />
              <SpeedAndCost run={run} />
              <CaseGrid run={run} />
            </>
          )}
        </Loaded>
      </div>
    </div>
  )
}
