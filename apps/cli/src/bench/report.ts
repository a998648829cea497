/** Follows a run to its end, and shows or saves it. */
import { accessSync, constants, createWriteStream } from 'node:fs'
import { dirname, extname } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { InvalidArgumentError, Option } from '@commander-js/extra-typings'
import type { BenchApi, ReportFormat } from '@dsh-works/bench/api'
import { remarks, runFacts, runNotes, scoreTable, spendTable } from '@dsh-works/bench/words'
import { type BenchmarkRun, isActive } from '@dsh-works/core'
import { type Client, exportPieces } from '@dsh-works/kit'
import { onInterrupt } from '../input.ts'
import { note, print, printTable, progressBar } from '../output.ts'

export type Bench = Client<BenchApi>

export interface Output {
  json?: boolean
  out?: { path: string; format: ReportFormat }[]
}

const FORMATS: Record<string, ReportFormat> = { '.json': 'json', '.csv': 'csv', '.md': 'markdown', '.html': 'html' }
const CASES_SEARCHED_FOR_ERRORS = 5

/** Checked before the run, so that a typing mistake does not surface after an hour. */
export const outOption = () =>
  new Option('--out <file>', 'also write a .json, .csv, .md or .html report (repeatable)').argParser(
    (path, earlier: Output['out'] = []) => {
      const format = FORMATS[extname(path).toLowerCase()]
      if (!format) throw new InvalidArgumentError('Expected a name that ends in .json, .csv, .md or .html.')
      try {
        accessSync(dirname(path), constants.W_OK)
      } catch {
        throw new InvalidArgumentError('Its folder is missing or cannot be written to.')
      }
      return [...earlier, { path, format }]
    },
  )

async function* reportText(bench: Bench, id: string, format: ReportFormat): AsyncGenerator<string> {
  for await (const { text } of exportPieces(cursor => bench('benchmark.runs/export', { id, format, cursor })))
    yield text
}

async function noteErrors(bench: Bench, id: string): Promise<void> {
  const { items } = await bench('benchmark.runs/grid', { id, filter: 'errors', limit: CASES_SEARCHED_FOR_ERRORS })
  const cases = await Promise.all(items.map(({ caseId }) => bench('benchmark.runs/results', { id, caseId })))
  const errors = cases.flatMap(({ results }) => results.filter(({ error }) => error))
  for (const line of new Set(errors.map(result => `${result.model}: ${remarks(result)[0]!.slice(0, 300)}`))) note(line)
  note(`To repeat the errors alone: dsh-works bench retry ${id}`)
}

export async function showRun(bench: Bench, run: BenchmarkRun, { json, out = [] }: Output): Promise<void> {
  for (const { path, format } of out) {
    await pipeline(reportText(bench, run.id, format), createWriteStream(path))
    note(`Wrote ${path}`)
  }
  if (json) {
    for await (const text of reportText(bench, run.id, 'json')) process.stdout.write(text)
    for (const line of runNotes(run)) note(line)
  } else {
    print(`\n${run.suite.name}\n${runFacts(run)}`)
    printTable(scoreTable(run))
    printTable(spendTable(run))
    for (const line of runNotes(run)) print(line)
  }
  if (run.progress.errors > 0) await noteErrors(bench, run.id)
  if (!isActive(run) && run.progress.done < run.progress.total) note(`To go on: dsh-works bench resume ${run.id}`)
}

/** Ctrl-C cancels the run and keeps what is done. */
export async function followRun(bench: Bench, { id }: BenchmarkRun, output: Output): Promise<void> {
  const stopListening = onInterrupt(() => void bench('benchmark.runs/cancel', { id }).catch(() => {}))
  const bar = progressBar()
  let run: BenchmarkRun
  let cursor: number | undefined
  let shownWaiting = ''
  try {
    do {
      ;({ cursor } = await bench('benchmark/watch', { cursor }))
      run = await bench('benchmark.runs/get', { id })
      const { done, total, errors } = run.progress
      bar.show(done, total, errors > 0 ? `, ${errors} in error` : '')
      const waiting = run.waitingFor?.join(', ') ?? ''
      if (waiting && waiting !== shownWaiting)
        note(`\nWaiting for ${waiting === 'server' ? 'the queue server' : `a worker that takes ${waiting}`}.`)
      shownWaiting = waiting
    } while (isActive(run))
  } finally {
    bar.end()
    stopListening()
  }
  await showRun(bench, run, output)
  if (run.status !== 'completed' || run.progress.errors > 0) process.exitCode = 1
}
