/** Flow's API as hooks, with the topic that keeps each answer fresh. */
import { apiHooks } from '@dsh-works/kit/client'
import { useEffect, useState } from 'react'
import type { FlowApi } from '../api.ts'

const flowTopic = ({ id }: { id: string }) => `flow:${id}`
const runTopic = ({ id }: { id: string }) => `run:${id}`

export const { useAction, useApi, useCall, useQueryOf } = apiHooks<FlowApi>({
  'flow/list': () => 'flows',
  'flow/get': flowTopic,
  'flow/versions': flowTopic,
  'flow/place': () => 'focus',
  'flow.runs/list': () => 'runs',
  'flow.runs/get': runTopic,
  'flow.runs/steps': runTopic,
  'flow.runs/step': runTopic,
})

const TICK_MS = 1_000

/** The time, kept fresh while `isTicking`. */
export function useNow(isTicking: boolean): number {
  const [now, setNow] = useState(Date.now)
  useEffect(() => {
    if (!isTicking) return
    const timer = setInterval(() => setNow(Date.now()), TICK_MS)
    return () => clearInterval(timer)
  }, [isTicking])
  return now
}
