/** How close the Model tester's figures come to a scripted model's true ones, in a DSH that has only just booted too. */
import assert from 'node:assert/strict'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { parseModelName } from '@dsh-works/core'
import { createClient } from '@dsh-works/kit'
import { bootHost, claimHome, connect, installPlugins } from '@dsh-works/launcher'
import { startScriptedModel } from '@dsh-works/scripted-model'
import { median } from '../measure.ts'

const TARBALL = join(import.meta.dirname, '../../../apps/cli/dist/model-tester.tgz')
const WIRES = ['deepseek-official/deepseek-v4-flash', 'gateway/alpha', 'messages/alpha']
const FIRST_TOKEN_MS = 1_000
const LONG_LIST = 1_000
const TOLERANCE = 0.03
/** As long as a real answer to the default prompt. Words of unequal length keep the first chunk's share from being given away. */
const ANSWER = 'Sunlight bends as it enters a raindrop, reflects off the back and spreads into its colours. '.repeat(12)
const PACES = [1_000, 100, 20].flatMap(tokensPerSecond =>
  [1, 20].map(tokensPerChunk => ({ tokensPerSecond, tokensPerChunk })),
)

/** `rounds` has the three wires' values for each run. The figure is the wire whose median is furthest from the truth. */
function accuracy(name, truth, rounds) {
  const medians = WIRES.map((_, wire) => median(rounds.map(values => values[wire] ?? 0)))
  const errors = medians.map(value => Math.abs(value / truth - 1))
  const worst = Math.max(...errors)
  return {
    name,
    value: `${medians.map(value => (value ? value.toFixed(1) : 'none')).join(', ')}; worst error ${(worst * 100).toFixed(2)}%`,
    target: { text: '3%', isMet: worst <= TOLERANCE },
  }
}

async function runTests(call, request) {
  let run = await call('modelTester/start', request)
  for (let cursor; run.pending > 0; run = await call('modelTester/run', { id: run.id })) {
    ;({ cursor } = await call('modelTester/watch', { cursor }))
  }
  assert.equal(run.results.filter(({ status }) => status === 'ok').length, run.total, JSON.stringify(run.results[0]))
  return run
}

/** The tester's own cost on a long list of instant models. */
async function* longList(boot, route, runs) {
  const ids = Array.from({ length: LONG_LIST }, (_, index) => `m${index}`)
  const host = await bootHost({ ...boot, routes: { many: { ...route, models: ids } } })
  try {
    const call = createClient(await connect(host.url))
    const steps = {
      'test all': () => runTests(call, { models: ids.map(model => ({ provider: 'many', model })), confirmed: true }),
      'a sorted page': () => call('modelTester/rows', { sort: { by: 'totalMs' }, limit: 50 }),
      'export as CSV': () => call('modelTester/export', { format: 'csv' }),
    }
    for (const [name, step] of Object.entries(steps)) {
      const times = []
      for (let run = 0; run < runs; run++) {
        const startedAt = performance.now()
        await step()
        times.push(performance.now() - startedAt)
      }
      yield { name: `${LONG_LIST} instant models, ${name}`, value: `${Math.round(median(times))} ms` }
    }
  } finally {
    await host.stop()
  }
}

export async function* measure(runs) {
  const folder = mkdtempSync(join(tmpdir(), 'dsh-works-perf-'))
  const model = await startScriptedModel(() => '', { record: false })
  const route = api => ({ api, baseURL: model.url, apiKeyEnv: 'DEEPSEEK_API_KEY', models: ['alpha'] })
  const boot = {
    home: claimHome({ DSH_HOME: join(folder, 'home') }),
    cwd: folder,
    env: { PATH: process.env.PATH, HOME: process.env.HOME, DEEPSEEK_BASE_URL: model.url, DEEPSEEK_API_KEY: 'none' },
    routes: { gateway: route('openai-completions'), messages: route('anthropic-messages') },
  }

  /** Tests the three wires at once, as a click on "Test all" does. */
  async function test(call, pace) {
    model.script = () => ({ text: ANSWER, delayMs: FIRST_TOKEN_MS, ...pace })
    const run = await runTests(call, { models: WIRES.map(parseModelName) })
    return {
      rates: run.results.map(result => result.tokensPerSecond),
      firsts: run.results.map(result => result.firstTokenMs),
    }
  }

  try {
    await installPlugins(boot, [TARBALL])
    // Untimed: the scripted model has first-use costs of its own.
    model.script = () => ({ text: ANSWER, tokensPerSecond: 10_000 })
    for (const path of ['chat/completions', 'messages']) {
      await (await fetch(`${model.url}/${path}`, { method: 'POST', body: '{"stream":true}' })).text()
    }
    yield {
      name: 'Order of the values',
      value: 'DeepSeek adapter, pi-ai chat completions, pi-ai Messages; 192 tokens each',
    }
    for (const pace of PACES) {
      const rounds = { 'first test after boot': [], 'later test': [] }
      for (let run = 0; run < runs; run++) {
        const host = await bootHost(boot)
        try {
          const call = createClient(await connect(host.url))
          for (const results of Object.values(rounds)) results.push(await test(call, pace))
        } finally {
          await host.stop()
        }
      }
      for (const [when, results] of Object.entries(rounds)) {
        const name = `${pace.tokensPerSecond} tokens/s in chunks of ${pace.tokensPerChunk}, ${when}`
        yield accuracy(
          `${name}, rate`,
          pace.tokensPerSecond,
          results.map(({ rates }) => rates),
        )
        yield accuracy(
          `${name}, first token (ms)`,
          FIRST_TOKEN_MS,
          results.map(({ firsts }) => firsts),
        )
      }
    }
    model.script = () => ANSWER
    yield* longList(boot, boot.routes.gateway, runs)
  } finally {
    await model.close()
    rmSync(folder, { recursive: true, force: true })
  }
}
