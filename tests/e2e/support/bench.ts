/** Bench's API, as the end-to-end tests use it. */
import type { BenchApi } from '@dsh-works/bench/api'
import { type BenchmarkResult, isActive, parseModelName } from '@dsh-works/core'
import { exportPieces } from '@dsh-works/kit'
import type { Dsh } from './host.ts'

export const FLASH = parseModelName('deepseek-official/deepseek-v4-flash')
export const ALPHA = parseModelName('gateway/alpha')
export const BETA = parseModelName('messages/beta')
export const JUDGE = parseModelName('gateway/judge')

export const suiteFile = (cases, name = 'Test suite') => ({
  filename: 'suite.json',
  text: JSON.stringify({ schemaVersion: 1, name, cases }),
})

/** Cases `c1`, `c2`, … whose prompt is "Say N" and whose right answer is N. */
export const numberCases = count =>
  Array.from({ length: count }, (_, index) => ({
    id: `c${index + 1}`,
    prompt: `Say ${index + 1}`,
    checks: [{ type: 'number', value: index + 1 }],
  }))

export const askedNumber = ({ prompt }) => Number(/Say (\d+)/.exec(prompt)?.[1])

export function benchOf(dsh: Dsh) {
  const call = dsh.client<BenchApi>()

  async function exported(id, format) {
    const pieces = await Array.fromAsync(exportPieces(cursor => call('benchmark.runs/export', { id, format, cursor })))
    return pieces.map(piece => piece.text).join('')
  }

  /** Waits for the run's end. */
  async function finished({ id }) {
    for (let cursor; ;) {
      ;({ cursor } = await call('benchmark/watch', { cursor }))
      const run = await call('benchmark.runs/get', { id })
      if (!isActive(run))
        return { ...run, results: JSON.parse(await exported(id, 'json')).results as BenchmarkResult[] }
    }
  }

  /** `suite` is a list of cases or the id of a stored suite. One repetition on DSH's own adapter by default. */
  const start = (suite, settings = {}) =>
    call('benchmark.runs/start', {
      ...(typeof suite === 'string' ? { suiteId: suite } : { file: suiteFile(suite) }),
      targets: [FLASH],
      repetitions: 1,
      ...settings,
    })

  return {
    call,
    exported,
    finished,
    start,
    run: async (suite, settings = {}) => finished(await start(suite, settings)),
  }
}
