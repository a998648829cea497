import { FlowBundle } from '@dsh-works/core'
import { describe, expect, it } from 'vitest'
import { findProblems, problemText } from '../src/domain/check.ts'
import { fitInput } from '../src/domain/nodes/input.ts'
import { renameNodes } from '../src/domain/rename.ts'
import { staleNodes } from '../src/domain/stale.ts'
import { TEMPLATES } from '../src/domain/templates.ts'
import { flowOf, INPUT, MERGE, OUTPUT, when } from './support.ts'

const problems = flow => findProblems(flow, () => []).map(problemText)
const runs = flow => ({ type: 'subflow', flow })

describe('problems', () => {
  const typed = { type: 'agent', prompt: 'x', schema: { properties: { label: {} } } }
  it.each([
    [{ z: 'z', a: 'a', b: 'b', c: 'c' }, 'a>b b>c c>a c>z', /^c: It is in a cycle: c → a → b → c\./],
    [{ a: 'a' }, 'a>a', /^a: It is in a cycle: a → a\./],
    [{ a: 'a' }, 'a>gone', /^a: .* there is no node "gone"/],
    [{ a: '{{ nobody }}' }, '', /^a: In "prompt": Unknown variable "nobody"/],
    [{ a: '{{ item }}' }, '', /^a: .*Unknown variable "item"/],
    [{ a: 'a', b: '{% if a %}x{% endif %}' }, '', /^b: .*"a" is not upstream/],
    [{ a: '{{ a }}' }, '', /^a: .*"a" is not upstream/],
    [{ a: typed, b: when("a.lable == 'x'") }, 'a>b', /^b: In "when": Unknown variable "a.lable". It has: label/],
    [{ a: 'a', b: '{{ a.label }}' }, 'a>b', /^b: .*Without a schema it is text/],
    [{ a: when('[1].all(x, x > y)') }, '', /^a: .*Unknown variable "y"/],
    [{ a: when('1 +') }, '', /^a: In "when": Unexpected/],
    [{ a: '{{ x' }, '', /^a: In "prompt": output .* not closed/],
    [{ a: ' ' }, '', /^a: It needs a prompt/],
    [{ a: when('true'), b: 'b' }, 'a>b', /^a: .*needs a branch/],
    [{ a: 'a', b: 'b' }, 'a>b:error', /^a: .*Set "onError"/],
    [{ a: 'a', b: 'b', out: OUTPUT }, 'a>out b>out', /^out: It takes one input, and has 2/],
    [{ all: MERGE }, '', /^all: Nothing leads to it/],
    [{ a: INPUT, b: INPUT }, '', /^b: A flow has one Input/],
    [{ a: { type: 'command', command: 'cat {{ input.file }}' } }, '', /^a: A command is not a template/],
    [{ a: { type: 'command', command: 'x', env: { FILE: '{{ nobody }}' } } }, '', /^a: In "env": Unknown/],
    [
      { index: 'i', a: { type: 'map-agent', items: '[]', prompt: '{{ index }}' } },
      'index>a',
      /^a: .*both a node and a variable/,
    ],
    [{ a: runs('gone') }, '', /^a: There is no flow "gone"/],
  ])('%j %s', (nodes, edges, expected) =>
    expect(problems(flowOf(nodes, edges))).toEqual([expect.stringMatching(expected)]),
  )

  it('finds a cycle through subflows', () => {
    const subflows = { x: flowOf({ n: runs('y') }, '', { name: 'X' }), y: flowOf({ n: runs('x') }, '', { name: 'Y' }) }
    expect(problems(flowOf({ a: runs('x') }, '', { subflows }))).toEqual([
      expect.stringMatching(/^a: .*cycle: X → Y → X/),
    ])
  })

  it("has none for a template's own variables, or for a node far upstream", () => {
    const prompt = '{% assign n = a | size %}{% for x in a %}{{ x }}{{ forloop.index }}{% endfor %}{{ n }}'
    expect(problems(flowOf({ a: 'a', b: 'b', c: prompt }, 'a>b b>c'))).toEqual([])
  })

  it.each(Object.keys(TEMPLATES))('has none in the template %s', id =>
    expect(problems(FlowBundle.parse({ schemaVersion: 1, ...TEMPLATES[id].flow([]) }))).toEqual([]),
  )

  it.each(['in', 'true', 'item', 'nil', '__proto__', '1st', 'a b', ''])('refuses the id "%s"', id =>
    expect(() => flowOf({ [id]: 'x' })).toThrow(/reserved word|cannot be a name/),
  )
})

describe('input', () => {
  const fields = [
    { name: 'n', type: 'number' },
    { name: 'text', type: 'text', default: 'hi' },
    { name: 'more', type: 'list', optional: true },
  ]
  it('fills in defaults', () => expect(fitInput(fields, { n: 0 })).toEqual({ n: 0, text: 'hi', more: null }))
  it.each([
    [{}, 'lacks "n"'],
    [{ n: '1' }, '"n" must be a number, not text'],
    [{ n: 1, txet: '' }, 'has no field "txet"'],
    [[], 'must be an object'],
  ])('refuses %j', (given, cause) => expect(() => fitInput(fields, given)).toThrow(cause))
})

describe('renaming', () => {
  const renamed = node => renameNodes(flowOf({ a: 'x', n: node }, 'a>n'), new Map([['a', 'first']]))
  it.each([
    ['a {{ a }} {{a.a}} {{ b.a }} {{ "a" }}', 'a {{ first }} {{first.a}} {{ b.a }} {{ "a" }}'],
    [
      '中文\r\n{% if a %}\n {{ b[a] | append: a }}{% endif %}',
      '中文\r\n{% if first %}\n {{ b[first] | append: first }}{% endif %}',
    ],
    [
      '{% for a in a %}{{ a }}{% endfor %}{% raw %}{{ a }}{% endraw %}',
      '{% for a in first %}{{ a }}{% endfor %}{% raw %}{{ a }}{% endraw %}',
    ],
    ['{{ a', '{{ a'],
  ])('rewrites the prompt %j', (before, after) => expect(renamed(before).nodes[1].prompt).toBe(after))

  it('rewrites expressions, variables and edges', () => {
    const { nodes, edges } = renamed(when("a.a == 'a' && a.all(a, a > 1) && {'a': a}.a"))
    expect(nodes[1].when).toBe("first.a == 'a' && first.all(a, a > 1) && {'a': first}.a")
    expect(edges).toEqual([{ from: 'first', to: 'n' }])
    expect(renamed({ type: 'command', command: 'a', env: { a: '{{ a }}' } }).nodes[1]).toMatchObject({
      command: 'a',
      env: { a: '{{ first }}' },
    })
  })
})

describe('stale results', () => {
  const make = (change = {}, edges = 'a>b b>c', inner = 'x') =>
    flowOf({ a: 'a', b: 'b', c: 'c', d: runs('s'), ...change }, edges, { subflows: { s: flowOf({ x: inner }) } })
  const then = { bundle: make(), pins: {}, step: id => ({ status: 'done', value: id }) }
  it.each([
    [
      'a move, a note or a longer time limit',
      make({ b: { type: 'agent', prompt: 'b', note: 'n', timeoutSeconds: 9, position: { x: 1, y: 1 } } }),
      {},
      '',
    ],
    ['a prompt', make({ b: 'new' }), {}, 'bc'],
    ['an edge', make({}, 'a>b b>c a>c'), {}, 'c'],
    ['a subflow', make({}, undefined, 'new'), {}, 'd'],
    ["the flow's model", { ...make(), model: 'p/new' }, {}, 'abcd'],
    ['a pin of the same value', make(), { a: 'a' }, ''],
    ['a pin of another value', make(), { b: 'other' }, 'bc'],
  ])('after %s', (_, bundle, pins, expected) =>
    expect([...staleNodes(then, { bundle, pins })].sort().join('')).toBe(expected),
  )
})
