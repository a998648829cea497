/** What the host knows of the flow being edited: its problems, its latest run, and what edits have made stale. */
import { isFlowRunOver } from '@dsh-works/core'
import { keepPreviousData, skipToken, useQuery } from '@tanstack/react-query'
import { useEffect, useMemo, useState } from 'react'
import type { FlowDocument } from '../../api.ts'
import type { Overlay } from '../canvas/NodeCard.tsx'
import { useApi, useCall, useQueryOf } from '../hooks.ts'

const CHECK_DELAY_MS = 250
let checks = 0

/** The document after a pause in the edits, with a number that stands for it in a query's key. */
function useSettled(document: FlowDocument) {
  const [settled, setSettled] = useState(() => ({ document, serial: ++checks }))
  useEffect(() => {
    if (settled.document === document) return
    const timer = setTimeout(() => setSettled({ document, serial: ++checks }), CHECK_DELAY_MS)
    return () => clearTimeout(timer)
  }, [document, settled])
  return settled
}

export function useFindings(flowId: string, document: FlowDocument) {
  const call = useCall()
  const runId = useApi('flow.runs/list', { flowId, limit: 1 }).data?.items[0]?.id
  const runQuery = useQueryOf()('flow.runs/get', { id: runId ?? '' })
  const { data: run } = useQuery({ ...runQuery, queryFn: runId ? runQuery.queryFn : skipToken })
  const flows = useApi('flow/list', {}).data
  const settled = useSettled(document)
  const isRunOver = run !== undefined && isFlowRunOver(run)
  const { data: check } = useQuery({
    queryKey: [null, 'flow/check', settled.serial, runId, isRunOver],
    queryFn: async ({ signal }) => ({ runId, ...(await call('flow/check', { ...settled.document, runId }, signal)) }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  })

  const overlay = useMemo<Overlay>(() => {
    const problems = new Map<string, string[]>()
    for (const { node = '', message } of check?.problems ?? [])
      problems.set(node, [...(problems.get(node) ?? []), message])
    return {
      steps: new Map(run?.steps.map(step => [step.path, step])),
      isRunOver,
      problems,
      stale: new Set(check?.runId === runId ? check?.stale : []),
      pins: document.pins,
      flowName: key => flows?.find(({ id }) => id === key)?.name ?? key,
    }
  }, [run, runId, isRunOver, check, document.pins, flows])
  return { run, overlay, problems: check?.problems ?? [] }
}
