/** A run against another that shares its cases, and each case's trend over the runs before it. */
import type { BenchmarkRun } from '@dsh-works/core'
import { count, EmptyState, Loaded, Notice, SelectField, Tabs, useLanguage } from '@dsh-works/kit/client'
import { useState } from 'react'
import type { CaseChange, RelatedRun, RunComparison, TargetPair } from '../../api.ts'
import { useApi, useQueryOf } from '../hooks.ts'
import { Section, targetOptions } from '../parts.tsx'
import { useSuiteWords } from '../text/suites.ts'
import { useVerdictText } from '../text/verdict.ts'
import { CaseHistory } from './CaseHistory.tsx'
import { ComparisonCard } from './ComparisonCard.tsx'

type Meeting = TargetPair & { id: string; baseline: string }

function Changes({ meeting, changes }: { meeting: Meeting; changes: RunComparison['pairs'][number]['changes'] }) {
  const t = useVerdictText()
  const queryOf = useQueryOf()
  const kinds = Object.keys(t.changes) as CaseChange[]
  const [change, setChange] = useState(kinds.find(kind => changes[kind] > 0) ?? 'broke')
  const tabs = kinds.map(id => ({ id, content: `${t.changes[id]} ${count(changes[id])}` }))
  return (
    <>
      <div className="dw-row">
        <Tabs label={t.changedCases} tabs={tabs} value={change} onChange={setChange} />
      </div>
      <CaseHistory
        key={change}
        label={t.changedCases}
        columns={[t.before, t.thisRun]}
        empty={<EmptyState icon="check" title={t.noChanges[change]} />}
        page={range => queryOf('benchmark.runs/changes', { ...meeting, change, ...range })}
        cellsOf={({ caseId, baselineCaseId, before, after }) => [
          { count: before, opens: { runId: meeting.baseline, caseId: baselineCaseId, target: meeting.baselineTarget } },
          { count: after, opens: { runId: meeting.id, caseId, target: meeting.target } },
        ]}
      />
    </>
  )
}

function Compared({ meeting }: { meeting: Meeting }) {
  const t = useVerdictText()
  const { id, baseline, ...pair } = meeting
  const query = useApi('benchmark.runs/compare', { id, baseline, pairs: [pair] })
  return (
    <Loaded query={query}>
      {({ cases, isSameJudge, pairs }) => {
        const { comparison, changes } = pairs[0]!
        return (
          <>
            {comparison ? (
              <div className="dwb-frame">
                <ComparisonCard
                  a={<strong>{t.thisRun}</strong>}
                  b={<strong>{t.thatRun}</strong>}
                  comparison={comparison}
                />
              </div>
            ) : (
              <Notice>{t.nothingShared}</Notice>
            )}
            {cases.onlyInRun + cases.onlyInBaseline > 0 && (
              <Notice>{t.shared(cases.shared, cases.onlyInRun, cases.onlyInBaseline)}</Notice>
            )}
            {!isSameJudge && <Notice tone="warning">{t.otherJudge}</Notice>}
            <Changes meeting={meeting} changes={changes} />
          </>
        )
      }}
    </Loaded>
  )
}

function Trend({ id, target }: { id: string; target: number }) {
  const t = useVerdictText()
  const language = useLanguage()
  const queryOf = useQueryOf()
  const query = useApi('benchmark.runs/trend', { id, target, limit: 1 })
  const heading = (run: { id: string; createdAt: string }) => {
    const date = new Date(run.createdAt)
    return (
      <time dateTime={run.createdAt} title={run.id}>
        {run.id === id ? t.thisRun : date.toLocaleDateString(language, { month: 'short', day: 'numeric' })}
        <br />
        {date.toLocaleTimeString(language, { timeStyle: 'short' })}
      </time>
    )
  }
  return (
    <Loaded query={query}>
      {({ runs }) => (
        <CaseHistory
          label={t.views.trend}
          columns={runs.map(heading)}
          empty={null}
          page={range => queryOf('benchmark.runs/trend', { id, target, ...range })}
          cellsOf={({ caseId, counts }) =>
            counts.map((passes, at) => ({
              count: passes,
              opens: runs[at]?.id === id ? { runId: id, caseId, target } : undefined,
            }))
          }
        />
      )}
    </Loaded>
  )
}

function Choices({ run, related, view }: { run: BenchmarkRun; related: RelatedRun[]; view: 'compare' | 'trend' }) {
  const t = useVerdictText()
  const language = useLanguage()
  const wordsOf = useSuiteWords()
  const [chosen, choose] = useState<{ target: number; baseline?: string; baselineTarget?: number }>({ target: 0 })
  const { target } = chosen
  const earlier = related.filter(({ createdAt }) => createdAt < run.createdAt)
  const baseline =
    related.find(({ id }) => id === chosen.baseline) ??
    earlier.find(({ status, counterparts }) => status === 'completed' && counterparts[target] !== null) ??
    earlier[0] ??
    related.at(-1)!
  const baselineTarget =
    (baseline.id === chosen.baseline ? chosen.baselineTarget : undefined) ?? baseline.counterparts[target] ?? 0
  const meeting = { id: run.id, baseline: baseline.id, target, baselineTarget }
  const nameOf = ({ id, createdAt, suite }: RelatedRun) =>
    t.baselineName(
      new Date(createdAt).toLocaleString(language, { dateStyle: 'medium', timeStyle: 'short' }),
      wordsOf(suite).name,
      id,
    )
  return (
    <>
      <div className="dwb-choices-row">
        <SelectField
          label={t.model}
          options={targetOptions(run.targets.map(({ label }) => label))}
          value={String(target)}
          onChange={value => choose({ target: Number(value), baseline: chosen.baseline })}
        />
        {view === 'compare' && (
          <>
            <SelectField
              label={t.baseline}
              options={related.map(other => ({ id: other.id, name: nameOf(other) }))}
              value={baseline.id}
              onChange={id => choose({ target, baseline: id })}
            />
            <SelectField
              label={t.baselineModel}
              options={targetOptions(baseline.labels)}
              value={String(baselineTarget)}
              onChange={value => choose({ target, baseline: baseline.id, baselineTarget: Number(value) })}
            />
          </>
        )}
      </div>
      {view === 'compare' ? (
        <Compared key={JSON.stringify(meeting)} meeting={meeting} />
      ) : (
        <Trend key={target} id={run.id} target={target} />
      )}
    </>
  )
}

export function OtherRuns({ run }: { run: BenchmarkRun }) {
  const t = useVerdictText()
  const [view, setView] = useState<'compare' | 'trend'>('compare')
  const query = useApi('benchmark.runs/related', { id: run.id })
  const tabs = (['compare', 'trend'] as const).map(id => ({ id, content: t.views[id] }))
  const aside = query.data?.length ? <Tabs label={t.earlier} tabs={tabs} value={view} onChange={setView} /> : undefined
  return (
    <Section title={t.earlier} hint={t.earlierHint} aside={aside}>
      <Loaded query={query}>
        {related =>
          related.length > 0 ? <Choices run={run} related={related} view={view} /> : <Notice>{t.noEarlier}</Notice>
        }
      </Loaded>
    </Section>
  )
}
