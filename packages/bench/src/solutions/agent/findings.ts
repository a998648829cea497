/** Solutions to the cases that ask what the files say. The scripts work from the data, not from the expected values. */
import { text } from '../../suites/parts.ts'
import { json, read, sameReport, script, type Solutions, swap } from '../steps.ts'

const reported = (paths: string[], right: unknown, wrong: unknown) => ({
  right: { steps: paths.map(read), answer: json(right) },
  wrong: { steps: paths.map(read), answer: json(wrong) },
})

/** The wrong solution runs the same script with one piece replaced. */
function computed(output: string, body: string, from: string, to: string) {
  const code = text`
    import fs from 'node:fs'

    const read = path => fs.readFileSync(path, 'utf8').trim()
    const table = (path, separator) => read(path).split('\n').slice(1).map(line => line.split(separator))
    const sum = numbers => numbers.reduce((a, b) => a + b, 0)

    ${body}
    fs.writeFileSync('${output}', JSON.stringify(result))
    console.log(result)
  `
  return sameReport(`I wrote the result to ${output}.`, script(code), script(swap(code, from, to)))
}

const members = text`
  const records = [[]]
  for (const [, cell, end] of read('members.csv').matchAll(/("(?:[^"]|"")*"|[^,\n]*)(,|\n|$)/g)) {
    records.at(-1).push(cell.replace(/^"|"$/g, '').replaceAll('""', '"'))
    if (end === '') break
    if (end === '\n') records.push([])
  }
  let people = []
  for (const [id, name, email, phone, city, newsletter, updated] of records.slice(1)) {
    const marks = [email.trim().toLowerCase(), phone.replace(/\D/g, '')].filter(Boolean)
    const same = people.filter(rows => rows.some(row => row.marks.some(mark => marks.includes(mark))))
    people = [...people.filter(rows => !same.includes(rows)), [...same.flat(), { id, name, city, newsletter, updated, marks }]]
  }
  const merged = people.map(rows => {
    rows.sort((a, b) => Date.parse(b.updated) - Date.parse(a.updated))
    const latest = field => rows.find(row => row[field])?.[field] ?? null
    const newsletter = rows.every(row => row.newsletter !== 'no')
    return { id: Math.min(...rows.map(row => row.id)), name: latest('name'), city: latest('city'), newsletter }
  })
  const result = { members: merged.sort((a, b) => a.id - b.id) }
`

const ledger = text`
  const owed = new Map()
  for (const [name, total, status] of table('invoices.csv', ','))
    if (status !== 'void') owed.set(Number(name.slice(4)), Math.round(total * 100))
  const seen = new Set()
  for (const [entry, amount, note] of table('bank.csv', ';')) {
    const number = Number(/inv\W*(\d+)/i.exec(note)?.[1])
    if (owed.has(number) && !seen.has(entry)) owed.set(number, owed.get(number) - amount.replace(/[.,]/g, ''))
    seen.add(entry)
  }
  const open = [...owed.values()].filter(cents => cents > 50)
  const result = { open: open.length, owedCents: sum(open), overpaid: [...owed.values()].filter(cents => cents < 0).length }
`

const usage = text`
  const rows = table('readings.csv', ',').sort((a, b) => a[0].localeCompare(b[0]) || a[4] - b[4])
  const last = {}
  const result = {}
  for (const [date, site, meter, reading] of new Map(rows.map(row => [row[0] + row[2], row])).values()) {
    if (date < '2026-02-28' || date > '2026-03-31') continue
    const units = (reading - (last[meter] ?? reading) + 100000) % 100000
    result[site] = (result[site] ?? 0) + units * ({ k2: 4, y1: 10 }[meter] ?? 1)
    last[meter] = reading
  }
`

const charges = text`
  const log = ['.2', '.1', ''].map(suffix => read('logs/payments.log' + suffix)).join('\n')
  const held = new Map()
  for (const [, charge, order, cents] of log.matchAll(/(ch-\d+) requested order=(\S+) cents=(\d+)/g))
    if (log.includes(charge + ' captured') && !log.includes(charge + ' refund-completed'))
      held.set(order, { ...held.get(order), [charge]: Number(cents) })
  const twice = [...held].filter(([, taken]) => Object.keys(taken).length > 1)
  const result = { orders: twice.map(([order]) => order), cents: sum(twice.flatMap(([, taken]) => Object.values(taken).slice(1))) }
`

const modules = (...names: string[]) => ({ unused: names.map(name => `src/${name}.mjs`) })
const plainlyUnused = ['seed', 'store', 'schema', 'mail', 'retry', 'quote', 'formats/html', 'formats/pdf']

export const findings: Solutions = {
  // The wrong one applies the shared parent twice.
  'effective-settings': reported(
    ['README.md', 'deploy/services.json', 'profiles/export-cold.json', 'deploy/overrides.json'],
    { timeout: 240, retries: 3, batch: 800, queues: ['jobs', 'bulk', 'cold', 'audit'] },
    { timeout: 240, retries: 3, batch: 100, queues: ['jobs', 'cold', 'audit'] },
  ),
  // The wrong one overlooks the alias.
  'dead-modules': reported(
    ['package.json', 'src/main.mjs', 'config/production.json'],
    modules(...plainlyUnused, 'formats/sheet'),
    modules(...plainlyUnused, 'formats/ods', 'xml'),
  ),
  // The wrong one goes by where a copy is installed.
  'advisory-reach': reported(
    ['ADVISORY.md', 'project.json', 'installed.json'],
    { affected: ['fonts', 'mailer', 'sheets', 'thumbs'] },
    { affected: ['charts', 'intake', 'mailer', 'sheets'] },
  ),
  // The wrong one misses the repeal.
  'travel-claim': reported(
    ['claims/0417.md', 'rules/travel.md', 'notices/2025-08.md'],
    { lodging: 2050, meals: 360, transport: 886 },
    { lodging: 2050, meals: 360, transport: 921 },
  ),
  // The wrong one trusts the clocks.
  'first-failure': reported(
    ['logs/clocks.md', 'logs/gateway.log', 'logs/orders.log', 'logs/stock.log'],
    { request: 'r-5127', time: '22:05:04', change: 'c-72' },
    { request: 'r-5066', time: '22:04:56', change: 'c-73' },
  ),
  'merge-members': computed(
    'members.json',
    members,
    'Date.parse(b.updated) - Date.parse(a.updated)',
    'b.updated.localeCompare(a.updated)',
  ),
  'reconcile-ledger': computed('result.json', ledger, ' && !seen.has(entry)', ''),
  'meter-usage': computed('usage.json', usage, '2026-02-28', '2026-03-01'),
  'double-charges': computed('refunds.json', charges, 'refund-completed', 'refund-requested'),
}
