/** `dsh-works bench run`. */
import { existsSync, statSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import type { BenchApi } from '@dsh-works/bench/api'
import {
  BENCH_LIMITS,
  type ModelRef,
  ModelTarget,
  parseModelName,
  RUN_DEFAULTS,
  RunTarget,
  WorksError,
} from '@dsh-works/core'
import { createClient } from '@dsh-works/kit'
import * as z from 'zod'
import { hostCommand, withHost } from '../host.ts'
import { readSettings, repeatable, wholeNumber } from '../input.ts'
import { note } from '../output.ts'
import { type Bench, followRun, outOption } from './report.ts'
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

async function defaultModel(bench: Bench): Promise<ModelRef> {
  const model = (await bench('benchmark.models/list', {})).defaultModel
  if (!model) throw new WorksError('invalid', 'DSH has no default model. Name one with --model.')
  return model
}

export const runCommand = () =>
  hostCommand('run', 'run a suite file, or a stored suite, and show the scores')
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
    .addOption(outOption())
    .action(async (source, options) => {
      const isFile = existsSync(source) && !statSync(source).isDirectory()
      const file = isFile ? readSuiteFile(source, options) : undefined
      const listed = options.targets ? readSettings(options.targets, TargetsFile) : undefined
      const targets = [...(listed?.targets ?? []), ...(options.model ?? []).map(parseModelName)]
      const judge = options.judge ? parseModelName(options.judge) : listed?.judge
      const folder = options.folder ?? (isFile ? dirname(source) : undefined)

      await withHost({ ...options, models: judge ? [...targets, judge] : targets }, async transport => {
        const bench = createClient<BenchApi>(transport)
        const suite = file ? undefined : await findSuite(bench, source)
        if (targets.length === 0) targets.push(await defaultModel(bench))
        const { provider, model } = targets[0]!
        const flows = (options.flow ?? []).map(id => ({ provider, model, flow: { id } }))
        const run = await bench('benchmark.runs/start', {
          file: file && (await withSiblings(bench, source, file)),
          suiteId: suite?.id,
          targets: [...targets, ...flows],
          redis: options.redis,
          judge,
          repetitions: options.repeat,
          concurrency: options.concurrency,
          perRoute: options.perRoute ?? options.concurrency,
          timeoutSeconds: options.timeout,
          allowCommands: options.allowCommands,
          folder: folder && resolve(folder),
        })
        if (run.imported) noteImport(run.imported)
        const stored = suite && !suite.builtIn ? await bench('benchmark.suites/commands', { id: suite.id }) : []
        noteCommands(run.imported?.commands ?? stored, run.allowCommands)
        note(`Run ${run.id}: ${run.suite.name} on ${run.targets.map(({ label }) => label).join(', ')}`)
        await followRun(bench, run, options)
      })
    })
