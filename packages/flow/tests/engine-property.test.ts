import * as fc from 'fast-check'
import { expect, it } from 'vitest'
import { findProblems } from '../src/domain/check.ts'
import { flowOf, memoryJournal, run } from './support.ts'

const digest = (text: string) => [...text].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) % 9973, 7)
const fails = (prompt: string) => digest(prompt) % 6 === 0
function answer(prompt: string) {
  if (fails(prompt)) throw new Error('no')
  return `v${digest(prompt)}`
}
const shown = value => (value === null ? '' : typeof value === 'object' ? JSON.stringify(value) : String(value))

const nodeSeed = fc.record({
  type: fc.constantFrom(
    'agent',
    'agent',
    'command',
    'map-agent',
    'condition',
    'merge',
    'merge',
    'output',
    'approval',
    'subflow',
  ),
  links: fc.array(fc.tuple(fc.nat(), fc.nat()), { maxLength: 3 }),
  onError: fc.constantFrom('continue', 'branch', 'continue', 'branch', 'stop'),
  flag: fc.boolean(),
})

function graphOf(seeds, canNest) {
  const nodes = { input: { type: 'input' } }
  const edges = new Set<string>()
  for (const [index, { links, onError, flag, ...seed }] of seeds.entries()) {
    const id = `n${index}`
    const type = seed.type === 'subflow' && !canNest ? 'agent' : seed.type
    const earlier = Object.keys(nodes)
    const takesOne = ['output', 'approval', 'subflow'].includes(type)
    const picked = takesOne || (type === 'merge' && links.length === 0) ? [links[0] ?? [0, 0]] : links
    const sources = picked.map(([at, way]) => {
      const from = earlier.at(-1 - (at % earlier.length))
      const ways = { condition: [':true', ':false'], approval: ['', ':rejected'] }[nodes[from].type] ?? ['', '', '']
      if (nodes[from].onError === 'branch') ways.push(':error')
      edges.add(`${from}>${id}${ways[way % ways.length]}`)
      return from
    })
    const prompt = `${id} {{ round }} ${sources.map(from => `{{ ${from} }}`).join(' ')}`
    nodes[id] = {
      type,
      ...{
        agent: { prompt, onError },
        command: { command: 'x', stdin: prompt, onError },
        'map-agent': {
          prompt: `${prompt} {{ item }}`,
          items: '[1, 2, 3]',
          concurrency: 2,
          onItemError: flag ? 'null' : 'drop',
        },
        condition: { when: String(flag) },
        approval: { message: String(flag) },
        subflow: { flow: 'inner', maxRounds: flag ? 2 : 1, onError: 'continue' },
      }[type],
    }
  }
  return [nodes, [...edges].join(' ')] as const
}

/** One node after another, in the order in which they were made. It shares no code with the engine. */
function plainly(flow, bundle, input, round = 1) {
  const values = { round }
  const ways = {}
  const outputs = {}
  for (const node of flow.nodes) {
    const edges = flow.edges.filter(({ to }) => to === node.id)
    const live = edges.filter(({ from, branch = 'plain' }) => ways[from] === branch).map(({ from }) => values[from])
    values[node.id] = null
    if (node.type === 'merge' ? live.length === 0 : live.length < edges.length) continue
    const fill = (text, item?) =>
      text.replace(/\{\{ (\w+) \}\}/g, (_, name) => shown(name === 'item' ? item : values[name]))
    const work = {
      input: () => input,
      agent: () => answer(fill(node.prompt)),
      command: () => answer(fill(node.stdin)),
      'map-agent': () =>
        [1, 2, 3]
          .map(item => fill(node.prompt, item))
          .flatMap(prompt => (fails(prompt) ? (node.onItemError === 'null' ? [null] : []) : answer(prompt))),
      condition: () => node.when === 'true',
      merge: () => live,
      output: () => (outputs[node.id] = live[0]),
      approval: () => live[0],
      subflow: () =>
        Array.from({ length: node.maxRounds }, (_, at) =>
          plainly(bundle.subflows.inner, bundle, live[0] ?? {}, at + 1),
        ).at(-1),
    }
    ways[node.id] = node.type === 'condition' ? node.when : node.message === 'false' ? 'rejected' : 'plain'
    try {
      values[node.id] = work[node.type]()
    } catch (error) {
      if (node.onError === 'stop') throw error
      if (node.onError === 'branch') [values[node.id], ways[node.id]] = [{ error: 'no' }, 'error']
    }
  }
  return outputs
}

it('agrees with a sequential evaluator on random graphs, whenever it crashes, and repeats nothing unasked', async () => {
  const seen = { completed: 0, failed: 0, crashes: 0, interruptions: 0, outputs: 0 }
  const graphs = [fc.array(nodeSeed, { minLength: 4, maxLength: 16 }), fc.array(nodeSeed, { maxLength: 6 })] as const
  const property = fc.asyncProperty(
    ...graphs,
    fc.array(fc.nat(14), { maxLength: 4 }),
    fc.func(fc.nat(3)),
    async (top, inner, crashes, delays) => {
      const [nodes, edges] = graphOf(top, true)
      // Every node's value becomes an output, so that no difference can hide.
      const taps = Object.keys(nodes).map(id => `${id}>of_${id}${nodes[id].type === 'condition' ? ':true' : ''}`)
      for (const id of Object.keys(nodes)) nodes[`of_${id}`] = { type: 'output' }
      const bundle = flowOf(nodes, `${edges} ${taps.join(' ')}`, {
        subflows: { inner: flowOf(...graphOf(inner, false)) },
      })
      expect(findProblems(bundle, () => [])).toEqual([])

      const stored = new Map()
      const begun = new Set()
      const violations = []
      let result
      for (const lifetime of [...crashes, Infinity]) {
        const journal = memoryJournal(stored)
        const host = new AbortController()
        async function work(prompt, { path, signal }) {
          if (['done', 'failed'].includes(stored.get(path)?.status))
            violations.push(`${path} ran again after its checkpoint`)
          for (let turns = delays(path); turns > 0; turns--) await new Promise(resolve => setImmediate(resolve))
          signal.throwIfAborted()
          return answer(prompt)
        }
        const executor = {
          ask: ({ prompt }, step) => work(prompt, step),
          async command({ stdin }, step) {
            await step.begin({ jobId: 'job' })
            if (begun.has(step.path)) violations.push(`${step.path} ran twice unasked`)
            begun.add(step.path)
            return work(stdin, step)
          },
          async decision(path) {
            const { status, input } = stored.get(path)
            if (status === 'interrupted' && begun.delete(path)) seen.interruptions++
            return { approve: input.message !== 'false' }
          },
        }
        let isOver = false
        const running = run(bundle, executor, { journal, signal: host.signal, input: 'in' })
          .catch(() => 'failed')
          .finally(() => (isOver = true))
        for (let turns = 0; turns < lifetime && !isOver; turns++) await new Promise(resolve => setImmediate(resolve))
        const endedInTime = isOver
        journal.crash()
        host.abort()
        result = await running
        if (endedInTime) break
        seen.crashes++
      }

      let expected
      try {
        expected = plainly(bundle, bundle, 'in')
        seen.completed++
        seen.outputs += Object.keys(expected).length
      } catch {
        expected = 'failed'
        seen.failed++
      }
      expect(result).toEqual(expected)
      expect(violations).toEqual([])
    },
  )
  await fc.assert(property, { seed: 3, numRuns: 400 })
  for (const count of Object.values(seen)) expect(count).toBeGreaterThan(10)
})
