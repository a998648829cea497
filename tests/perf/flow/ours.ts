/** Times one run through Flow's checks, runner, engine and SQLite store. Only the executor is replaced. */
import assert from 'node:assert/strict'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { NO_USAGE } from '@dsh-works/core'
import { Owner } from '@dsh-works/kit/host/owner'
import { Store } from '@dsh-works/kit/host/store'
import { findProblems } from '../../../packages/flow/src/domain/check.ts'
import { migrations } from '../../../packages/flow/src/host/migrations.ts'
import { RunStore } from '../../../packages/flow/src/host/run-store.ts'
import { Runner } from '../../../packages/flow/src/host/runner.ts'
import { flowOf, INPUT, OUTPUT } from '../../../packages/flow/tests/support.ts'
import { MAP_CONCURRENCY, range, report, UNEVEN_CHAINS } from './shapes.ts'

const [shape, count, folder] = process.argv.slice(2)
const size = Number(count)

const chainOf = (prefix, prompts) => ({
  nodes: Object.fromEntries(prompts.map((prompt, index) => [prefix + index, String(prompt)])),
  edges: range(prompts.length - 1)
    .map(index => `${prefix}${index}>${prefix}${index + 1}`)
    .join(' '),
})

const SHAPES = {
  chain() {
    const { nodes, edges } = chainOf(
      'n',
      range(size).map(index => (index === 0 ? 'x' : `{{ n${index - 1} }}`)),
    )
    return { bundle: flowOf(nodes, edges), steps: size }
  },
  map() {
    const each = { type: 'map-agent', items: 'input', prompt: '{{ item }}', concurrency: MAP_CONCURRENCY }
    return {
      bundle: flowOf({ input: INPUT, each, out: OUTPUT }, 'input>each each>out'),
      input: range(size),
      steps: size + 3,
    }
  },
  uneven() {
    const [a, b] = [chainOf('a', UNEVEN_CHAINS[0]), chainOf('b', UNEVEN_CHAINS[1])]
    return { bundle: flowOf({ ...a.nodes, ...b.nodes }, `${a.edges} ${b.edges}`), steps: 8 }
  },
}

const { bundle, input = {}, steps } = SHAPES[shape]()
// The peers' graphs are compiled before the clock starts, and this is the same work.
assert.deepEqual(
  findProblems(bundle, () => []),
  [],
)
const store = new Store(join(folder, 'flow.sqlite'), migrations)
const runs = new RunStore(store)
const ask = async ({ prompt }) => (shape === 'uneven' ? sleep(Number(prompt), prompt) : prompt)
const runner = new Runner({ store, owner: new Owner(join(folder, 'owners')), passive: true }, runs, async () => ({
  ask,
}))
const run = { id: 'run', name: shape, status: 'running', permission: 'read-only', model: 'p/m', usage: NO_USAGE }

const { status } = await report(() => {
  runner.start({ run, plan: { bundle, input, pins: {} } })
  return runner.outcome(run.id)
})
assert.equal(status, 'completed')
assert.equal(store.get("SELECT count(*) AS done FROM steps WHERE status = 'done'").done, steps)
await runner.stop()
store.close()
