/** Keeps queries fresh through one long-poll. A query's key starts with its topic, or with null if it has none. */
import { WorksError } from '@dsh-works/core'
import type { Query, QueryClient } from '@tanstack/react-query'
import { createCell } from './cell.ts'

type Watch = (cursor: number | undefined, signal: AbortSignal) => Promise<{ cursor: number; changed: string[] }>

/** Changes made during this pause arrive as one, so a fast run costs a few requests a second. */
const PACE_MS = 400
const RETRY_MS = 2_000

const pause = (ms: number) => new Promise(resolve => setTimeout(resolve, ms))

export function createLiveUpdates(queries: QueryClient, watch: Watch) {
  const isLost = createCell(false)
  let holders = 0
  let polling: AbortController | undefined

  async function refresh(predicate: (query: Query) => boolean): Promise<void> {
    // A first load in flight may predate the change, and invalidation alone would settle for its answer.
    await queries.cancelQueries({ predicate })
    await queries.invalidateQueries({ predicate })
  }

  async function poll(signal: AbortSignal): Promise<void> {
    let cursor: number | undefined
    while (!signal.aborted) {
      try {
        const reply = await watch(cursor, signal)
        isLost.set(false)
        // Without a cursor there is no telling what changed: before the first poll, in a hidden tab, over a restart.
        await refresh(
          cursor === undefined
            ? ({ queryKey, state }) => queryKey[0] !== null || state.status === 'error'
            : ({ queryKey }) => reply.changed.includes(queryKey[0] as string),
        )
        cursor = reply.cursor
        await pause(PACE_MS)
      } catch (error) {
        if (signal.aborted) return
        // A plugin that answers with a failure is reachable, and its views show that failure themselves.
        isLost.set(!(error instanceof WorksError))
        cursor = undefined
        await pause(RETRY_MS)
      }
    }
  }

  /** Browsers allow six connections to an origin across all tabs, so only a view that can be seen holds one. */
  function reconcile(): void {
    if (holders > 0 && !document.hidden) {
      if (!polling) void poll((polling = new AbortController()).signal)
    } else {
      polling?.abort()
      polling = undefined
    }
  }

  /** Keeps the updates coming until the returned function is called. */
  function hold(): () => void {
    if (++holders === 1) document.addEventListener('visibilitychange', reconcile)
    reconcile()
    return () => {
      if (--holders === 0) document.removeEventListener('visibilitychange', reconcile)
      reconcile()
    }
  }

  return { hold, isLost }
}
