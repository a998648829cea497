/** A number on a sidebar entry. It is always mounted, so it polls: a held request would cost every tab a connection. */
import { useEffect, useState } from 'react'

const POLL_MS = 3_000

export type ReadCount = (signal: AbortSignal) => Promise<number>

export function EntryCount({ read, wide }: { read: ReadCount; wide: boolean }) {
  const [count, setCount] = useState(0)
  useEffect(() => {
    const controller = new AbortController()
    let timer: ReturnType<typeof setTimeout>
    async function poll(): Promise<void> {
      // The plugin's own view says what is wrong; here a stale number would be a wrong one.
      if (!document.hidden) setCount(await read(controller.signal).catch(() => 0))
      if (!controller.signal.aborted) timer = setTimeout(poll, POLL_MS)
    }
    void poll()
    return () => {
      controller.abort()
      clearTimeout(timer)
    }
  }, [read])
  if (count === 0) return null
  return (
    <span className="dw-nav-count" data-rail={!wide}>
      {count > 99 ? '99+' : count}
    </span>
  )
}
