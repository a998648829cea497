/** One run, live while it goes. */
import { type BenchmarkRun, formatCost, isActive, modelName } from '@dsh-works/core'
import { Button, Loaded, Notice, Progress } from '@dsh-works/kit/client'
import { useEffect, useRef } from 'react'
import { duration } from '../figures.ts'
import { useApi } from '../hooks.ts'
import { CaseGrid } from '../results/CaseGrid.tsx'
import { useText } from '../text/common.ts'
import { useRunText } from '../text/run.ts'
import { useSpendingText } from '../text/spending.ts'
import { useSuiteWords } from '../text/suites.ts'
import { useVerdictText } from '../text/verdict.ts'
import { OtherRuns } from '../verdict/OtherRuns.tsx'
import { Verdict } from '../verdict/Verdict.tsx'
import { Leaderboard } from './Leaderboard.tsx'
import { RunActions } from './RunActions.tsx'
import { RunStatus, StartTime } from './RunStatus.tsx'
import { SpeedAndCost } from './SpeedAndCost.tsx'

interface RunViewProps {
  id: string
  onBack(): void
  onOpen(runId: string): void
  onRunAgain(run: BenchmarkRun): void
}

function Summary({ run, onBack, onOpen, onRunAgain }: RunViewProps & { run: BenchmarkRun }) {
  const t = useRunText()
  const common = useText()
  const spending = useSpendingText()
  const verdict = useVerdictText()
  const { suite, progress, finishedAt, spendingCap, spent = 0, waitingFor = [] } = run
  const facts = [
    common.size(suite.cases + suite.addedCases, run.targets.length, run.repetitions),
    run.judge && t.judgedBy(modelName(run.judge)),
    finishedAt && duration(Date.parse(finishedAt) - Date.parse(run.createdAt)),
    spendingCap && spending.spent(formatCost({ ...spendingCap, amount: spent }), formatCost(spendingCap)),
    run.rescoredFrom && verdict.rescoredFrom(run.rescoredFrom),
    t.runId(run.id),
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
        <RunActions run={run} onDeleted={onBack} onRescored={onOpen} onRunAgain={() => onRunAgain(run)} />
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
      {isActive(run) && waitingFor.length > 0 && (
        <Notice tone="warning">
          {waitingFor.includes('server') ? t.waitingForServer : t.waitingForWorker(waitingFor.join(', '))}
        </Notice>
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
              <Verdict run={run} />
              <SpeedAndCost run={run} />
              <CaseGrid run={run} />
              {!isActive(run) && <OtherRuns run={run} />}
            </>
          )}
        </Loaded>
      </div>
    </div>
  )
}
