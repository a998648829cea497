/** Log folding's growth with size, and what Jev adds to an agent's steps. */
import { foldLog } from '@dsh-works/jev/logs'
import { idleStep, startJev } from '../../e2e/support/jev.ts'
import { type Figure, median } from '../measure.ts'

const MB = 1_000_000
const word = (number: number) => number.toString(26).replace(/\d/g, digit => 'qrstuvwxyz'[Number(digit)]!)

const LOGS: Record<string, (number: number) => string> = {
  'a mixed build and test log': number =>
    [
      `\x1b[32m   Compiling\x1b[0m crate-${number} v1.${number % 40}.0`,
      `tests/test_${word(number)}.py::test_case[${number}] PASSED [ ${number % 100}%]`,
      `2026-01-02T03:04:05Z worker ${word(number)} took job ${number} from the queue`,
      number % 200 < 4
        ? `src/${word(number)}.c:${number}:3: error: unknown name '${word(number)}'`
        : `a.c:${number}:1: warning: unused`,
    ][number % 4]! + '\n',
  'nothing but distinct failures': number =>
    `FAILED tests/test_${word(number)}.py::test_it - AssertionError: ${word(number * 7)}\n`,
  'one line': number => `${word(number)} `,
}

function logOf(piece: (number: number) => string, size: number): string {
  const pieces = []
  for (let length = 0; length < size; length += pieces.at(-1)!.length) pieces.push(piece(pieces.length))
  return pieces.join('')
}

async function medianMs(runs: number, work: () => unknown): Promise<number> {
  const times = []
  for (let run = 0; run < runs; run++) {
    const startedAt = performance.now()
    await work()
    times.push(performance.now() - startedAt)
  }
  return median(times)
}

async function* folding(runs: number): AsyncGenerator<Figure> {
  for (const [name, piece] of Object.entries(LOGS)) {
    const [small, large] = [logOf(piece, MB), logOf(piece, 10 * MB)]
    foldLog(small)
    const smallMs = await medianMs(runs * 5, () => foldLog(small))
    const largeMs = await medianMs(runs, () => foldLog(large))
    const ratio = largeMs / smallMs
    yield {
      name: `Folding ${name}`,
      value: `1 MB in ${smallMs.toFixed(1)} ms, 10 MB in ${largeMs.toFixed(1)} ms: ${ratio.toFixed(1)}x`,
      target: { text: 'at most 12x', isMet: ratio <= 12 },
    }
  }
}

const STEPS = 40

async function* steps(runs: number): AsyncGenerator<Figure> {
  const jev = await startJev()
  async function msPerStep(mode: string, decide: unknown): Promise<number> {
    const times = []
    for (let run = 0; run < runs; run++) {
      const arrivals: number[] = []
      const last = Promise.withResolvers<void>()
      const script = ({ step }: { step: number }) => {
        arrivals.push(performance.now())
        if (step < STEPS) return idleStep(step)
        last.resolve()
        return 'Done.'
      }
      const features = Object.fromEntries(Object.keys(jev.initial.features).map(id => [id, { mode }]))
      await jev.use(undefined, mode, { script, decide, features, limits: { deadlineMs: 2_000 } })
      await (await jev.open()).send('Work through the list.')
      await last.promise
      times.push((arrivals.at(-1)! - arrivals[0]!) / STEPS)
    }
    return median(times)
  }
  try {
    const content = ({ options }: { options: string[] }) => options[0] ?? 0
    await msPerStep('on', content)
    const off = await msPerStep('off', content)
    for (const [name, decide] of [
      ['answers at once', content],
      ['never answers', () => new Promise(() => {})],
    ] as const) {
      const on = await msPerStep('on', decide)
      yield {
        name: `A step with all features on and a judge that ${name}`,
        value: `${on.toFixed(1)} ms, all off ${off.toFixed(1)} ms`,
      }
    }
  } finally {
    await jev.close()
  }
}

export async function* measure(runs: number): AsyncGenerator<Figure> {
  yield* folding(runs)
  yield* steps(runs)
}
