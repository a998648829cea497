/** How much runs at once: within one run, and across all the runs of a plugin. */
import pLimit, { type LimitFunction } from 'p-limit'

/** Work that still waits is rejected as soon as its `signal` aborts. */
export type Slot = <Result>(work: () => Promise<Result>, signal?: AbortSignal) => Promise<Result>

/** Slots that several runs share. Each keeps to its own limit, and together they keep to the highest. */
export class SharedSlots {
  private readonly pools = new Map<string, { limit: LimitFunction; claims: number[] }>()

  /** The claim ends when `until` aborts; work still waiting for a slot is then rejected at once. */
  claim(key: string, concurrency: number, until: AbortSignal): Slot {
    const pool = this.pools.get(key) ?? { limit: pLimit(concurrency), claims: [] }
    this.pools.set(key, pool)
    const resize = () => (pool.limit.concurrency = Math.max(1, ...pool.claims))
    pool.claims.push(concurrency)
    resize()

    const waiting = new Set<(reason: unknown) => void>()
    until.addEventListener('abort', () => {
      for (const reject of waiting) reject(until.reason)
      pool.claims.splice(pool.claims.indexOf(concurrency), 1)
      resize()
    })
    const own = pLimit(concurrency)
    return (work, signal) =>
      new Promise((resolve, reject) => {
        until.throwIfAborted()
        signal?.throwIfAborted()
        const leave = () => reject(signal!.reason)
        signal?.addEventListener('abort', leave)
        waiting.add(reject)
        const start = () => {
          waiting.delete(reject)
          signal?.removeEventListener('abort', leave)
          until.throwIfAborted()
          signal?.throwIfAborted()
          return work()
        }
        own(() => pool.limit(start)).then(resolve, reject)
      })
  }
}
