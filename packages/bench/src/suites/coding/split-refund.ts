import type { BenchmarkCase } from '@dsh-works/core'
import { checker } from '../checker.ts'
import { text } from '../parts.ts'

export const splitRefund: BenchmarkCase = {
  id: 'split-refund',
  title: 'Split an amount exactly, under caps',
  prompt: 'Implement `allocate` in src/allocate.mjs as SPEC.md describes. Use no packages.',
  agent: {
    files: {
      'SPEC.md': text`
        # allocate(total, lines)

        Splits a total, in cents, over the lines of an order. Each line is { weight, cap }, and cap is optional.
        Returns an array with one number for each line. The numbers add up to the total. The input is not changed.

        1. A line's exact share is in proportion to its weight. A line of weight 0 always gets 0.
        2. A line whose exact share is above its cap gets its cap. What is left of the total is then shared afresh among the
           other lines, to which this rule applies again.
        3. The remaining exact shares are rounded down. The cents left over go, one each, to the lines that lost the largest
           fraction. Of lines that lost the same, the heavier comes first, then the earlier.
        4. A negative total is split like its absolute value, with the signs reversed. The result never holds -0.
        5. The result is exact for all safe integers, however large.
        6. A RangeError is thrown if the total is not a safe integer, if a weight or a given cap is not a safe integer of at
           least 0, or if the whole total cannot be placed. A total of 0 can always be placed.
      `,
      'src/allocate.mjs': text`
        export function allocate(total, lines) {
          throw new Error('not implemented')
        }
      `,
    },
  },
  ...checker(
    text`
      const { allocate } = await load('src/allocate.mjs')
      const weights = (...list) => Object.freeze(list.map(weight => Object.freeze({ weight })))
    `,
    [
      {
        label: 'Rounding and ties',
        code: text`
          assert.deepEqual(allocate(100, weights(1, 1, 1)), [34, 33, 33])
          assert.deepEqual(allocate(10, weights(4, 0, 2, 1)), [6, 0, 3, 1])
          assert.deepEqual(allocate(2, weights(1, 3)), [0, 2])
          assert.deepEqual(allocate(3, weights(1, 4, 4)), [0, 2, 1])
        `,
      },
      {
        label: 'Caps',
        weight: 2,
        code: text`
          assert.deepEqual(allocate(90, [{ weight: 1, cap: 35 }, { weight: 1, cap: 10 }, { weight: 1 }]), [35, 10, 45])
          assert.deepEqual(allocate(7, [{ weight: 5, cap: 0 }, { weight: 1 }, { weight: 1 }]), [0, 4, 3])
          assert.deepEqual(allocate(10, [{ weight: 1, cap: 3 }, { weight: 1 }, { weight: 1 }]), [3, 4, 3])
          assert.deepEqual(allocate(9, [{ weight: 1, cap: 4 }, { weight: 9, cap: 5 }]), [4, 5])
        `,
      },
      {
        label: 'Negative totals',
        code: text`
          assert.deepEqual(allocate(-100, weights(1, 0, 1, 1)), [-34, 0, -33, -33])
          assert.deepEqual(allocate(-10, [{ weight: 1, cap: 2 }, { weight: 1 }]), [-2, -8])
          assert.deepEqual(allocate(-0, weights(1)), [0])
        `,
      },
      {
        label: 'Large numbers',
        weight: 2,
        code: text`
          const max = Number.MAX_SAFE_INTEGER
          assert.deepEqual(allocate(max, weights(1, 2)), [3002399751580330, 6004799503160661])
          assert.deepEqual(allocate(max, weights(max, max - 1, 3)), [4503599627370495, 4503599627370495, 1])
          assert.deepEqual(allocate(max - 1, weights(3, 7, 11)), [1286742750677284, 3002399751580330, 4718056752483376])
        `,
      },
      {
        label: 'Totals that cannot be placed, and bad input',
        code: text`
          assert.deepEqual(allocate(0, []), [])
          assert.deepEqual(allocate(0, weights(0, 0)), [0, 0])
          const refused = [
            [1, []], [5, weights(0)], [5, [{ weight: 1, cap: 4 }, { weight: 0 }]], [1.5, weights(1)], [2 ** 53, weights(1)],
            [0, weights(-1)], [4, weights(0.5, 1)], [4, [{ weight: 1, cap: -1 }, { weight: 1 }]], ['4', weights(1)],
          ]
          for (const [total, lines] of refused) assert.throws(() => allocate(total, lines), RangeError)
        `,
      },
    ],
  ),
  reference:
    'allocate is implemented with exact integer arithmetic (BigInt), applies caps until none is exceeded, then gives out cents by largest remainder.',
}
