/** `bench run` against `promptfoo eval`: whole processes, results stored, 16 at once, an instant model, two checks. */
import assert from 'node:assert/strict'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { startScriptedModel } from '@dsh-works/scripted-model'
import { installPeers, LOOPBACK_ONLY, median, speedUp, timeNode } from '../measure.ts'

const CLI = join(import.meta.dirname, '../../../apps/cli/lib/main.js')
const MODELS = ['alpha', 'beta']
const PROMPT = 'What is {{ n }} plus one?'
const SIZES = [
  { calls: 1_000, atLeast: 3 },
  { calls: 10_000, atLeast: 5 },
]

function writeInputs(folder, url, calls) {
  const write = (name, value) => writeFileSync(join(folder, name), JSON.stringify(value))
  const rows = Array.from({ length: calls / MODELS.length }, (_, n) => ({
    vars: { n },
    checks: [
      { type: 'contains', value: `is ${n + 1}.` },
      { type: 'regex', value: String.raw`\d+\.$` },
    ],
  }))
  write('suite.json', {
    schemaVersion: 1,
    name: 'Speed',
    cases: rows.map((row, id) => ({ id, prompt: PROMPT, ...row })),
  })
  write('routes.json', { gateway: { baseURL: url, apiKeyEnv: 'DEEPSEEK_API_KEY' } })
  write('promptfoo.json', {
    prompts: [PROMPT],
    providers: MODELS.map(model => ({ id: `openai:chat:${model}`, config: { apiBaseUrl: url, apiKey: 'none' } })),
    tests: rows.map(({ vars, checks }) => ({ vars, assert: checks })),
  })
}

export async function* measure(runs) {
  const promptfoo = join(installPeers('promptfoo', ['promptfoo@0.126.0']), 'node_modules/.bin/promptfoo')
  const cwd = mkdtempSync(join(tmpdir(), 'dsh-works-perf-'))
  let received = 0
  const script = ({ prompt }) => {
    received++
    return `The answer is ${Number(/\d+/.exec(prompt)[0]) + 1}.`
  }
  const model = await startScriptedModel(script, { record: false })
  const env = {
    PATH: process.env.PATH,
    HOME: cwd,
    DEEPSEEK_BASE_URL: model.url,
    DEEPSEEK_API_KEY: 'none',
    PROMPTFOO_DISABLE_TELEMETRY: '1',
    PROMPTFOO_DISABLE_UPDATE: '1',
    PROMPTFOO_DISABLE_SHARING: '1',
    PROMPTFOO_DISABLE_REMOTE_GENERATION: '1',
  }

  const bench = (route, more) => async calls => {
    const targets = MODELS.flatMap(name => ['--model', `${route}/${name}`])
    const args = [CLI, 'bench', 'run', 'suite.json', ...targets, '--repeat', '1', '--concurrency', '16', ...more]
    const { seconds, stdout } = await timeNode(args, { cwd, env })
    const each = calls / MODELS.length
    assert.equal(stdout.split(`${each} of ${each} graded`).length - 1, MODELS.length, stdout)
    return seconds
  }
  const sides = {
    // It exits with 100 unless every check passed.
    promptfoo: async () => {
      const args = ['eval', '-c', 'promptfoo.json', '--no-cache', '-j', '16', '--no-table', '--no-progress-bar']
      return (await timeNode(['--import', LOOPBACK_ONLY, promptfoo, ...args], { cwd, env })).seconds
    },
    deepseek: bench('deepseek-official', []),
    gateway: bench('gateway', ['--routes', 'routes.json']),
  }

  /** The sides take turns, so that a busy spell of the machine falls on all of them. */
  async function medians(calls, rounds) {
    writeInputs(cwd, model.url, calls)
    const times = Object.fromEntries(Object.keys(sides).map(name => [name, []]))
    for (let round = 0; round < rounds; round++) {
      for (const [name, side] of Object.entries(sides)) {
        received = 0
        times[name].push(await side(calls))
        assert.equal(received, calls, `${name} made another number of calls`)
      }
    }
    return Object.fromEntries(Object.entries(times).map(([name, seconds]) => [name, median(seconds)]))
  }

  try {
    // Untimed: each side sets up its home and its store.
    await medians(10, 1)
    for (const { calls, atLeast } of SIZES) {
      const { promptfoo: seconds, deepseek, gateway } = await medians(calls, runs)
      yield speedUp(`${calls} calls, DeepSeek adapter`, deepseek, { name: 'promptfoo', seconds }, atLeast)
      yield speedUp(`${calls} calls, pi-ai route`, gateway, { name: 'promptfoo', seconds })
    }
  } finally {
    await model.close()
    rmSync(cwd, { recursive: true, force: true })
  }
}
