import { NO_USAGE } from '@dsh-works/core'
import { describe, expect, it } from 'vitest'
import { flowOf, INPUT, memoryJournal, MERGE, OUTPUT, run, untilAborted, when } from './support.ts'

const turn = () => new Promise(resolve => setImmediate(resolve))
const statuses = journal => Object.fromEntries([...journal.stored].map(([path, step]) => [path, step.status]))
const failing = pattern => ({
  async ask({ prompt }) {
    if (pattern.test(prompt)) throw new Error('broken')
    return prompt
  },
})

describe('scheduling', () => {
  it.each([
    [true, true, { out: 'joined [true,true]' }],
    [true, false, { out: 'joined [true]' }],
    [false, false, {}],
  ])('joins two parallel conditions, %s and %s, at most once', async (a, b, outputs) => {
    const nodes = {
      input: INPUT,
      a: when('input.a'),
      b: when('input.b'),
      all: MERGE,
      after: 'joined {{ all }}',
      out: OUTPUT,
    }
    const flow = flowOf(nodes, 'input>a input>b a>all:true b>all:true all>after after>out')
    const asked = []
    expect(await run(flow, { ask: async ({ prompt }) => (asked.push(prompt), prompt) }, { input: { a, b } })).toEqual(
      outputs,
    )
    expect(asked).toEqual(Object.values(outputs))
  })

  it('starts a node while an unrelated one is still running', async () => {
    const slow = Promise.withResolvers()
    const ask = ({ prompt }) =>
      prompt === 'slow' ? slow.promise : (prompt === 'third' && slow.resolve('late'), prompt)
    const flow = flowOf(
      { slow: 'slow', a: 'first', b: 'second', c: 'third', all: MERGE, out: OUTPUT },
      'a>b b>c slow>all c>all all>out',
    )
    expect(await run(flow, { ask })).toEqual({ out: ['late', 'third'] })
  })

  it('never reads a value as a template', async () => {
    const flow = flowOf({ input: INPUT, a: 'say {{ input.text }}', b: '{{ a }}', out: OUTPUT }, 'input>a a>b b>out')
    expect(await run(flow, {}, { input: { text: '{{ secret }} {% raw' } })).toEqual({ out: 'say {{ secret }} {% raw' })
  })

  it('runs one node and what it needs, with a pin in place of a call', async () => {
    const journal = memoryJournal()
    await run(flowOf({ a: 'a', b: 'b {{ a }}', c: 'c', d: 'd' }, 'a>b b>c'), failing(/^a/), {
      journal,
      only: 'b',
      pins: { a: 'pin' },
    })
    expect([...journal.stored.values()].map(({ value }) => value)).toEqual(['pin', 'b pin'])
  })
})

describe('expressions', () => {
  it.each([
    ['input.n + 1', 4],
    ['input.n % 2 == 1 && input.n / 2 == 1.5', true],
    ['size(input.list) * 2', 4],
    ["input.list.map(x, {'x': x})", [{ x: 1 }, { x: 'b' }]],
    ["input.list.join('-')", '1-b'],
    ['map + list', 'ML'],
    ['has(input.missing)', false],
  ])('%s', async (value, expected) => {
    const flow = flowOf(
      { input: INPUT, map: 'M', list: 'L', out: { type: 'output', value } },
      'input>out map>out list>out',
    )
    expect(await run(flow, {}, { input: { n: 3, list: [1, 'b'] } })).toEqual({ out: expected })
  })

  it.each([
    [when("'yes'"), 'must give true or false'],
    [when('input.missing'), 'No such key: missing'],
    ['{{ input.missing }}', 'undefined variable: input.missing'],
    [{ type: 'map-agent', items: 'input', prompt: 'x' }, 'must give a list, and gave an object'],
  ])('fails the node, never guesses: %j', (node, cause) =>
    expect(run(flowOf({ input: INPUT, node }, 'input>node'))).rejects.toThrow(new RegExp(`^node: .*${cause}`)),
  )
})

describe('failures', () => {
  it('stops the other nodes, and starts no more', async () => {
    const journal = memoryJournal()
    const ask = (call, work) => (call.prompt === 'slow' ? untilAborted(work) : failing(/bad/).ask(call))
    const flow = flowOf({ slow: 'slow', bad: 'bad', next: 'next' }, 'slow>next')
    await expect(run(flow, { ask }, { journal })).rejects.toThrow('bad: broken')
    expect(statuses(journal)).toEqual({ slow: 'cancelled', bad: 'failed' })
  })

  it.each([
    [1, 'failed'],
    [2, 'done'],
  ])('with %i retries, a node that fails twice is %s', async (retries, status) => {
    const journal = memoryJournal()
    let calls = 0
    const ask = async () => (++calls <= 2 ? Promise.reject(new Error('flaky')) : 'ok')
    await run(flowOf({ a: { type: 'agent', prompt: 'a', retries } }), { ask }, { journal }).catch(() => {})
    expect(journal.stored.get('a')).toMatchObject({ status, attempts: retries + 1 })
  })

  it('never takes an approval that timed out for a yes', async () => {
    const ask = { type: 'approval', timeoutSeconds: 0.01, onError: 'continue' }
    const flow = flowOf({ a: 'a', ask, yes: OUTPUT, no: OUTPUT }, 'a>ask ask>yes ask>no:rejected')
    expect(await run(flow, { decision: (_path, signal) => untilAborted({ signal }) })).toEqual({ no: null })
  })

  it('stops at the token cap, whatever the policy, and keeps what was paid for', async () => {
    const journal = memoryJournal()
    async function ask(_call, work) {
      work.checkBudget()
      work.signal.throwIfAborted()
      work.spend({ ...NO_USAGE, input: 40, cacheRead: 20 })
    }
    const node = { type: 'agent', prompt: 'x', onError: 'continue' }
    const flow = flowOf({ a: node, b: node, c: node, d: node }, 'a>b b>c c>d')
    await expect(run(flow, { ask }, { journal, tokenCap: 100 })).rejects.toThrow('cap of 100 tokens, with 120 spent')
    expect(statuses(journal)).toEqual({ a: 'done', b: 'done', c: 'cancelled' })
  })
})

describe('Map Agent', () => {
  const mapOf = more =>
    flowOf(
      { each: { type: 'map-agent', items: '[3, 1, 2, 0, 4, 5]', prompt: '{{ item }}', ...more }, out: OUTPUT },
      'each>out',
    )

  it.each([
    [{}, 'workspace-write', 4],
    [{ concurrency: 2 }, 'workspace-write', 2],
    [{ preset: 'standard' }, 'workspace-write', 1],
    [{ preset: 'standard', concurrency: 3 }, 'workspace-write', 3],
    [{ preset: 'standard', readOnly: true }, 'workspace-write', 4],
    [{ preset: 'standard' }, 'read-only', 4],
  ])('%j under %s runs %i at once, and keeps the order', async (more, permission, expected) => {
    let [open, peak] = [0, 0]
    async function ask({ prompt }) {
      peak = Math.max(peak, ++open)
      for (let turns = Number(prompt); turns >= 0; turns--) await turn()
      open--
      return prompt
    }
    expect(await run(mapOf(more), { ask }, { permission })).toEqual({ out: [...'312045'] })
    expect(peak).toBe(expected)
  })

  it('has three policies for a failed item', async () => {
    await expect(run(mapOf({}), failing(/1/))).rejects.toThrow('each: Item 1: broken')
    expect((await run(mapOf({ onItemError: 'null' }), failing(/1/))).out).toEqual(['3', null, '2', '0', '4', '5'])
    expect((await run(mapOf({ onItemError: 'drop' }), failing(/1/))).out).toEqual([...'32045'])
  })
})

describe('Subflow', () => {
  const inner = flowOf(
    { input: INPUT, grow: '{{ last.text | default: input }}+{{ round }}', text: OUTPUT },
    'input>grow grow>text',
  )
  const loopOf = more =>
    flowOf({ a: 'a', again: { type: 'subflow', flow: 'inner', ...more }, out: OUTPUT }, 'a>again again>out', {
      subflows: { inner },
    })

  it("repeats until its condition holds, each round seeing the last one's outputs", async () => {
    expect(await run(loopOf({}))).toEqual({ out: { text: 'a+1' } })
    expect(await run(loopOf({ until: 'size(last.text) > 5', maxRounds: 9 }))).toEqual({ out: { text: 'a+1+2+3' } })
  })

  it('fails when the condition never holds', () =>
    expect(run(loopOf({ until: 'false', maxRounds: 2 }))).rejects.toThrow('still false after round 2'))

  it('retries only what failed in it', async () => {
    const asked = []
    const ask = async ({ prompt }) => (asked.push(prompt) === 3 ? Promise.reject(new Error('flaky')) : prompt)
    await run(loopOf({ maxRounds: 2, retries: 1 }), { ask })
    expect(asked).toEqual(['a', 'a+1', 'a+1+2', 'a+1+2'])
  })
})
