import type { BenchmarkCase } from '@dsh-works/core'
import { checker } from '../checker.ts'
import { prose, text } from '../parts.ts'

const source = text`
  const RATES = new Map([['book', 25], ['disc', 60]])

  /**
   * The fee, in cents, for a loan that came back daysLate days late. An early return has a negative daysLate.
   *
   * - An unknown kind, or a daysLate that is not a whole number, is always a RangeError.
   * - Up to 2 days late is free, or up to 4 for a member. After that, every late day is charged, the first ones too.
   * - A day costs 25 for a book and 60 for a disc. Each day after the 14th costs double.
   * - A member gets 15% off, and the fee is rounded down. The fee is then limited to the item's price.
   * - More than 60 days late, the item is lost: the fee is its price plus 500, for members too.
   * - A borrower is not a member unless the loan says so.
   */
  export function lateFee({ kind, daysLate, price, member = false }) {
    if (!RATES.has(kind)) throw new RangeError('unknown kind')
    if (!Number.isInteger(daysLate)) throw new RangeError('daysLate must be a whole number')
    if (daysLate > 60) return price + 500
    if (daysLate <= (member ? 4 : 2)) return 0
    const full = RATES.get(kind) * (daysLate + Math.max(0, daysLate - 14))
    return Math.min(price, member ? Math.floor((full * 85) / 100) : full)
  }
`

// Tests that compare the source or its messages must fail on the correct version, or they would catch every fault.
const reworded = source
  .replace("'unknown kind'", "'no such item'")
  .replace('daysLate must be a whole number', 'part of a day')

/** Each fault replaces one piece of the source. */
const faults: Record<string, [string, string][]> = {
  'Faults at the boundaries': [
    ['daysLate > 60', 'daysLate >= 60'],
    ['daysLate > 60', 'daysLate > 61'],
    ['? 4 : 2', '? 3 : 2'],
    ['? 4 : 2', '? 5 : 2'],
    ['? 4 : 2', '? 4 : 1'],
    ['? 4 : 2', '? 4 : 3'],
  ],
  'Faults in the arithmetic': [
    ['daysLate - 14', 'daysLate - 15'],
    ["['disc', 60]", "['disc', 50]"],
    ['Math.floor', 'Math.round'],
    ['if (daysLate <= (', 'if (Math.abs(daysLate) <= ('],
  ],
  'Faults where two rules meet': [
    ['(full * 85)', '(Math.min(price, full) * 85)'],
    ['Math.min(price, member', 'Math.min(member ? Infinity : price, member'],
    ['return price + 500', 'return price + (member ? 425 : 500)'],
    ['Math.max(0, daysLate - 14)', "(kind === 'disc' ? 0 : Math.max(0, daysLate - 14))"],
  ],
  'Faults in errors and defaults': [
    ['!RATES.has(kind)', '!RATES.has(kind) && daysLate > 0'],
    ["RangeError('no such", "Error('no such"],
    ['Number.isInteger', 'Number.isFinite'],
    ['member = false', 'member = true'],
  ],
}

export const catchMutants: BenchmarkCase = {
  id: 'catch-mutants',
  title: 'Write tests that catch faulty versions',
  prompt: prose`
    src/late-fee.mjs is correct but has no tests. Write them in the single file test/late-fee.test.mjs, with Node's standard library only. \
    "node test/late-fee.test.mjs" must exit with 0 for any implementation that keeps the documented rules, and with another code for one that \
    breaks them. Your file will be tried against versions with one small fault each: at a boundary, in the arithmetic, where two rules meet, \
    or in errors and defaults. The wording of error messages is not part of the rules.
  `,
  agent: { files: { 'src/late-fee.mjs': source } },
  ...checker(
    text`
      import { spawnSync } from 'node:child_process'
      const correct = ${JSON.stringify(reworded)}
      function passes(source) {
        const cwd = fs.mkdtempSync('checker/try-')
        for (const folder of ['src', 'test']) fs.mkdirSync([cwd, folder].join('/'))
        fs.writeFileSync([cwd, 'src/late-fee.mjs'].join('/'), source)
        fs.copyFileSync('test/late-fee.test.mjs', [cwd, 'test/late-fee.test.mjs'].join('/'))
        return spawnSync(process.execPath, ['test/late-fee.test.mjs'], { cwd, stdio: 'ignore', timeout: 8000 }).status === 0
      }
      assert.ok(passes(correct), 'The tests fail on a correct version')
    `,
    Object.entries(faults).map(([label, edits]) => ({
      label,
      code: text`
        for (const [from, to] of ${JSON.stringify(edits)})
          assert.ok(!passes(correct.replace(from, to)), 'Not caught: ' + to)
      `,
    })),
  ),
  reference:
    'The tests pin both sides of each boundary, both kinds, rounding, the discount with the cap and with loss, early returns, errors and the default.',
}
