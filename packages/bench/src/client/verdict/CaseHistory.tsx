/** A list of cases with how often each passed in several runs. A count may open the answers behind it. */
import { PagedList } from '@dsh-works/kit/client'
import { type ComponentProps, type CSSProperties, type ReactNode, useState } from 'react'
import type { PassCount } from '../../api.ts'
import { NOT_MEASURED } from '../figures.ts'
import { useApi } from '../hooks.ts'
import { type Opened, ResultDialog } from '../results/ResultDialog.tsx'
import { useVerdictText } from '../text/verdict.ts'

type Place = Opened & { runId: string }

interface Cell {
  count: PassCount | null
  opens?: Place
}

interface CaseHistoryProps<Row> extends Pick<ComponentProps<typeof PagedList<Row>>, 'label' | 'page' | 'empty'> {
  columns: ReactNode[]
  cellsOf(row: Row): Cell[]
}

function Answers({ runId, ...dialog }: Place & { onClose(): void }) {
  const { data: run } = useApi('benchmark.runs/get', { id: runId })
  return run ? <ResultDialog run={run} {...dialog} /> : null
}

function Count({ name, cell: { count, opens }, onOpen }: { name: string; cell: Cell; onOpen(place: Place): void }) {
  const t = useVerdictText()
  if (!count)
    return (
      <span className="dwb-count dw-muted" title={t.notGraded}>
        {NOT_MEASURED}
      </span>
    )
  const { passed, graded } = count
  const pill = (
    <span className="dwb-passes" data-tone={passed === graded ? 'success' : passed === 0 ? 'error' : 'warning'}>
      {passed}/{graded}
    </span>
  )
  if (!opens)
    return (
      <span className="dwb-count" title={t.passes(passed, graded)}>
        {pill}
      </span>
    )
  return (
    <button
      type="button"
      className="dwb-count"
      aria-label={`${name}: ${t.passes(passed, graded)}`}
      onClick={() => onOpen(opens)}
    >
      {pill}
    </button>
  )
}

export function CaseHistory<Row extends { caseId: string; title: string }>({
  columns,
  cellsOf,
  ...list
}: CaseHistoryProps<Row>) {
  const t = useVerdictText()
  const [opened, setOpened] = useState<Place>()
  const header = (
    <div className="dwb-history-row dw-small">
      <span className="dwb-case">{t.case}</span>
      {columns.map((column, at) => (
        <span key={at} className="dwb-count">
          {column}
        </span>
      ))}
    </div>
  )
  return (
    <div className="dwb-frame dwb-history" style={{ '--dwb-columns': columns.length } as CSSProperties}>
      <PagedList {...list} rowHeight={37} header={header}>
        {row => (
          <div className="dwb-history-row">
            <span className="dwb-case" title={`${row.caseId}: ${row.title}`}>
              <span className="dw-ellipsis">{row.title}</span>
            </span>
            {cellsOf(row).map((cell, at) => (
              <Count key={at} name={row.caseId} cell={cell} onOpen={setOpened} />
            ))}
          </div>
        )}
      </PagedList>
      {opened && <Answers {...opened} onClose={() => setOpened(undefined)} />}
    </div>
  )
}
