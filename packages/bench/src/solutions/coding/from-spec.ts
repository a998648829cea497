/** Solutions to the cases that start from a specification. */
import { text } from '../../suites/parts.ts'
import { read, rewrite, sameReport, type Solutions, swap } from '../steps.ts'

const allocate = text`
  const isCount = value => Number.isSafeInteger(value) && value >= 0
  const descending = (a, b) => (a > b ? -1 : a < b ? 1 : 0)

  export function allocate(total, lines) {
    if (!Number.isSafeInteger(total) || !lines.every(({ weight, cap = 0 }) => isCount(weight) && isCount(cap)))
      throw new RangeError('expected safe integers')
    const all = lines.map(({ weight, cap }) => ({ weight: BigInt(weight), cap, cents: 0n }))
    let open = all.filter(line => line.weight > 0n)
    let left = BigInt(Math.abs(total))
    const weightOf = list => list.reduce((sum, line) => sum + line.weight, 0n)
    for (;;) {
      const weight = weightOf(open)
      const over = open.filter(line => line.cap !== undefined && left * line.weight > BigInt(line.cap) * weight)
      if (over.length === 0) break
      for (const line of over) left -= line.cents = BigInt(line.cap)
      open = open.filter(line => !over.includes(line))
    }
    if (open.length === 0 && left > 0n) throw new RangeError('the total cannot be placed')
    const weight = weightOf(open)
    let spare = left
    for (const line of open) {
      spare -= line.cents = (left * line.weight) / weight
      line.lost = (left * line.weight) % weight
    }
    open.sort((a, b) => descending(a.lost, b.lost) || descending(a.weight, b.weight))
    for (const line of open.slice(0, Number(spare))) line.cents++
    return all.map(line => Number(total < 0 ? -line.cents : line.cents))
  }
`

const pages = text`
  const PAGE = '(-?[1-9][0-9]{0,11})'
  const TERM = new RegExp('^ *(!)?(?:' + PAGE + '|' + PAGE + '?[.][.]' + PAGE + '?(?::([1-9][0-9]{0,11}))?) *$')

  export function selectPages(selection, pageCount) {
    const page = written => (written < 0 ? pageCount + 1 + Number(written) : Number(written))
    const selected = new Set()
    selection.split(',').forEach((term, index) => {
      const match = TERM.exec(term)
      if (!match) throw new SyntaxError('bad term: ' + term)
      const [, remove, single, from = single, to = single, step = 1] = match
      if (remove && index === 0) for (let n = 1; n <= pageCount; n++) selected.add(n)
      const start = from ? page(from) : 1
      const end = to ? page(to) : pageCount
      if (start > end && !(from && to)) return
      const found = []
      for (let n = Math.max(1, Math.min(start, end)); n <= Math.min(pageCount, Math.max(start, end)); n++)
        if ((n - start) % step === 0) found.push(n)
      for (const n of start > end ? found.reverse() : found) selected[remove ? 'delete' : 'add'](n)
    })
    return [...selected]
  }
`

const lanes = text`
  export function createLanes(limit) {
    const waiting = new Set()
    const busy = new Set()
    const idlers = []

    function advance() {
      for (const job of waiting) {
        if (busy.size >= limit) break
        if (busy.has(job.lane)) continue
        waiting.delete(job)
        busy.add(job.lane)
        job.signal?.removeEventListener('abort', job.abort)
        new Promise(resolve => resolve(job.task())).then(job.resolve, job.reject).then(() => {
          busy.delete(job.lane)
          advance()
        })
      }
      if (busy.size === 0) for (const resolve of idlers.splice(0)) resolve()
    }

    const run = (lane, task, signal) =>
      new Promise((resolve, reject) => {
        signal?.throwIfAborted()
        const abort = () => waiting.delete(job) && reject(signal.reason)
        const job = { lane, task, signal, resolve, reject, abort }
        signal?.addEventListener('abort', abort, { once: true })
        waiting.add(job)
        if (!busy.has(lane)) advance()
      })

    const idle = () => new Promise(resolve => (busy.size === 0 ? resolve() : idlers.push(resolve)))

    return { run, idle }
  }
`

const implement = (path: string, code: string, from: string, to: string) =>
  sameReport(
    `I implemented ${path} as SPEC.md describes.`,
    [read('SPEC.md'), ...rewrite(path, code)],
    [read('SPEC.md'), ...rewrite(path, swap(code, from, to))],
  )

export const fromSpec: Solutions = {
  // Applies the caps once only.
  'split-refund': implement('src/allocate.mjs', allocate, 'includes(line))\n', 'includes(line))\n    break\n'),
  // Moves the ends of a range into the document before stepping.
  'select-pages': implement(
    'src/pages.mjs',
    pages,
    'from ? page(from)',
    'from ? Math.max(1, Math.min(pageCount, page(from)))',
  ),
  // Lets a task that waits for its lane hold up the others.
  lanes: implement('src/lanes.mjs', lanes, 'job.lane)) continue', 'job.lane)) break'),
}
