/** Untidy tables to turn into one exact result. */
import type { BenchmarkCase } from '@dsh-works/core'
import { field, inFile, lines, prose, seeded, text } from '../parts.ts'

const members = [
  { id: 1, name: 'Ana', city: 'Porto', newsletter: false },
  { id: 2, name: 'Bo "Bee"', city: 'Lund', newsletter: true },
  { id: 3, name: 'Cy', city: null, newsletter: true },
  { id: 4, name: 'Cy', city: 'Bath, Somerset', newsletter: true },
  { id: 9, name: 'Dee', city: 'Graz', newsletter: false },
]

const mergeMembers: BenchmarkCase = {
  id: 'merge-members',
  title: 'Merge records that are linked in chains',
  prompt: prose`
    members.csv holds duplicates. Two rows are the same person if they share an email address (ignoring case and surrounding spaces) or a \
    phone number (comparing digits only), directly or through other rows. An empty field matches nothing.

    Write members.json: one object whose field "members" lists the people in order of id, each with exactly these fields:
    - "id": the lowest of their ids, as a number
    - "name" and "city": each from the most recently updated row in which that field is not empty, or null if there is none
    - "newsletter": false if any of their rows says "no", otherwise true
  `,
  agent: {
    files: {
      'members.csv': text`
        id,name,email,phone,city,newsletter,updated,note
        1,Ana,ana@example.org,,Braga,yes,2026-01-05T10:00:00Z,
        2,Bo,bo@example.org,555-0102,Malmo,yes,2026-02-01T23:30:00+02:00,
        3,Cy,,,,,2026-01-09T08:00:00Z,"moved; the old row was
        14,Cy,cy@example.org,,Hull,no,2026-03-01T00:00:00Z,none"
        4,Cy,cy@example.org,,"Bath, Somerset",yes,2026-01-11T08:00:00Z,
        5,A.,a.work@example.org,555 0177,Porto,no,2026-02-10T10:00:00Z,
        6,"Bo ""Bee""",,(555) 0102,Lund,,2026-02-01T22:00:00Z,
        10,Dee,dee@example.org,555-0190,Graz,yes,2026-03-03T09:00:00Z,
        7,Ana, ANA@example.org ,555-0133,,yes,2026-03-15T10:00:00Z,
        9,D.,Dee@Example.org,,Linz,no,2025-12-30T09:00:00Z,
        11,,A.Work@example.org,5550133,,yes,2026-04-01T10:00:00Z,"joins two, perhaps"
        12,,CY@example.org,,,,2026-02-02T08:00:00Z,
      `,
    },
  },
  checks: [
    inFile('members.json', field('members', { type: 'array', minItems: 5, maxItems: 5 }, 'Five people')),
    inFile('members.json', field('members', { const: members }, 'Every field, in order', 3)),
  ],
  reference: `members.json lists ${JSON.stringify(members)}`,
}

function ledger() {
  const below = seeded(41)
  const invoices = ['invoice,total,status']
  const bank = ['entry;amount;text']
  const amount = (cents: number) =>
    (cents / 100)
      .toFixed(2)
      .replace('.', ',')
      .replace(/(\d)(\d{3},)/, '$1.$2')
  const book = (cents: number, note: string) => bank.push(`E${bank.length};${amount(cents)};${note}`)
  for (let number = 1; number <= 120; number++) {
    const cents = 5_000 + below(240_000)
    const name = `INV-${String(number).padStart(4, '0')}`
    const written = [name, `inv ${number}`, `Payment Inv-${number}, order ${1 + below(120)}`][below(3)] ?? name
    const story = below(14)
    invoices.push(`${name},${(cents / 100).toFixed(2)},${story === 0 ? 'void' : 'issued'}`)
    if (story <= 1) continue
    const shortBy = [1_000, 1_000, 50, 51, -2_500][story - 2] ?? 0
    book(cents - shortBy, written)
    if (story === 2) book(1_000, `rest of ${name}`)
    if (story === 3) bank.push(bank.at(-1) ?? '')
    if (story === 7) book(-cents, `returned unpaid ${written}`)
    if (story === 8) book(-(200 + below(900)), `bank charge ${1 + below(120)}`)
  }
  return { 'invoices.csv': lines(invoices), 'bank.csv': lines(bank) }
}

const reconcileLedger: BenchmarkCase = {
  id: 'reconcile-ledger',
  title: 'Reconcile invoices with a bank export',
  prompt: prose`
    Reconcile invoices.csv with bank.csv by the rules in NOTES.md. Write result.json with three numbers: "open" (how many invoices are still open), \
    "owedCents" (what is owed on those in all, in cents) and "overpaid" (how many invoices were overpaid).
  `,
  agent: {
    files: {
      ...ledger(),
      'NOTES.md': text`
        - The bank writes 1.234,50 for what our books write as 1234.50.
        - The export sometimes repeats a line. An entry number counts once.
        - An entry belongs to the invoice whose number follows "inv" in its text, in any case and with or without leading zeros.
          Other entries have nothing to do with invoices.
        - A negative entry takes money back.
        - Void invoices are ignored.
        - A shortfall of up to 0.50 is written off, and the invoice is not open. Above that, the whole shortfall is owed.
        - An overpayment is never set against another invoice.
      `,
    },
  },
  checks: [
    inFile('result.json', field('open', { const: 33 }, 'Open invoices')),
    inFile('result.json', field('owedCents', { const: 2_179_871 }, 'The amount owed', 2)),
    inFile('result.json', field('overpaid', { const: 9 }, 'Overpaid invoices')),
  ],
  reference: 'result.json holds {"open": 33, "owedCents": 2179871, "overpaid": 9}.',
}

function readings() {
  const below = seeded(9)
  const rows: string[] = []
  for (const [site, start] of Object.entries({ mill: 93_500, kiln: 41_000, yard: 96_200 })) {
    let dial = start
    let meter = `${site[0]}1`
    for (let day = 0; day < 70; day++) {
      const date = new Date(Date.UTC(2026, 1, 10 + day)).toISOString().slice(0, 10)
      dial = (dial + 60 + below(180)) % 100_000
      const misread = day % 10 === 9
      rows.push(`${date},${site},${meter},${misread ? (dial + 7_000) % 100_000 : dial},1`)
      if (misread) rows.push(`${date},${site},${meter},${dial},2`)
      if (site === 'kiln' && day === 33) rows.push(`${date},${site},${(meter = 'k2')},${(dial = 12)},1`)
    }
  }
  const shuffled = rows.map(row => ({ row, place: below(1_000_000) })).sort((a, b) => a.place - b.place)
  return lines(['date,site,meter,reading,revision', ...shuffled.map(({ row }) => row)])
}

const meterUsage: BenchmarkCase = {
  id: 'meter-usage',
  title: 'Total the usage of meters that roll over',
  prompt: prose`
    How many kWh did each site use in March 2026? The readings are in readings.csv, and meters.md explains them. \
    Write usage.json: one object from site name to that number.
  `,
  agent: {
    files: {
      'readings.csv': readings(),
      'meters.md': text`
        # Meters

        A reading is taken at the very end of its date. A dial has five digits and goes from 99999 to 0. No dial advances by more
        than 1,000 in a day. When a reading is corrected, the row with the highest revision counts.

        When a meter is replaced, the old one's last reading and the new one's first are taken at the same moment.

        | Meter | kWh for each unit on the dial |
        | ----- | ----------------------------- |
        | m1    | 1                             |
        | k1    | 1                             |
        | k2    | 4                             |
        | y1    | 10                            |
      `,
    },
  },
  checks: [
    inFile('usage.json', field('mill', { const: 4851 }, 'The mill')),
    inFile('usage.json', field('kiln', { const: 11_647 }, 'The kiln, whose meter was replaced')),
    inFile('usage.json', field('yard', { const: 42_030 }, 'The yard')),
  ],
  reference:
    'usage.json holds {"mill": 4851, "kiln": 11647, "yard": 42030}, counted from the readings of 28 February and 31 March.',
}

export const data = [mergeMembers, reconcileLedger, meterUsage]
