/** Latency, tokens and cost, which stand apart from the score. */
import {
  type BenchmarkRun,
  formatCost,
  isActive,
  leaderboard,
  modelName,
  type Spend,
  type TargetScore,
} from '@dsh-works/core'
import { spendCells } from '../../domain/reports/words.ts'
import { duration, NOT_MEASURED } from '../figures.ts'
import { Section, TargetName } from '../parts.tsx'
import { useRunText } from '../text/run.ts'
import { Scatter } from './Scatter.tsx'

function SpendCells({ spend }: { spend: Spend }) {
  return spendCells(spend).map((text, column) => <td key={column}>{text}</td>)
}

function Charts({ run }: { run: BenchmarkRun }) {
  const t = useRunText()
  const hasTotals = run.scores.some(({ total }) => total !== null)
  function pointsOf({ total, parts, intervals }: TargetScore) {
    const [value, limits, scale] = hasTotals ? [total, intervals.total, 1] : [parts.objective, intervals.objective, 100]
    return limits && { y: value! * scale, low: limits.low * scale, high: limits.high * scale }
  }
  const against = (measure: (score: TargetScore) => number | undefined) =>
    run.scores.flatMap(score => {
      const [x, y] = [measure(score), pointsOf(score)]
      return x === undefined || y === null
        ? []
        : [{ x, ...y, target: score.target, label: run.targets[score.target]!.label }]
    })
  const score = hasTotals ? t.total : t.parts.objective
  const currencies = new Set(run.scores.flatMap(({ spend }) => spend.cost?.currency ?? []))
  const charts = [
    { title: t.againstLatency(score), format: duration, dots: against(({ latencyMs }) => latencyMs?.median) },
    ...Array.from(currencies, currency => ({
      title: t.againstCost(score, currency),
      format: (amount: number) => formatCost({ amount, currency }),
      // A lower bound has no place on an axis.
      dots: against(({ spend, unranked }) =>
        spend.cost?.currency === currency && !spend.unreported && !unranked.includes('incomplete')
          ? spend.cost.amount
          : undefined,
      ),
    })),
  ]
  return (
    <div className="dwb-charts">
      {charts.map(chart => chart.dots.length > 1 && <Scatter key={chart.title} {...chart} />)}
    </div>
  )
}

export function SpeedAndCost({ run }: { run: BenchmarkRun }) {
  const t = useRunText()
  const { judge, judgeSpend } = run
  const spends = [...run.scores.map(({ spend }) => spend), ...(judgeSpend ? [judgeSpend] : [])]
  const hints = [
    t.apartHint,
    run.targets.some(({ price }) => !price) && t.noPriceHint,
    spends.some(({ unreported }) => unreported > 0) && t.unreportedHint,
  ]
  return (
    <Section title={t.speedAndCost} hint={hints.filter(Boolean).join(' ')}>
      <div className="dwb-frame">
        <table className="dwb-table">
          <thead>
            <tr>
              <th className="dwb-model">{t.model}</th>
              {t.spendColumns.map(column => (
                <th key={column}>{column}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {(isActive(run) ? run.scores : leaderboard(run.scores)).map(({ target, latencyMs, spend }) => (
              <tr key={target}>
                <th scope="row" className="dwb-model">
                  <TargetName index={target} label={run.targets[target]!.label} />
                </th>
                <td>{duration(latencyMs?.median)}</td>
                <td>{duration(latencyMs?.p95)}</td>
                <SpendCells spend={spend} />
              </tr>
            ))}
            {judge && judgeSpend && (
              <tr className="dw-muted">
                <th scope="row" className="dwb-model dwb-judge">
                  {t.judgedBy(modelName(judge))}
                </th>
                <td>{NOT_MEASURED}</td>
                <td>{NOT_MEASURED}</td>
                <SpendCells spend={judgeSpend} />
              </tr>
            )}
          </tbody>
        </table>
      </div>
      {!isActive(run) && <Charts run={run} />}
    </Section>
  )
}
