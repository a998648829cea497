import { flowCommandKey } from '@dsh-works/core'
import { describe, expect, it } from 'vitest'
import { suggest, variablesFor } from '../src/domain/completion.ts'
import {
  add,
  authorise,
  changeNode,
  edgeRefusal,
  freeId,
  isCommandOff,
  remove,
  withRenamed,
} from '../src/domain/edits.ts'
import { withPositions } from '../src/domain/layout.ts'
import { flowOf, INPUT, when } from './support.ts'

const documentOf = (nodes, edges = '') => ({ definition: flowOf(nodes, edges), authorised: [], pins: {} })
const isOff = (document, index = 0) => isCommandOff(document, document.definition.nodes[index])

describe('commands', () => {
  it('authorises what a person types, and keeps no earlier spelling', () => {
    let document = documentOf({ run: { type: 'command', command: '' } })
    for (const command of ['rm', 'ls']) document = changeNode(document, 'run', { command })
    expect(document.authorised).toEqual([flowCommandKey(document.definition.nodes[0])])
  })

  it("keeps another's command off through an edit, until it is authorised", () => {
    const edited = changeNode(documentOf({ run: { type: 'command', command: 'ls' } }), 'run', { command: 'ls -l' })
    expect([isOff(edited), isOff(authorise(edited, edited.definition.nodes[0]))]).toEqual([true, false])
  })

  it('keeps a pasted command off when it brings other variables', () => {
    const own = changeNode(documentOf({ run: { type: 'command', command: '' } }), 'run', { command: 'ls' })
    const pasted = add(
      own,
      flowOf({
        same: { type: 'command', command: 'ls' },
        other: { type: 'command', command: 'ls', env: { PATH: '.' } },
        fed: { type: 'command', command: 'ls', stdin: 'code' },
      }),
    )
    expect([isOff(pasted, 1), isOff(pasted, 2), isOff(pasted, 3)]).toEqual([false, true, true])
  })

  it('keeps each command on or off when a node that it reads is renamed', () => {
    const reading = id => ({
      mine: { type: 'command', command: 'cat', stdin: `{{ ${id} }}` },
      theirs: { type: 'command', command: 'sh', stdin: `{{ ${id} }}` },
    })
    const document = documentOf(reading('before'))
    const renamed = withRenamed(authorise(document, document.definition.nodes[0]), flowOf(reading('after')))
    expect([isOff(renamed, 0), isOff(renamed, 1)]).toEqual([false, true])
  })
})

describe('edits', () => {
  it.each([
    ['a', 'b', 'duplicate'],
    ['b', 'a', 'cycle'],
    ['a', 'a', 'cycle'],
    ['b', 'input', 'intoInput'],
    ['input', 'b', undefined],
  ])('an edge from %s to %s: %s', (from, to, refusal) =>
    expect(edgeRefusal(flowOf({ input: INPUT, a: 'a', b: 'b' }, 'a>b'), { from, to })).toBe(refusal),
  )

  it('removes the edges and the pin of a node, and the edges of a branch that is gone', () => {
    const document = {
      ...documentOf({ a: { type: 'agent', prompt: 'a', onError: 'branch' }, b: 'b', c: 'c' }, 'a>b a>c:error'),
      pins: { b: 1 },
    }
    expect(remove(document, new Set(['b']))).toEqual({
      ...documentOf({ a: document.definition.nodes[0], c: 'c' }, 'a>c:error'),
    })
    expect(changeNode(document, 'a', { onError: 'stop' }).definition.edges).toEqual([{ from: 'a', to: 'b' }])
  })

  it('finds a free id', () => expect(freeId('agent2', new Set(['agent2', 'agent3']))).toBe('agent4'))

  it('lays a true branch out above a false one, and covers no node that has a place', () => {
    const [check, no, yes] = withPositions(
      flowOf({ check: when('true'), no: 'n', yes: 'y' }, 'check>no:false check>yes:true'),
    ).nodes
    expect([check.position.x < yes.position.x, yes.position.y < no.position.y]).toEqual([true, true])
    const [placed, loose] = withPositions(
      flowOf({ a: { type: 'merge', position: { x: 280, y: 0 } }, b: 'b' }, 'a>b'),
    ).nodes
    expect([placed.position, loose.position]).toEqual([
      { x: 280, y: 0 },
      { x: 280, y: 128 },
    ])
  })
})

describe('completion', () => {
  it('offers what is upstream, with its fields', () => {
    const flow = flowOf(
      {
        input: { type: 'input', fields: [{ name: 'text' }] },
        a: 'a',
        other: 'o',
        each: { type: 'map-agent', items: '', prompt: '' },
      },
      'input>a a>each',
    )
    expect(variablesFor(flow, flow.nodes[3], 'prompt')).toEqual([
      'item',
      'index',
      'a',
      'input',
      'input.text',
      'last',
      'round',
    ])
  })

  it.each([
    ['Say {{|', true, 'Say {{ input.text }}|'],
    ['Say {{ in| }} now', true, 'Say {{ input.text| }} now'],
    ['{% if in|', true, '{% if input.text|'],
    ['Say in|', true, undefined],
    ['{{ a }} in|', true, undefined],
    ['1 + in|put.x > 2', false, '1 + input.text| > 2'],
    ["a == 'in|", false, undefined],
  ])('%s', (marked, isTemplate, expected) => {
    const [first] = suggest(marked.replace('|', ''), marked.indexOf('|'), ['input.text'], isTemplate)
    expect(first && `${first.text.slice(0, first.caret)}|${first.text.slice(first.caret)}`).toBe(expected)
  })
})
