/** `dsh-works models …`. */
import { type Command, Option } from '@commander-js/extra-typings'
import { type ModelRef, modelName, parseModelName, WorksError } from '@dsh-works/core'
import { type Client, createClient } from '@dsh-works/kit'
import type { ModelTesterApi, Run } from '@dsh-works/model-tester/api'
import { LIMITS, MODES } from '@dsh-works/model-tester/modes'
import { countHidden, hiddenLine, modelsOf, narrow, remarkOn, resultTable } from '@dsh-works/model-tester/words'
import { hostCommand, withHost } from '../host.ts'
import { onInterrupt, repeatable, wholeNumber } from '../input.ts'
import { note, print, printJson, printTable, progressBar } from '../output.ts'

type Tester = Client<ModelTesterApi>

/** Those of the chosen providers, or else DSH's default model unless some are named. */
async function chooseModels(tester: Tester, named: ModelRef[], choice: { all?: true; provider?: string[] }) {
  const { providers, defaultModel } = await tester('modelTester/models', {})
  const { all, provider: ids = [] } = choice
  if (all || ids.length > 0) {
    const unknown = ids.find(id => !providers.some(provider => provider.id === id && provider.models.length > 0))
    if (unknown) throw new WorksError('invalid', `DSH has no provider "${unknown}" with a model.`)
    const chosen = providers.filter(({ id }) => all || ids.includes(id))
    const shown = narrow(chosen, { search: '', showHidden: false })
    // A provider that was asked for by name gets a result, or one that has lost its key would pass.
    const insisted = chosen.filter(({ id }) => ids.includes(id) && !shown.some(provider => provider.id === id))
    const hidden = countHidden(chosen.filter(provider => !insisted.includes(provider)))
    if (hidden.length > 0) note(hiddenLine(hidden))
    for (const { id, problem } of chosen) if (problem) note(`${id} could not list its models: ${problem}`)
    return [...named, ...modelsOf([...shown, ...insisted])]
  }
  if (named.length > 0 || !defaultModel) return named
  note("Testing DSH's default model. To test every model, add --all.")
  return [defaultModel]
}

/** Ctrl-C stops the run and keeps what is done. */
async function follow(tester: Tester, { id }: Run): Promise<Run> {
  const stopListening = onInterrupt(() => void tester('modelTester/stop', { id }).catch(() => {}))
  const bar = progressBar()
  try {
    for (let cursor: number | undefined; ;) {
      ;({ cursor } = await tester('modelTester/watch', { cursor }))
      const run = await tester('modelTester/run', { id })
      bar.show(run.results.length, run.total, '')
      if (run.pending === 0) return run
    }
  } finally {
    bar.end()
    stopListening()
  }
}

function show({ results, total }: Run, json: boolean | undefined): void {
  if (json) printJson(results)
  else if (results.length > 0) printTable(resultTable(results))
  for (const result of results.filter(remarkOn)) (json ? note : print)(`${modelName(result)}: ${remarkOn(result)}`)
  if (results.length < total) note(`Stopped with ${total - results.length} of ${total} untested.`)
  if (results.length < total || results.some(({ available }) => !available)) process.exitCode = 1
}

const testCommand = () =>
  hostCommand('test', 'see which models work, and how fast; exits 1 when one is down')
    .option('--model <provider/model>', "a model to test (repeatable); DSH's default model otherwise", repeatable)
    .option('--provider <id>', 'every model of a provider (repeatable)', repeatable)
    .option('--all', 'every model that is set up')
    .addOption(
      new Option('--mode <mode>', 'agent is a tool call and its follow-up').choices(MODES).default('quick' as const),
    )
    .option('--prompt <text>', "in place of the mode's own")
    .option('--timeout <seconds>', 'for each request', wholeNumber(1, LIMITS.timeoutSeconds))
    .option('--concurrency <number>', 'models at once', wholeNumber(1, LIMITS.concurrency))
    .option('--repeat <number>', 'requests to each model in throughput mode', wholeNumber(1, LIMITS.repeats))
    .option('--yes', `confirm a test of more than ${LIMITS.unconfirmedModels} models`)
    .action(async options => {
      const named = (options.model ?? []).map(parseModelName)
      if (options.repeat && options.mode !== 'throughput')
        throw new WorksError('invalid', '--repeat needs --mode throughput.')
      await withHost({ ...options, models: named }, async transport => {
        const tester = createClient<ModelTesterApi>(transport)
        const models = await chooseModels(tester, named, options)
        if (models.length === 0)
          throw new WorksError('invalid', 'No model is set up. Add a key, or name a model with --model.')
        // Whoever names each model knows how many there are.
        if (models.length > Math.max(named.length, LIMITS.unconfirmedModels) && !options.yes) {
          throw new WorksError(
            'invalid',
            `That is ${models.length} models, and each test may cost money. To go on, add --yes.`,
          )
        }
        const { mode, prompt, concurrency, timeout: timeoutSeconds, repeat: repeats } = options
        const request = { models, mode, prompt, concurrency, timeoutSeconds, repeats, confirmed: true }
        show(await follow(tester, await tester('modelTester/start', request)), options.json)
      })
    })

export function addModelCommands(program: Command): void {
  program.command('models').description('test models').addCommand(testCommand())
}
