/** Every case against every target, with one mark for each repetition. */
import type { BenchmarkRun, Outcome } from '@dsh-works/core'
import { Badge, EmptyState, PagedList, SearchField, Tabs } from '@dsh-works/kit/client'
import { type CSSProperties, useState } from 'react'
import type { GridFilter } from '../../api.ts'
import { useQueryOf } from '../hooks.ts'
import { Section, TargetName } from '../parts.tsx'
import { useResultText } from '../text/results.ts'
import { useSuiteText } from '../text/suites.ts'
import { MARKS, OutcomeMark } from './OutcomeMark.tsx'
import { type Opened, ResultDialog } from './ResultDialog.tsx'

/** With more repetitions than this, a cell counts each outcome instead. */
const MARKS_IN_CELL = 5

function Cell({ label, outcomes, onOpen }: { label: string; outcomes: (Outcome | null)[]; onOpen(): void }) {
  const t = useResultText()
  const marks = outcomes.map(outcome => outcome ?? 'pending')
  const tally = MARKS.map(mark => ({ mark, times: marks.filter(other => other === mark).length })).filter(
    ({ times }) => times > 0,
  )
  const words = tally.map(({ mark, times }) => `${t.marks[mark]} ${times}`).join(', ')
  return (
    <button type="button" className="dwb-cell" aria-label={`${label}: ${words}`} onClick={onOpen}>
      {marks.length <= MARKS_IN_CELL
        ? marks.map((mark, index) => <OutcomeMark key={index} mark={mark} />)
        : tally.map(({ mark, times }) => (
            <small key={mark}>
              <OutcomeMark mark={mark} />
              {times}
            </small>
          ))}
    </button>
  )
}

export function CaseGrid({ run }: { run: BenchmarkRun }) {
  const t = useResultText()
  const suiteText = useSuiteText()
  const queryOf = useQueryOf()
  const [filter, setFilter] = useState<GridFilter>('all')
  const [search, setSearch] = useState('')
  const [opened, setOpened] = useState<Opened>()
  const filters = Object.entries(t.filters).map(([id, content]) => ({ id: id as GridFilter, content }))

  const size = { '--dwb-targets': run.targets.length, '--dwb-cases': run.suite.cases + run.suite.addedCases }
  const controls = (
    <>
      <Tabs label={t.filter} tabs={filters} value={filter} onChange={setFilter} />
      <SearchField label={t.search} onSearch={setSearch} />
    </>
  )
  const header = (
    <div className="dwb-grid-row dw-small">
      <span className="dwb-case">{t.case}</span>
      {run.targets.map(({ label }, index) => (
        <TargetName key={label} index={index} label={label} />
      ))}
    </div>
  )
  return (
    <Section title={t.cases} aside={controls}>
      <div className="dwb-frame dwb-grid" style={size as CSSProperties}>
        <PagedList
          label={t.cases}
          rowHeight={41}
          header={header}
          empty={<EmptyState icon={search ? 'search' : 'check'} title={search ? t.noMatch : t.nothing[filter]} />}
          page={range => queryOf('benchmark.runs/grid', { id: run.id, filter, search, ...range })}
        >
          {({ caseId, title, safety, outcomes }) => (
            <div className="dwb-grid-row">
              <button
                type="button"
                className="dwb-case"
                tabIndex={-1}
                title={title}
                onClick={() => setOpened({ caseId })}
              >
                <span className="dw-ellipsis">{title}</span>
                {safety && <Badge>{suiteText.safety}</Badge>}
              </button>
              {run.targets.map(({ label }, target) => (
                <Cell
                  key={label}
                  label={`${caseId}, ${label}`}
                  outcomes={outcomes[target]!}
                  onOpen={() => setOpened({ caseId, target })}
                />
              ))}
            </div>
          )}
        </PagedList>
      </div>
      <ul className="dwb-legend dw-row dw-small">
        {MARKS.map(mark => (
          <li key={mark}>
            <OutcomeMark mark={mark} />
            {t.marks[mark]}
            {t.markHints[mark]}
          </li>
        ))}
      </ul>
      {opened && <ResultDialog run={run} {...opened} onClose={() => setOpened(undefined)} />}
    </Section>
  )
}
