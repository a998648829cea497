/** `dsh-works bench rescore`. */
import { parseModelName, WorksError } from '@dsh-works/core'
import { note } from '../output.ts'
import { withBench } from './connect.ts'
import { assertGates } from './gates.ts'
import { followRun, reporting } from './report.ts'
import { readTargets, suiteSource } from './run.ts'
import { capOf, maxCostOption } from './spending.ts'
import { mapOption, partialOption } from './suite-file.ts'

export const rescoreCommand = () =>
  reporting('rescore', "score a run's stored answers again, as a new run, without calling its targets")
    .argument('<run>')
    .argument('[file|suite]', 'the same prompts with changed checks')
    .option('--judge <provider/model>', "another judge, or none; the run's own otherwise")
    .option('--targets <file>', 'a judge with its settings and price, as for `bench run`')
    .option('--allow-commands', "authorise the suite's commands")
    .addOption(mapOption())
    .addOption(partialOption())
    .addOption(maxCostOption())
    .action(async (id, named, options) => {
      const source = named === undefined ? undefined : suiteSource(named, options)
      const listed = readTargets(options.targets).judge
      const judge = options.judge === 'none' ? null : options.judge ? parseModelName(options.judge) : listed
      if (!source && judge === undefined)
        throw new WorksError('invalid', 'Give a suite with changed checks, or another judge.')
      await withBench({ ...options, models: judge ? [judge] : [] }, async bench => {
        await assertGates(bench, options)
        const earlier = await bench('benchmark.runs/get', { id })
        const found = await source?.find(bench)
        const run = await bench('benchmark.runs/rescore', {
          ...found?.request,
          id,
          judge,
          allowCommands: options.allowCommands,
          spendingCap: capOf(options.maxCost, [judge, earlier.judge]) ?? undefined,
        })
        found?.noteStart(run)
        note(`Run ${run.id}: the answers of run ${id}, scored again`)
        await followRun(bench, run, options)
      })
    })
