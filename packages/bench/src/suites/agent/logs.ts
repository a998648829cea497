/** Logs that mislead anyone who reads them at face value. */
import type { BenchmarkCase } from '@dsh-works/core'
import { field, inFile, lines, prose, seeded, setOf, text } from '../parts.ts'

type Host = 'gateway' | 'orders' | 'stock'

function outageLogs() {
  const below = seeded(5)
  const events: [second: number, host: Host, message: string][] = [
    [310, 'orders', 'INFO change c-71 applied: pool 20 -> 24'],
    [655, 'gateway', 'ERROR request r-9001 failed'],
    [655, 'gateway', 'INFO request r-9001 was a synthetic probe'],
    [1_130, 'gateway', 'INFO change c-74 applied: keep-alive 30 -> 5'],
    [1_172, 'stock', 'INFO change c-72 applied: pool 16 -> 2'],
    [1_190, 'orders', 'INFO change c-75 staged: retries 2 -> 6'],
    [1_236, 'orders', 'INFO change c-73 applied: cache 300 -> 0'],
    [1_204, 'stock', 'ERROR request r-5127 failed'],
    [1_219, 'gateway', 'ERROR request r-5340 failed'],
    [1_251, 'orders', 'ERROR request r-5066 failed'],
    [1_201, 'orders', 'WARN request r-5210 slow'],
  ]
  for (let count = 0; count < 420; count++) {
    const second = below(1_800)
    const host = (['gateway', 'orders', 'stock'] as const)[below(3)] ?? 'gateway'
    const failed = second > 1_260 && below(3) === 0
    events.push([
      second,
      host,
      failed ? `ERROR request r-${1_000 + count} failed` : `INFO request r-${1_000 + count} ok`,
    ])
  }
  events.sort((a, b) => a[0] - b[0])
  const at = (second: number) => Date.UTC(2026, 4, 12, 21, 45, second)
  const log = (name: Host, stamp: (second: number) => string | number) =>
    lines(events.filter(([, host]) => host === name).map(([second, , message]) => `${stamp(second)} ${message}`))
  return {
    'logs/gateway.log': log('gateway', second => new Date(at(second)).toISOString()),
    'logs/orders.log': log('orders', second => new Date(at(second + 7_200 - 55)).toISOString().slice(0, 19)),
    'logs/stock.log': log('stock', second => at(second + 95)),
  }
}

const firstFailure: BenchmarkCase = {
  id: 'first-failure',
  title: 'Order events across three clocks',
  prompt: prose`
    We had an outage, and its logs are in this folder. Find the first real customer request that failed on any host, and the last change that \
    took effect on any host before that. Reply with one JSON object: "request" (its id), "time" (the true UTC time of that failure, as HH:MM:SS) \
    and "change" (its id).
  `,
  agent: {
    files: {
      ...outageLogs(),
      'logs/clocks.md': text`
        Each host stamps its log from its own clock. The errors below held for the whole of these logs.

        | Host    | Stamp                   | Its clock       |
        | ------- | ----------------------- | --------------- |
        | gateway | UTC                     | correct         |
        | orders  | local time, UTC+2       | 55 seconds slow |
        | stock   | milliseconds since 1970 | 95 seconds fast |
      `,
    },
  },
  checks: [
    field('request', { const: 'r-5127' }, 'The first failure', 2),
    field('time', { const: '22:05:04' }, 'Its true time'),
    field('change', { const: 'c-72' }, 'The change before it'),
  ],
  reference:
    '{"request": "r-5127", "time": "22:05:04", "change": "c-72"}. r-9001 was a probe, and c-75 was only staged.',
}

function paymentLogs() {
  const below = seeded(23)
  const events: { at: number; message: string }[] = []
  let charges = 100
  for (let order = 1; order <= 90; order++) {
    let at = order * 10
    const log = (message: string) => events.push({ at: (at += 1 + below(30)), message })
    const cents = 500 + below(9_000)
    const charge = (...outcomes: string[]) => {
      const id = `ch-${charges++}`
      log(`${id} requested order=o-${order} cents=${cents}`)
      for (const outcome of outcomes) log(`${id} ${outcome}`)
    }
    const firstTries = [
      ['declined'],
      ['timeout'],
      ['timeout', 'captured'],
      ['captured', 'refund-requested', 'refund-completed'],
      ['captured', 'refund-requested', 'refund-failed'],
      ['timeout', 'captured', 'captured'],
    ]
    const first = firstTries[below(30)]
    if (first) charge(...first)
    charge(...(below(12) === 0 ? ['captured', 'captured'] : ['captured']))
  }
  const rows = events.sort((a, b) => a.at - b.at).map(({ message }, index) => `#${index + 1} ${message}`)
  return {
    'logs/payments.log.2': lines(rows.slice(0, 95)),
    'logs/payments.log.1': lines(rows.slice(80, 180)),
    'logs/payments.log': lines(rows.slice(165)),
  }
}

const paidTwice = ['o-10', 'o-32', 'o-35', 'o-38', 'o-59', 'o-62', 'o-88']

const doubleCharges: BenchmarkCase = {
  id: 'double-charges',
  title: 'Find double charges in rotated logs',
  prompt: prose`
    Some customers say that they paid twice. From the payment logs, find the orders for which we still hold the money of more than one charge. \
    Write refunds.json with "orders" (a list of their ids, such as "o-1") and "cents" (the total to give back so that each is paid once).
  `,
  agent: {
    files: {
      ...paymentLogs(),
      'logs/README.md': text`
        Lines are numbered across files. Rotation copies some lines into the next file.

        - requested: we asked the processor for a new charge.
        - captured: the processor took the money. It may announce one charge more than once.
        - declined: it took nothing.
        - timeout: we stopped waiting. The money was taken only if a capture follows.
        - refund-requested, refund-completed, refund-failed: only a completed refund gives the money back.
      `,
    },
  },
  checks: [
    inFile('refunds.json', field('orders', setOf(...paidTwice), 'The orders', 2)),
    inFile('refunds.json', field('cents', { const: 38_771 }, 'The total')),
  ],
  reference: `refunds.json lists ${paidTwice.join(', ')}, with 38771 cents in all.`,
}

export const logs = [firstFailure, doubleCharges]
