/** Past and running runs, newest first. */
import { type BenchmarkRun, gradedCount, isActive, leaderboard } from '@dsh-works/core'
import { Badge, Button, EmptyState, PagedList, Progress } from '@dsh-works/kit/client'
import { NOT_MEASURED, points } from '../figures.ts'
import { useQueryOf } from '../hooks.ts'
import { TargetChip } from '../parts.tsx'
import { useText } from '../text/common.ts'
import { useRunText } from '../text/run.ts'
import { useSuiteWords } from '../text/suites.ts'
import { RunStatus, StartTime } from './RunStatus.tsx'

/** An unranked run names no winner, so it shows what each of its first targets passed. */
const SHOWN_TARGETS = 3

function Standing({ run }: { run: BenchmarkRun }) {
  const t = useRunText()
  const common = useText()
  const { done, total } = run.progress
  if (isActive(run)) {
    return (
      <>
        <small>{t.progress(done, total)}</small>
        <Progress label={t.statuses.running} done={done} total={total} />
      </>
    )
  }
  const best = leaderboard(run.scores).filter(score => score.rank === 1)
  if (best.length === 0) {
    return (
      <>
        <span className="dwb-passed">
          {run.scores.slice(0, SHOWN_TARGETS).map(({ target, counts }) => (
            <span key={target} title={t.counts(counts, gradedCount(counts))}>
              <TargetChip index={target} />
              {gradedCount(counts) > 0 ? `${counts.pass}/${gradedCount(counts)}` : NOT_MEASURED}
            </span>
          ))}
          {run.scores.length > SHOWN_TARGETS && '…'}
        </span>
        <small>{run.judge ? t.unranked : common.objectiveOnly}</small>
      </>
    )
  }
  return (
    <>
      <strong>
        {points(best[0]!.total, 100)} <small>/ 100</small>
      </strong>
      <small className="dw-ellipsis">
        {(best.length > 1 ? t.tiedFirst : t.first)(best.map(({ target }) => run.targets[target]!.label).join(', '))}
      </small>
    </>
  )
}

export function RunList({ onOpen, onNew }: { onOpen(id: string): void; onNew(): void }) {
  const t = useRunText()
  const common = useText()
  const queryOf = useQueryOf()
  const wordsOf = useSuiteWords()
  const empty = (
    <EmptyState icon="list" title={t.noRuns} detail={t.noRunsDetail}>
      <Button variant="primary" onClick={onNew}>
        {t.newRun}
      </Button>
    </EmptyState>
  )
  return (
    <div className="dwb-runs">
      <PagedList label={common.runs} rowHeight={69} empty={empty} page={range => queryOf('benchmark.runs/list', range)}>
        {run => (
          <button type="button" className="dwb-run" onClick={() => onOpen(run.id)}>
            <span>
              <span className="dwb-run-title">
                <strong className="dw-ellipsis">{wordsOf(run.suite).name}</strong>
                <RunStatus run={run} />
                {run.rescoredFrom && <Badge>{t.rescored}</Badge>}
              </span>
              <small className="dw-ellipsis">
                <StartTime run={run} /> · {run.targets.map(({ label }) => label).join(', ')}
              </small>
            </span>
            <span>
              <Standing run={run} />
            </span>
          </button>
        )}
      </PagedList>
    </div>
  )
}
