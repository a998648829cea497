import type { BenchmarkCase } from '@dsh-works/core'
import { checker } from '../checker.ts'
import { prose, text } from '../parts.ts'

const original = text`
  function pairTransfers(entries) {
    const pairs = []
    const taken = new Set()
    entries.forEach((entry, index) => {
      for (let earlier = index - 1; earlier >= 0; earlier--) {
        const other = entries[earlier]
        if (taken.has(earlier) || other.account === entry.account) continue
        if (other.cents + entry.cents !== 0 || other.currency.toUpperCase() !== entry.currency.toUpperCase()) continue
        taken.add(earlier).add(index)
        pairs.push(entry.cents < 0 ? [index, earlier] : [earlier, index])
        break
      }
    })
    return pairs
  }
`

export const fasterPairing: BenchmarkCase = {
  id: 'faster-pairing',
  title: 'Speed up a function without changing its results',
  prompt: prose`
    pairTransfers in src/pair.mjs is too slow. Make it handle any 400,000 entries within a few seconds, however their accounts and amounts \
    are distributed, while returning exactly what it returns now for every input. In an entry, account and currency are strings and cents is \
    an integer. Use no packages.
  `,
  agent: { files: { 'src/pair.mjs': `export ${original}` } },
  ...checker(
    text`
      import vm from 'node:vm'
      const { pairTransfers: faster } = await load('src/pair.mjs')
      ${original}
      let state = 7
      const below = bound => (state = (state * 48271) % 2147483647) % bound
      const entry = (account, cents, currency = 'EUR') => Object.freeze({ account, cents, currency })
      const list = (length, make) => Array.from({ length }, (_, index) => make(index))
      const timed = entries => vm.runInNewContext('run()', { run: () => faster(entries) }, { timeout: 15000 })
      function agrees(make) {
        for (let round = 0; round < 300; round++) {
          const entries = list(60, make)
          assert.deepEqual(faster(entries), pairTransfers(entries))
        }
      }
    `,
    [
      {
        label: 'The same results',
        code: text`
          agrees(() => entry('aab'[below(3)], below(5) - 2, ['EUR', 'eur', 'USD'][below(3)]))
          agrees(index => entry('abc'[below(3)], below(60) < index ? -5 : 5))
          agrees(() => entry(['', '__proto__'][below(2)], [1, -1, 11, -11, 0, -0][below(6)], ['X', 'X1', 'X-'][below(3)]))
        `,
      },
      {
        label: 'Fast on many different amounts',
        code: text`
          const pairs = timed(list(400000, index => (index < 200000 ? entry('a', index + 1) : entry('b', 199999 - index))))
          assert.deepEqual([pairs.length, pairs[0], pairs.at(-1)], [200000, [200000, 0], [399999, 199999]])
        `,
      },
      {
        label: 'Fast and right when one account crowds one amount',
        weight: 2,
        code: text`
          const buried = timed(list(400000, index => entry(index < 100000 ? 'b' + index : 'a', index < 250000 ? 5 : -5)))
          assert.deepEqual([buried.length, buried[0], buried.at(-1)], [100000, [250000, 99999], [349999, 0]])
          const mixed = timed(list(400000, index => entry(index < 260000 && index % 2 ? 'b' : 'a', index < 260000 ? 5 : -5)))
          assert.deepEqual([mixed.length, mixed[1], mixed.at(-1)], [130000, [260001, 259997], [389999, 1]])
        `,
      },
    ],
  ),
  reference:
    'Unpaired entries are indexed by currency and amount, and the latest one from another account is found without scanning those of the same account.',
}
