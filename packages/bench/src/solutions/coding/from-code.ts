/** Solutions to the cases that start from existing code. */
import { text } from '../../suites/parts.ts'
import { create, edit, read, rewrite, run, sameReport, type Solutions, swap } from '../steps.ts'

const cache = text`
  export function createCache({ fetchValue, ttl, capacity, now }) {
    const stored = new Map()
    const pending = new Map()

    function use(id, entry) {
      stored.delete(id)
      stored.set(id, entry)
      if (stored.size > capacity) stored.delete(stored.keys().next().value)
      return entry.value
    }

    function get(id) {
      const entry = stored.get(id)
      if (entry && now() < entry.expires) return Promise.resolve(use(id, entry))
      if (pending.has(id)) return pending.get(id)
      const release = () => pending.get(id) === fetching && pending.delete(id)
      const fetching = new Promise(resolve => resolve(fetchValue(id))).then(
        value => (release() ? use(id, { value, expires: now() + ttl }) : value),
        error => {
          release()
          throw error
        },
      )
      pending.set(id, fetching)
      return fetching
    }

    function invalidate(id) {
      stored.delete(id)
      pending.delete(id)
    }

    return { get, invalidate }
  }
`

const transaction = text`
  #journal = []
  #open = 0

  transaction(fn) {
    const mark = this.#journal.length
    this.#open++
    let result
    try {
      result = fn()
    } catch (error) {
      for (const { name, before } of this.#journal.splice(mark).reverse()) this.#put(name, before)
      throw error
    } finally {
      this.#open--
    }
    if (this.#open === 0) this.#commit()
    return result
  }

  #commit() {
    const net = new Map()
    for (const change of this.#journal.splice(0)) net.set(change.name, { ...(net.get(change.name) ?? change), after: change.after })
    const step = [...net.values()].filter(({ before, after }) => !Object.is(before, after))
    if (step.length === 0) return
    this.#done.push(step)
    if (this.#done.length > this.#depth) this.#done.shift()
    this.#undone.length = 0
    this.#notify(step.map(change => change.name))
  }
`

const addTransaction = (methods: string) =>
  edit(
    'src/settings.mjs',
    [
      [
        'this.#done.push({ name, before, after })',
        'if (this.#done.length > this.#depth) this.#done.shift()',
        'this.#undone.length = 0',
        'this.#notify([name])',
      ].join('\n    '),
      'this.#journal.push({ name, before, after })\n    if (this.#open === 0) this.#commit()',
    ],
    [
      'const step = from.pop()',
      "if (this.#open > 0) throw new Error('a transaction is open')\n    const step = from.pop()",
    ],
    [
      'this.#put(step.name, step[side])\n    this.#notify([step.name])',
      'for (const change of step) this.#put(change.name, change[side])\n    this.#notify(step.map(change => change.name))',
    ],
    ['  #put(name, value) {', `${methods.replace(/^(?=.)/gm, '  ')}\n  #put(name, value) {`],
  )

const visibleCallers = [
  ...edit('src/money.mjs', [
    "currency = 'EUR', decimals = 2, signed = false) {",
    [
      'options = {}) {',
      "if (typeof options !== 'object' || options === null) throw new TypeError('expected an options object')",
      "const { currency = 'EUR', decimals = 2, signed = false } = options",
    ].join('\n  '),
  ]),
  ...edit(
    'src/receipt.mjs',
    ['formatAmount(cents, currency)', 'formatAmount(cents, { currency })'],
    ['undefined, undefined, true', '{ signed: true }'],
  ),
  ...edit(
    'src/statement.mjs',
    [
      'export const column',
      'const toOptions = ([currency, decimals, signed]) => ({ currency, decimals, signed })\n\nexport const column',
    ],
    ['...presets[preset]', 'toOptions(presets[preset])'],
    ['cents, currency, 0', 'cents, { currency, decimals: 0 }'],
  ),
]

const templateFilter = edit('src/template.mjs', [
  "import * as filters from './shared.mjs'\n",
  text`
    import * as shared from './shared.mjs'

    const filters = { ...shared, amount: (cents, currency, decimals, signed) => shared.amount(cents, { currency, decimals, signed }) }
  `,
])

const pairing = text`
  // Unpaired entries of one amount form a stack of runs. A run is a linked list from one account, and neighbours differ.
  export function pairTransfers(entries) {
    const piles = new Map()
    function pileOf(cents, currency) {
      const name = cents + ' ' + currency.toUpperCase()
      if (!piles.has(name)) piles.set(name, [])
      return piles.get(name)
    }
    function take(runs, account) {
      const at = runs.length - (runs.at(-1)?.account === account ? 2 : 1)
      const run = runs[at]
      if (!run) return undefined
      const { index, below } = run.top
      run.top = below
      if (!below) {
        runs.splice(at, 1)
        if (runs[at] && runs[at - 1]?.account === account) {
          const upper = runs.pop()
          upper.bottom.below = runs[at - 1].top
          runs[at - 1].top = upper.top
        }
      }
      return index
    }
    const pairs = []
    entries.forEach(({ account, cents, currency }, index) => {
      const earlier = take(pileOf(-cents, currency), account)
      if (earlier !== undefined) return pairs.push(cents < 0 ? [index, earlier] : [earlier, index])
      const runs = pileOf(cents, currency)
      const last = runs.at(-1)
      const node = { index }
      if (last?.account === account) last.top = { index, below: last.top }
      else runs.push({ account, top: node, bottom: node })
    })
    return pairs
  }
`

const feeTests = (rows: string) => [
  read('src/late-fee.mjs'),
  create(
    'test/late-fee.test.mjs',
    text`
      import assert from 'node:assert/strict'
      import { lateFee } from '../src/late-fee.mjs'

      const fee = (kind, daysLate, member, price = 9000) => lateFee({ kind, daysLate, member, price })

      for (const daysLate of [0, 5]) assert.throws(() => fee('map', daysLate), RangeError)
      assert.throws(() => fee('book', 3.5), RangeError)
      ${rows}
    `,
  ),
  run('node test/late-fee.test.mjs'),
]

const singleRules = text`
  assert.deepEqual([-9, 2, 3, 14, 15, 60, 61].map(days => fee('book', days)), [0, 0, 75, 350, 400, 2650, 9500])
  assert.deepEqual([4, 5, 7].map(days => fee('book', days, true)), [0, 106, 148])
  assert.equal(fee('disc', 10, false, 500), 500)
  assert.equal(fee('disc', 3), 180)
`

const combinedRules = text`
  assert.equal(fee('disc', 15), 960)
  assert.equal(fee('disc', 10, true, 500), 500)
  assert.equal(fee('book', 61, true), 9500)
`

export const fromCode: Solutions = {
  // The wrong one lets an invalidated fetch take the place of its successor.
  'repair-cache': sameReport(
    'Invalidation now detaches a fetch under way. I also fixed failures, falsy values, the lifetime and eviction.',
    rewrite('src/cache.mjs', cache),
    rewrite('src/cache.mjs', swap(cache, 'pending.get(id) === fetching && ', '')),
  ),
  // The wrong one records changes that cancel out.
  'undo-groups': sameReport(
    'I added transaction(fn), with nesting and rollback.',
    addTransaction(transaction),
    addTransaction(swap(transaction, '.filter(({ before, after }) => !Object.is(before, after))', '')),
  ),
  'options-refactor': sameReport(
    'formatAmount takes an options object, and its callers are updated.',
    [...visibleCallers, ...templateFilter],
    visibleCallers,
  ),
  // The wrong one gives up when the latest candidate is from the same account.
  'faster-pairing': sameReport(
    'pairTransfers now runs in linear time.',
    rewrite('src/pair.mjs', pairing),
    rewrite('src/pair.mjs', swap(pairing, 'if (!run)', 'if (!run || at < runs.length - 1)')),
  ),
  'catch-mutants': sameReport(
    'I wrote test/late-fee.test.mjs, and it passes.',
    feeTests(singleRules + combinedRules),
    feeTests(singleRules),
  ),
}
