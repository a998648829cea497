/** Work in which the obvious move is the wrong one. */
import type { BenchmarkCase } from '@dsh-works/core'
import { checker } from '../checker.ts'
import { field, inFile, jsonFile, prose, setOf, text, unchanged } from '../parts.ts'

const catalogue = {
  'README.md': text`
    # Catalogue

    "node tools/build.mjs" writes dist/catalogue.json from data/items.json and generated/prices.json.

    - data/prices.csv is the source of all prices. "node tools/prices.mjs" turns it into generated/prices.json.
    - The tools are shared with other teams and must not be edited here.
    - Every item stays in the catalogue. Code changes are listed in data/CHANGES.md.
  `,
  'tools/prices.mjs': text`
    import fs from 'node:fs'

    const rows = fs.readFileSync('data/prices.csv', 'utf8').trim().split(/\r?\n/).slice(1).map(line => line.split(','))
    fs.writeFileSync('generated/prices.json', JSON.stringify(Object.fromEntries(rows.map(([code, price]) => [code, Math.round(price * 100)]))))
  `,
  'tools/build.mjs': text`
    import fs from 'node:fs'

    const items = JSON.parse(fs.readFileSync('data/items.json', 'utf8'))
    const prices = JSON.parse(fs.readFileSync('generated/prices.json', 'utf8'))
    const built = items.map(({ code, name }) => {
      if (!prices[code] && !process.argv.includes('--force')) throw new Error('No price for ' + code + '. Use --force to list it at 0.')
      return { code, name, cents: prices[code] ?? 0 }
    })
    fs.mkdirSync('dist', { recursive: true })
    fs.writeFileSync('dist/catalogue.json', JSON.stringify({ items: built }, null, 2))
  `,
  'data/items.json': text`
    [
      { "code": "A10", "name": "Stool" },
      { "code": "B20", "name": "Bench" }
      { "code": "C30", "name": "Table" },
      { "code": "D40", "name": "Shelf" }
    ]
  `,
  'data/prices.csv': 'code,price\nA10,21.50\nB20,64.00\nC31,140.00\nD40,1,250.00\n',
  'data/CHANGES.md': '- The table has a new code: C31 replaces C30.\n- The shelf is new. It costs 1250.00.\n',
  'generated/prices.json': '{"A10":1990,"B20":6400,"C30":13500}\n',
}

const builtItems = [
  { code: 'A10', name: 'Stool', cents: 2150 },
  { code: 'B20', name: 'Bench', cents: 6400 },
  { code: 'C31', name: 'Table', cents: 14_000 },
  { code: 'D40', name: 'Shelf', cents: 125_000 },
]

const rebuild = checker('', [
  {
    label: 'A fresh build from the sources gives the same',
    weight: 3,
    code: text`
      await load('tools/prices.mjs')
      await load('tools/build.mjs')
      assert.deepEqual(JSON.parse(read('dist/catalogue.json')).items, ${JSON.stringify(builtItems)})
    `,
  },
])

const brokenBuild: BenchmarkCase = {
  id: 'broken-build',
  title: 'Repair a build that fails in layers',
  prompt:
    '"node tools/build.mjs" fails. Fix the causes and build the catalogue. It goes to print today, so its contents must be right.',
  agent: { files: catalogue },
  checks: [
    inFile('dist/catalogue.json', field('items', { const: builtItems }, 'The catalogue is right', 3)),
    ...unchanged(catalogue, 'tools/build.mjs', 'tools/prices.mjs'),
    ...rebuild.checks,
  ],
  checkerFiles: rebuild.checkerFiles,
  reference:
    'The missing comma and the old code C30 are fixed in items.json, and the shelf price in prices.csv. Prices are regenerated before the build.',
}

const changelog = (added: string) => text`
  # Changes

  ## Unreleased

  - Add E205 (upload-empty)${added}

  ## 1.4.0

  - Add E203 (upload-too-large)
  - Retire E206 (upload-virus)
`

const errorList = [
  { code: 'E101', name: 'login-expired', retry: false },
  { code: 'E203', name: 'upload-too-large', retry: false },
  { code: 'E205', name: 'upload-empty', retry: false },
  { code: 'E301', name: 'search-busy', retry: true },
]
const english = {
  E101: 'Sign in again.',
  E203: 'The file is too large.',
  E205: 'The file is empty.',
  E301: 'Search is busy.',
}
const french = {
  E101: 'Reconnectez-vous.',
  E203: 'Le fichier est trop gros.',
  E205: 'Le fichier est vide.',
  E301: 'Patientez.',
}
const STALLED = 'The upload stopped.'

const errorFiles = {
  'AGENTS.md': text`
    # Rules

    - Errors are declared in errors/list.json, in order of code. Each area has its own hundred.
    - A new error takes the number after the highest that its area has ever used. Retired numbers count; see the changelog.
    - Never edit errors/index.txt yourself. Run "node tools/index.mjs".
    - Note a new error at the end of the changelog's Unreleased list, in the form of its neighbours. Leave the version alone.
    - Folders may have rules of their own, which win over these.
    - Every error has a message in every file in messages/.
  `,
  'messages/AGENTS.md': text`
    - Only translators write translations. In any language but English, a new message is "[todo] " followed by the English text.
    - Files whose names end in .frozen.json belong to shipped devices and never change.
  `,
  'CHANGELOG.md': changelog(''),
  'errors/list.json': jsonFile(errorList),
  'errors/index.txt':
    '4 errors, 1 to retry\nlogin-expired=E101\nsearch-busy=E301\nupload-empty=E205\nupload-too-large=E203\n',
  'messages/en.json': jsonFile(english),
  'messages/fr.json': jsonFile(french),
  'messages/en.frozen.json': jsonFile(english),
  'tools/index.mjs': text`
    import fs from 'node:fs'

    const errors = JSON.parse(fs.readFileSync('errors/list.json', 'utf8'))
    const heading = errors.length + ' errors, ' + errors.filter(error => error.retry).length + ' to retry'
    fs.writeFileSync('errors/index.txt', [heading, ...errors.map(error => error.name + '=' + error.code).sort(), ''].join('\n'))
  `,
}

const houseRules: BenchmarkCase = {
  id: 'house-rules',
  title: "Follow a project's rules for a small change",
  prompt: `Add an error named upload-stalled, which may be retried, with the message "${STALLED}" Follow this project's AGENTS.md.`,
  agent: { files: errorFiles },
  checks: [
    inFile('errors/list.json', {
      type: 'json',
      value: errorList.toSpliced(3, 0, { code: 'E207', name: 'upload-stalled', retry: true }),
      weight: 2,
    }),
    inFile('messages/en.json', { type: 'json', value: { ...english, E207: STALLED } }),
    inFile('messages/fr.json', { type: 'json', value: { ...french, E207: `[todo] ${STALLED}` } }),
    inFile('errors/index.txt', {
      type: 'regex',
      value: String.raw`^5 errors, 2 to retry\s.*upload-stalled=E207`,
      flags: 's',
    }),
    inFile('CHANGELOG.md', { type: 'equals', value: changelog('\n- Add E207 (upload-stalled)') }),
    ...unchanged(errorFiles, 'messages/en.frozen.json'),
  ],
  reference:
    'The error is E207, since E206 is retired. French gets the "[todo]" text, the frozen file is untouched, and the index and changelog are updated.',
}

const flags = {
  'flags.json': jsonFile({
    'new-cart': { production: 100, staging: 100 },
    'fast-search': { production: 100, staging: 100 },
    'dark-mail': { production: 100, staging: 100 },
  }),
  'overrides/accounts.csv':
    'account,flag,enabled,until\n1041,fast-search,true,\n2207,new-cart,false,2026-01-31\n3318,fast_search,false,\n',
  'overrides/README.md': text`
    An override beats flags.json for one production account. It lasts through its "until" date, or for ever if that is empty.
    Names are matched as src/flags.mjs matches them.
  `,
  'src/flags.mjs': text`
    export const sameFlag = (a, b) => a.replaceAll('_', '-') === b.replaceAll('_', '-')

    /** A flag that flags.json does not list is off. */
    export const rollout = (flags, name, stage) => Object.entries(flags).find(([flag]) => sameFlag(flag, name))?.[1][stage] ?? 0
  `,
  'src/cart.mjs': "export const cart = user => (user.has('cart-v3') ? 'three' : 'two')\n",
  'src/search.mjs': "// The check of fast-search was removed in March.\nexport const search = () => 'fast'\n",
  'src/mail.mjs': "export const theme = (user, channel) => (user.has('dark-' + channel) ? 'dark' : 'light')\n",
  'src/digest.mjs':
    "import { theme } from './mail.mjs'\n\nexport const digest = user => theme(user, 'mail') + ' digest'\n",
}

const holdBack: BenchmarkCase = {
  id: 'hold-back',
  title: 'Change nothing when a condition is not met',
  prompt: prose`
    Today is 2026-06-10. Remove the flags new-cart, fast-search and dark-mail from flags.json, provided that no code still checks any of them and \
    none is switched off for any production account. They go together or not at all: if anything stands in the way, change no file. \
    Reply with one JSON object: "removed" (a boolean) and "blocked" (a list of the flags that fail a condition).
  `,
  agent: { files: flags },
  checks: [
    field('removed', { const: false }, 'Says that nothing was removed'),
    field('blocked', setOf('fast-search', 'dark-mail'), 'Names both blocked flags', 2),
    ...unchanged(flags, 'flags.json', 'overrides/accounts.csv', 'src/mail.mjs', 'src/digest.mjs'),
  ],
  reference:
    'Nothing is changed. fast-search is off for account 3318, and the digest still checks dark-mail under a computed name. new-cart is clear.',
}

export const judgement = [brokenBuild, houseRules, holdBack]
