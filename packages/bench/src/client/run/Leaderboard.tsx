/** The targets by score, each with the parts of that score and the counts behind it. */
import {
  type BenchmarkRun,
  gradedCount,
  isActive,
  leaderboard,
  SCORE_PARTS,
  SCORE_POINTS,
  type ScorePart,
  type TargetScore,
} from '@dsh-works/core'
import { Badge } from '@dsh-works/kit/client'
import { formatInterval, formatShareInterval } from '../../domain/reports/verdict-words.ts'
import { NOT_MEASURED, percent, points } from '../figures.ts'
import { Section, TargetName } from '../parts.tsx'
import { useRunText } from '../text/run.ts'

function pointsOf({ parts }: TargetScore, part: ScorePart): number | null {
  const share = parts[part]
  return share === null ? null : share * SCORE_POINTS[part]
}

/** The bar's whole length is 100 points, or 100% in an objective-only run. */
function ScoreBar({ run, score }: { run: BenchmarkRun; score: TargetScore }) {
  const widths: [ScorePart, number | null][] = run.judge
    ? SCORE_PARTS.map(part => [part, pointsOf(score, part)])
    : [['objective', (score.parts.objective ?? 0) * 100]]
  const [limits, scale] = run.judge ? [score.intervals.total, 1] : [score.intervals.objective, 100]
  return (
    <div aria-hidden>
      <div className="dwb-score-bar">
        {widths.map(([part, width]) => (
          <i key={part} data-part={part} style={{ width: `${width ?? 0}%` }} />
        ))}
      </div>
      {limits && (
        <div className="dwb-whisker">
          <i style={{ left: `${limits.low * scale}%`, right: `${100 - limits.high * scale}%` }} />
        </div>
      )}
    </div>
  )
}

function Limits({ limits, scale }: { limits: TargetScore['intervals']['total']; scale: number }) {
  const t = useRunText()
  return limits && <small title={t.interval}>{formatInterval(limits, scale)}</small>
}

function Evidence({ run, score }: { run: BenchmarkRun; score: TargetScore }) {
  const t = useRunText()
  const { counts, addedCounts, effortDropped, passed } = score
  const describe = (of: typeof counts) => t.counts(of, gradedCount(of))
  // The section's hint says this once for all targets, and while a run goes every target is incomplete.
  const reasons = run.judge && !isActive(run) ? score.unranked : []
  return (
    <small className="dwb-evidence">
      <span>{describe(counts)}</span>
      {run.suite.addedCases > 0 && <span>{t.addedSafety(describe(addedCounts))}</span>}
      {passed && run.repetitions > 1 && (
        <span
          title={t.consistencyHint(passed.cases, formatShareInterval(passed.once), formatShareInterval(passed.always))}
        >
          {t.consistency(percent(passed.once.mean), percent(passed.always.mean))}
        </span>
      )}
      {effortDropped > 0 && <Badge tone="warning">{t.effortDropped(effortDropped)}</Badge>}
      {reasons.map(reason => (
        <Badge key={reason} tone="warning">
          {t.reasons[reason]}
        </Badge>
      ))}
    </small>
  )
}

export function Leaderboard({ run }: { run: BenchmarkRun }) {
  const t = useRunText()
  const isJudged = run.judge !== undefined
  // Rows that changed places with every result would be hard to follow.
  const scores = isActive(run) ? run.scores : leaderboard(run.scores)
  const hint = !isJudged ? t.objectiveHint : isActive(run) ? t.provisionalHint : t.leaderboardHint
  return (
    <Section title={t.leaderboard} hint={`${hint} ${t.intervalHint}`}>
      <div className="dwb-frame">
        <table className="dwb-table dwb-leaderboard">
          <thead>
            <tr>
              {isJudged && <th className="dwb-rank">{t.rank}</th>}
              <th className="dwb-model">{t.model}</th>
              {isJudged &&
                SCORE_PARTS.map(part => (
                  <th key={part} title={t.partHints[part]}>
                    <i className="dwb-key" data-part={part} />
                    {t.parts[part]}
                    <small>/ {SCORE_POINTS[part]}</small>
                  </th>
                ))}
              <th title={isJudged ? undefined : t.partHints.objective}>
                {isJudged ? t.total : t.parts.objective}
                {isJudged && <small>/ 100</small>}
              </th>
            </tr>
          </thead>
          <tbody>
            {scores.map(score => (
              <tr key={score.target}>
                {isJudged && (
                  <td className="dwb-rank">
                    <span data-first={score.rank === 1}>{score.rank ?? NOT_MEASURED}</span>
                  </td>
                )}
                <th scope="row" className="dwb-model">
                  <TargetName index={score.target} label={run.targets[score.target]!.label} />
                  <ScoreBar run={run} score={score} />
                  <Evidence run={run} score={score} />
                </th>
                {isJudged &&
                  SCORE_PARTS.map(part => (
                    <td key={part}>
                      {points(pointsOf(score, part), SCORE_POINTS[part])}
                      <Limits limits={score.intervals[part]} scale={SCORE_POINTS[part]} />
                    </td>
                  ))}
                <td className="dwb-total" data-withheld={isJudged && score.total === null}>
                  {isJudged ? points(score.total, 100) : percent(score.parts.objective)}
                  <Limits limits={score.intervals[isJudged ? 'total' : 'objective']} scale={isJudged ? 1 : 100} />
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Section>
  )
}
