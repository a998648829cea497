import type { BenchmarkCase } from '@dsh-works/core'
import { checker } from '../checker.ts'
import { text } from '../parts.ts'

export const selectPages: BenchmarkCase = {
  id: 'select-pages',
  title: 'Parse a small page-selection language',
  prompt: 'Implement `selectPages` in src/pages.mjs as SPEC.md describes. Use no packages.',
  agent: {
    files: {
      'SPEC.md': text`
        # selectPages(selection, pageCount)

        Returns an array of the page numbers to print, in order. Pages run from 1 to pageCount, which is from 1 to 10,000.

        A selection is one or more terms, separated by commas. Spaces may surround a term, but not occur inside one.

        | Term      | Pages                                                                                   |
        | --------- | --------------------------------------------------------------------------------------- |
        | N         | Page N                                                                                  |
        | A..B      | From A to B inclusive, counting down if A is the later page                             |
        | A..       | From A up to the last page; never counts down                                           |
        | ..B       | From page 1 up to B; never counts down                                                  |
        | ..        | Every page                                                                              |
        | RANGE:S   | Any of the four ranges above, taking its start and then every S-th page                 |
        | !TERM     | Any term above: removes its pages from those selected so far                            |

        - N, A, B and S have 1 to 12 digits and do not begin with 0.
        - N, A and B may have a minus sign, which counts from the end: -K stands for pageCount + 1 - K, even if that is below 1.
        - Pages that do not exist are left out, but steps are still counted from the start of the range as written.
        - Terms apply from left to right. If the first is a removal, the selection starts with every page; otherwise it starts empty.
        - A page that is already selected keeps its place. One that was removed and is selected again goes to the end.
        - Anything else, an empty term included, is a SyntaxError.
        - Selections come from the public, so a wide range must take no longer than one that spans the document.
      `,
      'src/pages.mjs': text`
        export function selectPages(selection, pageCount) {
          throw new Error('not implemented')
        }
      `,
    },
  },
  ...checker(
    text`
      import vm from 'node:vm'
      const { selectPages } = await load('src/pages.mjs')
      function gives(selection, pageCount, expected) {
        const pages = vm.runInNewContext('run()', { run: () => selectPages(selection, pageCount) }, { timeout: 5000 })
        assert.deepEqual(pages, expected, selection + ' gave ' + pages)
      }
    `,
    [
      {
        label: 'Pages, ranges and steps',
        code: text`
          gives(' 3 , 1..2,-1', 9, [3, 1, 2, 9])
          gives('7..4', 9, [7, 6, 5, 4])
          gives('-2..2:3', 9, [8, 5, 2])
          gives('..:4,-3..', 9, [1, 5, 9, 7, 8])
          gives('..-8', 9, [1, 2])
        `,
      },
      {
        label: 'Removal and order',
        code: text`
          gives('!2..:2', 6, [1, 3, 5])
          gives('1..4,!2,2,1', 6, [1, 3, 4, 2])
          gives('9,!1', 3, [])
          gives('!..,2', 3, [2])
        `,
      },
      {
        label: 'Pages that do not exist',
        weight: 2,
        code: text`
          gives('9..', 5, [])
          gives('..-9', 5, [])
          gives('7..9', 5, [])
          gives('12..1:4', 5, [4])
          gives('-9..:3', 5, [3])
          gives('3..-9', 5, [3, 2, 1])
          gives('-6,6', 5, [])
        `,
      },
      {
        label: 'Wide ranges',
        code: text`
          gives('2..999999999999', 4, [2, 3, 4])
          gives('999999999999..1:2', 6, [5, 3, 1])
          gives('!-999999999999..:3', 7, [1, 3, 4, 6, 7])
        `,
      },
      {
        label: 'Bad syntax',
        code: text`
          const bad = ['', '1,', '1,,2', '0', '01', '-0', '+1', '1 ..2', '! 1', '!!1', '!', '3:2', '1..5:0', '1..5:-1', '1...3', '1-3', '1..2..3']
          for (const selection of [...bad, '1234567890123', '1e3', '..:'])
            assert.throws(() => selectPages(selection, 5), SyntaxError, selection)
        `,
      },
    ],
  ),
  reference:
    'selectPages validates each term strictly, keeps order in a set, and jumps by whole steps to the first page that exists without walking wide ranges.',
}
