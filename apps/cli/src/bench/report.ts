/** Follows a run to its end, and shows or saves it. */
import { accessSync, constants, createWriteStream, statSync } from 'node:fs'
import { dirname, extname } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { InvalidArgumentError, Option } from '@commander-js/extra-typings'
import type { ReportFormat } from '@dsh-works/bench/api'
import {
  consistencyTable,
  NOTICES,
  remarks,
  runFacts,
  runNotes,
  scoreTable,
  spendTable,
  verdictLines,
} from '@dsh-works/bench/words'
import { type BenchmarkRun, isActive } from '@dsh-works/core'
import { exportPieces } from '@dsh-works/kit'
import { hostCommand } from '../host.ts'
import { onInterrupt } from '../input.ts'
import { note, print, printTable, progressBar } from '../output.ts'
import type { Bench } from './connect.ts'
import { baselineOption, type GateResult, type Gates, judgeGates, maxBrokenOption, minScoreOption } from './gates.ts'
import { printChanges } from './history.ts'

export interface Output extends Gates {
  json?: boolean
  out?: { path: string; format: ReportFormat }[]
}

const FORMATS: Record<string, ReportFormat> = {
  '.json': 'json',
  '.csv': 'csv',
  '.md': 'markdown',
  '.html': 'html',
  '.xml': 'junit',
}
const CASES_SEARCHED_FOR_ERRORS = 5

/** Checked before the run, so that a typing mistake does not surface after an hour. */
const outOption = () =>
  new Option('--out <file>', 'also write a .json, .csv, .md, .html or JUnit .xml report (repeatable)').argParser(
    (path, earlier: Output['out'] = []) => {
      const format = FORMATS[extname(path).toLowerCase()]
      if (!format) throw new InvalidArgumentError('Expected a name that ends in .json, .csv, .md, .html or .xml.')
      try {
        accessSync(dirname(path), constants.W_OK)
      } catch {
        throw new InvalidArgumentError('Its folder is missing or cannot be written to.')
      }
      if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) throw new InvalidArgumentError('It is a folder.')
      return [...earlier, { path, format }]
    },
  )

/** A command that ends by showing a run. */
export const reporting = (name: string, description: string) =>
  hostCommand(name, description)
    .addOption(outOption())
    .addOption(minScoreOption())
    .addOption(baselineOption())
    .addOption(maxBrokenOption())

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

/** The export, with the gates as its first field. */
async function printRunJson(bench: Bench, id: string, gates: GateResult[]): Promise<void> {
  let opening = gates.length > 0 ? `{\n  "gates": ${JSON.stringify(gates)},` : ''
  for await (const text of reportText(bench, id, 'json')) {
    process.stdout.write(opening ? opening + text.slice(1) : text)
    opening = ''
  }
}

function noteWayOn({ id, notices, progress }: BenchmarkRun): void {
  const cap = notices.includes('spending-unknown')
    ? ' --max-cost none'
    : notices.includes('spending-cap-reached')
      ? ' --max-cost AMOUNT'
      : ''
  if (progress.done < progress.total) note(`To go on: dsh-works bench resume ${id}${cap}`)
}

/** A missed gate makes the exit code 1. */
export async function showRun(bench: Bench, run: BenchmarkRun, output: Output): Promise<void> {
  const { json, out = [], baseline } = output
  for (const { path, format } of out) {
    await pipeline(reportText(bench, run.id, format), createWriteStream(path))
    note(`Wrote ${path}`)
  }
  const compared = baseline === undefined ? undefined : await bench('benchmark.runs/compare', { id: run.id, baseline })
  const gates = judgeGates(run, output, compared)
  const say = json ? note : print
  if (json) {
    await printRunJson(bench, run.id, gates)
  } else {
    print(`\n${run.suite.name}\n${runFacts(run)}`)
    printTable(scoreTable(run))
    if (run.repetitions > 1) printTable(consistencyTable(run))
    printTable(spendTable(run))
  }
  for (const line of [...verdictLines(run), ...runNotes(run)]) say(line)
  for (const { gate, target, passed, reason } of gates) {
    say(`${passed ? 'Met' : 'MISSED'} --${gate}, ${run.targets[target]!.label}: ${reason}`)
    const pair = gate === 'baseline' && !json && compared?.pairs.find(other => other.target === target)
    if (pair) await printChanges(bench, run.id, baseline!, pair)
    if (!passed) process.exitCode = 1
  }
  if (run.progress.errors > 0) await noteErrors(bench, run.id)
  if (!isActive(run)) noteWayOn(run)
}

/** Ctrl-C cancels the run and keeps what is done. */
export async function followRun(bench: Bench, { id, notices }: BenchmarkRun, output: Output): Promise<void> {
  for (const notice of notices) note(NOTICES[notice])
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
