/** Bench's API as hooks, with the topic that keeps each answer fresh. */
import { apiHooks } from '@dsh-works/kit/client'
import { useEffect, useState } from 'react'
import type { BenchApi } from '../api.ts'

const runTopic = ({ id }: { id: string }) => `run:${id}`

export const { useAction, useApi, useCall, useQueryOf } = apiHooks<BenchApi>({
  'benchmark.suites/list': () => 'suites',
  'benchmark.suites/cases': () => 'suites',
  'benchmark.suites/commands': () => 'suites',
  'benchmark.suites/outline': () => 'suites',
  'benchmark.suites/case': () => 'suites',
  'benchmark.runs/list': () => 'runs',
  'benchmark.runs/get': runTopic,
  'benchmark.runs/grid': runTopic,
  'benchmark.runs/results': runTopic,
  'benchmark.runs/related': runTopic,
  'benchmark.runs/compare': runTopic,
  'benchmark.runs/changes': runTopic,
  'benchmark.runs/trend': runTopic,
})

const TYPING_PAUSE_MS = 250

/** The value as it was at the last pause in typing. */
export function useSettled<Value>(value: Value): Value {
  const [settled, settle] = useState(value)
  useEffect(() => {
    const timer = setTimeout(() => settle(value), TYPING_PAUSE_MS)
    return () => clearTimeout(timer)
  }, [value])
  return settled
}
