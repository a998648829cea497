/** What the run in the form is likely to use, and what each figure rests on. */
import type { RequestOf } from '@dsh-works/kit'
import { Loaded } from '@dsh-works/kit/client'
import { useQuery } from '@tanstack/react-query'
import { useEffect, useState } from 'react'
import type { BenchApi, EstimateLine } from '../../api.ts'
import { estimateCells, linesOf } from '../../domain/reports/estimate-words.ts'
import { useQueryOf } from '../hooks.ts'
import { Section, TargetName } from '../parts.tsx'
import { useSpendingText } from '../text/spending.ts'

const TYPING_PAUSE_MS = 300

/** Asks after a pause in typing. Until the answer comes there is none, rather than one for another run. */
export function useEstimate(request: RequestOf<BenchApi, 'benchmark.runs/start'> | undefined) {
  const { suiteId, targets = [], judge, repetitions } = request ?? {}
  // Leave for commands is asked at the start, so the estimate takes it as given.
  const query = useQueryOf()('benchmark.runs/estimate', { suiteId, targets, judge, repetitions, allowCommands: true })
  const key = JSON.stringify(query.queryKey)
  const [settled, settle] = useState(key)
  useEffect(() => {
    const timer = setTimeout(() => settle(key), TYPING_PAUSE_MS)
    return () => clearTimeout(timer)
  }, [key])
  return useQuery({ ...query, enabled: request !== undefined && settled === key, gcTime: 0 })
}

const cells = (lines: EstimateLine[]) => estimateCells(lines).map((text, column) => <td key={column}>{text}</td>)

export function Estimate({ query }: { query: ReturnType<typeof useEstimate> }) {
  const t = useSpendingText()
  return (
    <Section title={t.estimate} hint={t.estimateHint}>
      <div className="dwb-frame dwb-estimate">
        <Loaded query={query}>
          {estimate => (
            <table className="dwb-table">
              <thead>
                <tr>
                  <th className="dwb-model">{t.model}</th>
                  {t.columns.map(column => (
                    <th key={column}>{column}</th>
                  ))}
                </tr>
              </thead>
              <tbody>
                {linesOf(estimate).map((line, index) => (
                  <tr key={index}>
                    <th scope="row" className="dwb-model dwb-judge">
                      {line === estimate.judge ? t.judge(line.label) : <TargetName index={index} label={line.label} />}
                      <small>{t.bases[line.basis]}</small>
                    </th>
                    {cells([line])}
                  </tr>
                ))}
                {linesOf(estimate).length > 1 && (
                  <tr>
                    <th scope="row" className="dwb-model">
                      {t.inAll}
                    </th>
                    {cells(linesOf(estimate))}
                  </tr>
                )}
              </tbody>
            </table>
          )}
        </Loaded>
      </div>
    </Section>
  )
}
