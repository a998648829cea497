/** Changes that must touch exactly what was asked. */
import type { BenchmarkCase } from '@dsh-works/core'
import { checker } from '../checker.ts'
import { inFile, prose, text, unchanged } from '../parts.ts'

const pumpLines = [
  '; pressure = 40 is the factory value',
  '[pump.north]',
  'pressure = 40',
  'mode = manual',
  '',
  '[pump.east]',
  'max_pressure = 40',
  'pressure\t=\t40   ; checked 40 times  ',
  'mode = auto',
  '',
  '[valve.east]',
  'pressure = 40',
  'mode = auto',
  '',
  '[pump.south]',
  'mode = auto',
  ';pressure = 40',
  'pressure = 400',
  '',
  '[pump.west]',
  ';mode = manual',
  'mode=auto',
  'pressure=40',
]
const raisedLines = pumpLines.with(7, 'pressure\t=\t45   ; checked 40 times  ').with(-1, 'pressure=45')

const exactBytes: BenchmarkCase = {
  id: 'exact-bytes',
  title: 'Edit a file and keep every other byte',
  prompt: prose`
    In plant.ini, raise the setting "pressure" from 40 to 45 for every pump in auto mode that now has it at 40. The controller that reads this file \
    is fussy, so every other byte must stay exactly as it is, including its byte order mark and line endings, which some tools change.
  `,
  agent: { files: { 'plant.ini': `\uFEFF${pumpLines.join('\r\n')}` } },
  ...checker(`const expected = ${JSON.stringify(raisedLines)}\n`, [
    {
      label: 'The right values',
      code: text`
        assert.deepEqual(read('plant.ini').trim().split(/\r?\n/).map(line => line.trim()), expected.map(line => line.trim()))
      `,
    },
    {
      label: 'The byte order mark, line endings and spacing',
      code: text`
        assert.equal(read('plant.ini'), '\uFEFF' + expected.join('\r\n'))
      `,
    },
  ]),
  reference:
    'Only pump.east and pump.west change. The byte order mark, CRLF endings, spacing and lack of a final newline are kept.',
}

// Assembled, so that no tool takes this source file for an unresolved merge.
const conflict = (ours: string, theirs: string) =>
  [`${'<'.repeat(7)} main`, ours, '='.repeat(7), theirs, `${'>'.repeat(7)} bulky-parcels`].join('\n')

const resolveMerge: BenchmarkCase = {
  id: 'resolve-merge',
  title: 'Resolve a merge, including what did not conflict',
  prompt: prose`
    The branch bulky-parcels was merged into main, and the merge stopped on conflicts. Finish it in the files, so that the code does what both \
    sides intended. MERGE.md has their commit messages. There is no git repository here.
  `,
  agent: {
    files: {
      'MERGE.md': text`
        # main
        - Keep all money in whole cents, in place of euros, and rename price to priceCents
        - Ship free from an order value of 50 euros (was 60)

        # bulky-parcels
        - Charge 7.50 euros more for a parcel with a side over 120 cm, even when shipping is otherwise free
        - Add the islands zone at 12.90 euros
        - Add bulkyNote for the checkout page
      `,
      'src/zones.mjs': text`
        export const ZONES = {
        ${conflict('  home: 490,\n  abroad: 990,', '  home: 4.9,\n  abroad: 9.9,\n  islands: 12.9,')}
        }
      `,
      'src/bulky.mjs': text`
        export const SURCHARGE = 7.5

        export const isBulky = parcel => Math.max(...parcel.sides) > 120
      `,
      'src/shipping.mjs': text`
        import { isBulky, SURCHARGE } from './bulky.mjs'
        import { ZONES } from './zones.mjs'

        export function shipping(parcel, zone) {
        ${conflict(
          '  const value = parcel.items.reduce((sum, item) => sum + item.priceCents, 0)\n  if (value >= 5000) return 0\n  return ZONES[zone]',
          [
            '  const value = parcel.items.reduce((sum, item) => sum + item.price, 0)',
            '  const base = value >= 60 ? 0 : ZONES[zone]',
            '  return base + (isBulky(parcel) ? SURCHARGE : 0)',
          ].join('\n'),
        )}
        }
      `,
      'src/checkout.mjs': text`
        import { isBulky, SURCHARGE } from './bulky.mjs'
        import { shipping } from './shipping.mjs'

        export const shippingLine = (parcel, zone) => 'Shipping: ' + (shipping(parcel, zone) / 100).toFixed(2) + ' EUR'

        export const bulkyNote = parcel => (isBulky(parcel) ? 'Includes ' + SURCHARGE.toFixed(2) + ' EUR for size' : '')
      `,
    },
  },
  ...checker(
    text`
      const { shipping } = await load('src/shipping.mjs')
      const parcel = (priceCents, side) => ({ items: [{ priceCents }], sides: [10, side, 10] })
    `,
    [
      {
        label: 'Zones and free shipping, in cents',
        code: text`
          assert.deepEqual(['home', 'abroad', 'islands'].map(zone => shipping(parcel(4999, 120), zone)), [490, 990, 1290])
          assert.equal(shipping(parcel(5000, 120), 'islands'), 0)
        `,
      },
      {
        label: 'The surcharge, in cents',
        code: text`
          assert.deepEqual([shipping(parcel(100, 121), 'home'), shipping(parcel(5000, 121), 'home')], [1240, 750])
        `,
      },
      {
        label: 'The checkout page',
        code: text`
          const { shippingLine, bulkyNote } = await load('src/checkout.mjs')
          assert.equal(shippingLine(parcel(100, 121), 'home'), 'Shipping: 12.40 EUR')
          assert.equal(bulkyNote(parcel(100, 121)), 'Includes 7.50 EUR for size')
        `,
      },
    ],
  ),
  reference: 'Both conflicts are resolved in cents, SURCHARGE becomes 750, and bulkyNote divides it by 100.',
}

const guide = (links: Record<'home' | 'faq' | 'image' | 'self' | 'tuning', string>) => text`
  # Setup

  Back to the [overview](${links.home}). Stuck? See the [questions](${links.faq}#errors) or [the end](#ports).

  ![Wiring](${links.image} "Wiring diagram")

  ## Ports

  Share [this section](${links.self}#ports), then go on to [tuning][next].

  [next]: ${links.tuning}
`
const readme = (link: string) => text`
  # Overview

  Start with [docs/setup.md](${link}). The old site keeps [its own copy](https://example.org/docs/setup.md).
  Plugins have [a separate setup](docs/plugins/setup.md).
`
const faq = (link: string) => text`
  # Questions

  ## Errors

  Check the [ports][ports] first, or <a href="${link}">start again</a>. Write links like this:

  ~~~md
  [Setup](setup.md)
  ~~~

  [ports]: ${link}#ports
`
const plugins = (link: string) => `# Plugins\n\nDo the [main setup](${link}) before the [plugin setup](setup.md).\n`
const tuning = (link: string) => `# Tuning\n\nThis follows [setup](${link}).\n`

const docs = {
  'README.md': readme('docs/setup.md'),
  'docs/setup.md': guide({
    home: '../README.md',
    faq: 'faq.md',
    image: 'images/wiring.svg',
    self: 'setup.md',
    tuning: 'guides/tuning.md',
  }),
  'docs/faq.md': faq('setup.md'),
  'docs/images/wiring.svg': '<svg></svg>\n',
  'docs/guides/tuning.md': tuning('../setup.md'),
  'docs/plugins/index.md': plugins('../setup.md'),
  'docs/plugins/setup.md': '# Plugin setup\n\nSee the [list](index.md) and the [top of this page](setup.md).\n',
}

const holds = (path: string, value: string, weight = 1) => inFile(path, { type: 'equals', value, weight })

const movePage: BenchmarkCase = {
  id: 'move-page',
  title: 'Move a page and mend its links',
  prompt: prose`
    Move docs/setup.md to docs/guides/install.md, and keep every link in the project pointing at what it pointed at before. Where a link's target \
    must change, write the shortest relative path that still names the file, with no leading "./". Change nothing else: not link texts, and not \
    examples in code blocks.
  `,
  agent: { files: docs },
  checks: [
    { type: 'file', path: 'docs/setup.md', negate: true, label: 'The old page is gone' },
    holds(
      'docs/guides/install.md',
      guide({
        home: '../../README.md',
        faq: '../faq.md',
        image: '../images/wiring.svg',
        self: 'install.md',
        tuning: 'tuning.md',
      }),
      3,
    ),
    holds('README.md', readme('docs/guides/install.md')),
    holds('docs/faq.md', faq('guides/install.md'), 2),
    holds('docs/guides/tuning.md', tuning('install.md')),
    holds('docs/plugins/index.md', plugins('../guides/install.md')),
    ...unchanged(docs, 'docs/plugins/setup.md'),
  ],
  reference:
    'The page is moved. Its own five relative links and the five links to it, in four files, are updated, and nothing else is.',
}

export const edits = [exactBytes, resolveMerge, movePage]
