/** `dsh-works bench run`. */
import { existsSync, statSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import type { BenchApi } from '@dsh-works/bench/api'
import { estimateTable } from '@dsh-works/bench/words'
import {
  BENCH_LIMITS,
  type ModelRef,
  ModelTarget,
  parseModelName,
  RUN_DEFAULTS,
  RunTarget,
  WorksError,
} from '@dsh-works/core'
import type { ResultOf } from '@dsh-works/kit'
import * as z from 'zod'
import { readSettings, repeatable, wholeNumber } from '../input.ts'
import { note, printJson, printTable } from '../output.ts'
import { type Bench, withBench } from './connect.ts'
import { assertGates } from './gates.ts'
import { followRun, reporting } from './report.ts'
import { capOf, maxCostOption } from './spending.ts'
import { mapOption, noteCommands, noteImport, partialOption, readSuiteFile, withSiblings } from './suite-file.ts'

const TargetsFile = z.strictObject({ targets: z.array(RunTarget).default([]), judge: ModelTarget.optional() })
const concurrency = wholeNumber(1, BENCH_LIMITS.concurrency)

/** By id, or else the newest of that name. */
async function findSuite(bench: Bench, wanted: string) {
  const suites = await bench('benchmark.suites/list', {})
  const suite =
    suites.find(({ id }) => id === wanted) ?? suites.find(({ name }) => name.toLowerCase() === wanted.toLowerCase())
  if (suite) return suite
  throw new WorksError(
    'not-found',
    `"${wanted}" is neither a file nor a suite. The suites are: ${suites.map(({ id }) => id).join(', ')}.`,
  )
}

/** Reads a file at once, so that a bad one is refused before any host boots. */
export function suiteSource(name: string, reading: Parameters<typeof readSuiteFile>[1]) {
  const file = existsSync(name) && !statSync(name).isDirectory() ? readSuiteFile(name, reading) : undefined
  async function find(bench: Bench) {
    const suite = file ? undefined : await findSuite(bench, name)
    const stored = suite && !suite.builtIn ? await bench('benchmark.suites/commands', { id: suite.id }) : undefined
    function noteStart({ imported, allowCommands }: ResultOf<BenchApi, 'benchmark.runs/start'>): void {
      if (imported) noteImport(imported)
      noteCommands((imported ?? stored)?.commands ?? [], allowCommands)
    }
    const request = {
      file: file && (await withSiblings(bench, name, file)),
      suiteId: suite?.id,
      suiteRevision: stored?.revision,
    }
    return { request, noteStart }
  }
  return { folder: file && dirname(name), find }
}

export const readTargets = (path: string | undefined): z.output<typeof TargetsFile> =>
  path ? readSettings(path, TargetsFile) : { targets: [] }

async function defaultModel(bench: Bench): Promise<ModelRef> {
  const model = (await bench('benchmark.models/list', {})).defaultModel
  if (!model) throw new WorksError('invalid', 'DSH has no default model. Name one with --model.')
  return model
}

export const runCommand = () =>
  reporting('run', 'run a suite file, or a stored suite, and show the scores')
    .argument('<file|suite>')
    .option('--model <provider/model>', "a target (repeatable); DSH's default model otherwise", repeatable)
    .option(
      '--flow <id>',
      'a stored flow as a target (repeatable); the first model serves its nodes that name none',
      repeatable,
    )
    .option('--redis <url>', 'have workers make the calls, through this Redis or Valkey server')
    .option('--judge <provider/model>', 'an independent judge, for the 100-point score')
    .option('--targets <file>', 'targets and a judge with their settings and prices, as JSON or YAML')
    .option(
      '--repeat <number>',
      'repetitions of each case',
      wholeNumber(1, BENCH_LIMITS.repetitions),
      RUN_DEFAULTS.repetitions,
    )
    .option(
      '--concurrency <number>',
      `jobs at once (${RUN_DEFAULTS.concurrency}); alone, it sets --per-route too`,
      concurrency,
    )
    .option('--per-route <number>', `requests at once on one route (${RUN_DEFAULTS.perRoute})`, concurrency)
    .option(
      '--timeout <seconds>',
      'for one call or session',
      wholeNumber(1, BENCH_LIMITS.timeoutSeconds),
      RUN_DEFAULTS.timeoutSeconds,
    )
    .option('--allow-commands', "authorise the suite's commands")
    .option('--folder <path>', "what the cases' agent.folder is relative to; the file's own folder otherwise")
    .addOption(mapOption())
    .addOption(partialOption())
    .option('--estimate', 'only show the calls, tokens and cost to expect')
    .addOption(maxCostOption())
    .action(async (name, options) => {
      const source = suiteSource(name, options)
      const listed = readTargets(options.targets)
      const targets = [...listed.targets, ...(options.model ?? []).map(parseModelName)]
      const judge = options.judge ? parseModelName(options.judge) : listed.judge
      const folder = options.folder ?? source.folder
      if (options.minScore !== undefined && judge && options.repeat === 1) {
        throw new WorksError(
          'invalid',
          'With a judge, --min-score is held against the total, which needs --repeat 2 or more.',
        )
      }
      if (options.estimate && (options.minScore ?? options.baseline ?? options.out) !== undefined) {
        throw new WorksError('invalid', '--estimate makes no run, so there is none to gate or to write.')
      }

      const plugins = options.flow || listed?.targets.some(({ flow }) => flow) ? ['bench', 'flow'] : ['bench']
      await withBench({ ...options, plugins, models: judge ? [...targets, judge] : targets }, async bench => {
        await assertGates(bench, options)
        const suite = await source.find(bench)
        if (targets.length === 0) targets.push(await defaultModel(bench))
        const { provider, model } = targets[0]!
        const flows = (options.flow ?? []).map(id => ({ provider, model, flow: { id } }))
        const request = {
          ...suite.request,
          targets: [...targets, ...flows],
          redis: options.redis,
          judge,
          repetitions: options.repeat,
          concurrency: options.concurrency,
          perRoute: options.perRoute ?? options.concurrency,
          timeoutSeconds: options.timeout,
          allowCommands: options.allowCommands,
          folder: folder && resolve(folder),
          spendingCap: capOf(options.maxCost, [...targets, judge]) ?? undefined,
        }
        if (options.estimate) {
          const estimate = await bench('benchmark.runs/estimate', request)
          return options.json ? printJson(estimate) : printTable(estimateTable(estimate))
        }
        const run = await bench('benchmark.runs/start', request)
        suite.noteStart(run)
        note(`Run ${run.id}: ${run.suite.name} on ${run.targets.map(({ label }) => label).join(', ')}`)
        await followRun(bench, run, options)
      })
    })
