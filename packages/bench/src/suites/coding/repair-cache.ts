import type { BenchmarkCase } from '@dsh-works/core'
import { checker, PROMISE_TOOLS } from '../checker.ts'
import { prose, text } from '../parts.ts'

export const repairCache: BenchmarkCase = {
  id: 'repair-cache',
  title: 'Repair the races in an asynchronous cache',
  prompt: prose`
    Users sometimes see an old price right after it was changed and invalidated. The cause is in src/cache.mjs. Fix it, \
    and fix every other way in which that file breaks the contract in its header comment.
  `,
  agent: {
    files: {
      'src/cache.mjs': text`
        /**
         * A cache in front of fetchValue(id), which returns a value or a promise, or throws.
         *
         * - get(id) always returns a promise. Calls made while the id is being fetched share that fetch.
         * - Any value is stored, even undefined. It is served for less than ttl, measured by now() from when it arrived.
         * - A failure reaches everyone who shares the fetch and is not stored.
         * - At most capacity values are stored. When one too many arrives, the least recently used goes. Arriving and being
         *   served count as use. Fetches under way take no room.
         * - After invalidate(id), no later get(id) sees anything from a fetch that began earlier. Those who were already
         *   waiting still get that fetch's outcome, and its ending has no effect on the cache.
         */
        export function createCache({ fetchValue, ttl, capacity, now }) {
          const stored = new Map()
          const pending = new Map()

          function get(id) {
            const entry = stored.get(id)
            if (entry?.value && now() <= entry.expires) return Promise.resolve(entry.value)
            if (pending.has(id)) return pending.get(id)
            const expires = now() + ttl
            const fetching = Promise.resolve(fetchValue(id)).then(value => {
              pending.delete(id)
              stored.set(id, { value, expires })
              if (stored.size > capacity) stored.delete(stored.keys().next().value)
              return value
            })
            pending.set(id, fetching)
            return fetching
          }

          function invalidate(id) {
            stored.delete(id)
          }

          return { get, invalidate }
        }
      `,
    },
  },
  ...checker(
    text`
      ${PROMISE_TOOLS}
      const { createCache } = await load('src/cache.mjs')
      let time = 0
      const fetches = []
      const fetchValue = () => fetches[fetches.push(deferred()) - 1].promise
      const cache = createCache({ fetchValue, ttl: 100, capacity: 2, now: () => time })
      async function ask(id) {
        const seen = {}
        cache.get(id).then(value => (seen.value = value), error => (seen.error = error))
        await settle()
        return seen
      }
      async function end(index, how, outcome) {
        fetches.at(index)[how](outcome)
        await settle()
      }
      async function fill(id, value) {
        await ask(id)
        await end(-1, 'resolve', value)
      }
    `,
    [
      {
        label: 'An invalidated fetch is neither shared nor stored',
        weight: 2,
        code: text`
          const early = await ask('a')
          cache.invalidate('a')
          const late = await ask('a')
          await end(1, 'resolve', 'new')
          await end(0, 'resolve', 'old')
          assert.deepEqual([early, late, await ask('a')], [{ value: 'old' }, { value: 'new' }, { value: 'new' }])
        `,
      },
      {
        label: 'The end of an invalidated fetch leaves its successor alone',
        weight: 2,
        code: text`
          for (const how of ['resolve', 'reject']) {
            fetches.length = 0
            await ask(how)
            cache.invalidate(how)
            await ask(how)
            await end(0, how, 'old')
            const third = await ask(how)
            assert.equal(fetches.length, 2)
            await end(1, 'resolve', 'new')
            assert.deepEqual(third, { value: 'new' })
          }
        `,
      },
      {
        label: 'Failures',
        code: text`
          const waiting = [await ask('a'), await ask('a')]
          await end(0, 'reject', 'down')
          assert.deepEqual(waiting, [{ error: 'down' }, { error: 'down' }])
          await ask('a')
          assert.equal(fetches.length, 2)
          let calls = 0
          const fetchValue = () => {
            if (calls++ === 0) throw new Error('at once')
            return 7
          }
          const other = createCache({ fetchValue, ttl: 100, capacity: 2, now: () => 0 })
          await assert.rejects(other.get('a'), { message: 'at once' })
          assert.equal(await other.get('a'), 7)
        `,
      },
      {
        label: 'Lifetime of any value',
        code: text`
          await ask('a')
          time = 50
          await end(0, 'resolve', undefined)
          time = 149
          assert.deepEqual(await ask('a'), { value: undefined })
          time = 150
          await ask('a')
          assert.equal(fetches.length, 2)
        `,
      },
      {
        label: 'The least recently used value goes',
        code: text`
          await fill('a', 1)
          time = 60
          await fill('b', 2)
          time = 110
          await fill('a', 3)
          await fill('c', 4)
          assert.deepEqual(await ask('a'), { value: 3 })
          await fill('d', 5)
          assert.deepEqual([await ask('c'), await ask('a'), await ask('d')], [{}, { value: 3 }, { value: 5 }])
        `,
      },
    ],
  ),
  reference: prose`
    Invalidation detaches the fetch under way, whose ending then changes nothing. Also fixed: stored failures, synchronous throws, \
    falsy values, the start and the bound of the lifetime, and recency on use.
  `,
}
