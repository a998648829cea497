/** `dsh-works bench …`. */
import type { Command } from '@commander-js/extra-typings'
import { calledModels } from '@dsh-works/core'
import { exportPieces } from '@dsh-works/kit'
import { hostCommand } from '../host.ts'
import { note, print, printJson, printTable } from '../output.ts'
import { withBench } from './connect.ts'
import { assertGates } from './gates.ts'
import { compareCommand, trendCommand } from './history.ts'
import { followRun, reporting, showRun } from './report.ts'
import { rescoreCommand } from './rescore.ts'
import { runCommand } from './run.ts'
import { capOf, maxCostOption } from './spending.ts'
import { mapOption, noteCommands, noteImport, partialOption, readSuiteFile, withSiblings } from './suite-file.ts'
import { workerCommand } from './worker.ts'

const LISTED_RUNS = 20

const importCommand = () =>
  hostCommand('import', 'add a suite, a promptfoo config or a data set, from JSON, YAML, JSONL or CSV')
    .argument('<file>')
    .option('--name <name>', "the suite's name")
    .addOption(mapOption())
    .addOption(partialOption())
    .action(async (path, options) => {
      const file = { ...readSuiteFile(path, options), name: options.name }
      await withBench(options, async bench => {
        const { suite, ...notes } = await bench('benchmark.suites/import', await withSiblings(bench, path, file))
        noteImport(notes)
        noteCommands((await bench('benchmark.suites/commands', { id: suite.id })).commands, false)
        if (options.json) {
          let text = ''
          for await (const piece of exportPieces(cursor => bench('benchmark.suites/export', { id: suite.id, cursor })))
            text += piece.text
          printJson({ id: suite.id, suite: JSON.parse(text), ...notes })
        } else {
          print(`Imported "${suite.name}" as ${suite.id}. Cases: ${suite.cases}.`)
          note(`To run it: dsh-works bench run ${suite.id} --model PROVIDER/MODEL`)
        }
      })
    })

const listCommand = () =>
  hostCommand('list', 'list the suites and the latest runs').action(options =>
    withBench(options, async bench => {
      const suites = await bench('benchmark.suites/list', {})
      const { items: runs } = await bench('benchmark.runs/list', { limit: LISTED_RUNS })
      if (options.json) return printJson({ suites, runs })
      printTable([['Suite', 'Name', 'Cases'], ...suites.map(({ id, name, cases }) => [id, name, String(cases)])])
      const rows = runs.map(({ id, createdAt, suite, status, progress: { done, total, errors } }) =>
        [id, new Date(createdAt).toLocaleString(), suite.name, status, `${done}/${total}`, errors].map(String),
      )
      if (rows.length > 0) printTable([['Run', 'Started', 'Suite', 'Status', 'Attempts', 'Errors'], ...rows])
    }),
  )

const showCommand = () =>
  reporting('show', 'show or export a stored run')
    .argument('<run>')
    .action((id, options) =>
      withBench(options, async bench => {
        await assertGates(bench, options)
        await showRun(bench, await bench('benchmark.runs/get', { id }), options)
      }),
    )

const continueCommand = (name: 'retry' | 'resume', description: string) =>
  reporting(name, description)
    .argument('<run>')
    .addOption(maxCostOption())
    .action((id, options) =>
      withBench(options, async bench => {
        await assertGates(bench, options)
        const spendingCap = capOf(options.maxCost, calledModels(await bench('benchmark.runs/get', { id })))
        await followRun(bench, await bench(`benchmark.runs/${name}`, { id, spendingCap }), options)
      }),
    )

export function addBenchCommands(program: Command): void {
  program
    .command('bench')
    .description('compare models')
    .addCommand(runCommand())
    .addCommand(importCommand())
    .addCommand(workerCommand())
    .addCommand(listCommand())
    .addCommand(showCommand())
    .addCommand(compareCommand())
    .addCommand(trendCommand())
    .addCommand(rescoreCommand())
    .addCommand(continueCommand('retry', 'repeat the attempts that ended in errors'))
    .addCommand(continueCommand('resume', 'make the attempts that a stopped run lacks'))
}
