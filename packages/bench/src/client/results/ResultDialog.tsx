/** One case: what was asked, and each target's answers side by side. */
import type { BenchmarkResult, BenchmarkRun } from '@dsh-works/core'
import { Dialog, Loaded, Tabs } from '@dsh-works/kit/client'
import { useEffect, useRef, useState } from 'react'
import type { RenderedCase } from '../../api.ts'
import { useApi } from '../hooks.ts'
import { TargetName } from '../parts.tsx'
import { CaseInputs } from '../suites/CaseDetails.tsx'
import { useResultText } from '../text/results.ts'
import { OutcomeBadge, OutcomeMark } from './OutcomeMark.tsx'
import { ResultDetails } from './ResultDetails.tsx'

export interface Opened {
  caseId: string
  /** The target whose cell was pressed. */
  target?: number
}

interface AnswersProps {
  item: RenderedCase
  target: number
  label: string
  results: BenchmarkResult[]
  isOpened: boolean
}

function Answers({ item, target, label, results, isOpened }: AnswersProps) {
  const t = useResultText()
  const ref = useRef<HTMLElement>(null)
  const [repetition, setRepetition] = useState<number>()
  // Until one is picked, the first that went wrong is the one worth reading.
  const result =
    results.find(other => other.repetition === repetition) ??
    results.find(other => other.outcome !== 'pass') ??
    results[0]
  useEffect(() => {
    if (isOpened && ref.current) ref.current.parentElement!.scrollLeft = ref.current.offsetLeft
  }, [isOpened])
  const tabs = results.map(({ repetition: id, outcome }) => ({
    id,
    content: (
      <>
        <OutcomeMark mark={outcome} />
        {id}
      </>
    ),
  }))
  return (
    <section ref={ref} className="dwb-card dw-stack" aria-label={label} data-opened={isOpened}>
      <header>
        <TargetName index={target} label={label} />
        <OutcomeBadge mark={result?.outcome ?? 'pending'} />
      </header>
      {result && results.length > 1 && (
        <Tabs label={t.repetition} tabs={tabs} value={result.repetition} onChange={setRepetition} />
      )}
      {result && <ResultDetails item={item} result={result} />}
    </section>
  )
}

export function ResultDialog({ run, caseId, target, onClose }: Opened & { run: BenchmarkRun; onClose(): void }) {
  const t = useResultText()
  const query = useApi('benchmark.runs/results', { id: run.id, caseId })
  return (
    <Dialog title={query.data?.case.title ?? `${t.case} ${caseId}`} size="large" onClose={onClose}>
      <Loaded query={query}>
        {({ case: item, results }) => (
          <>
            <CaseInputs item={item} />
            <div className="dwb-answers">
              {run.targets.map(({ label }, index) => (
                <Answers
                  key={label}
                  item={item}
                  target={index}
                  label={label}
                  results={results
                    .filter(result => result.target === index)
                    .sort((a, b) => a.repetition - b.repetition)}
                  isOpened={index === target}
                />
              ))}
            </div>
          </>
        )}
      </Loaded>
    </Dialog>
  )
}
