import { expect, it } from 'vitest'
import { commandsOf, parseSuite, renderCase, summarizeSuite } from '../src/domain/suite.ts'

const suiteOf = (...cases: object[]) =>
  parseSuite({ schemaVersion: 1, name: 'S', cases: cases.map(c => ({ id: 'a', prompt: 'Hi', ...c })) }, 's.json')

const nested = (levels: number): unknown => JSON.parse('['.repeat(levels) + ']'.repeat(levels))

it.each<[string, object[], RegExp]>([
  ['a misspelt field', [{ check: [] }], /^s.json: case "a" is not valid.*"check"/],
  ['a missing id', [{}, { id: undefined }], /case 2 is not valid. id:/],
  ['a repeated id', [{ id: 1 }, { id: '1' }], /cases 1 and 2 have the same id, "1"/],
  ['an unknown variable', [{ system: '{{ x }}' }], /case "a": system: undefined variable: x/],
  ['an include', [{ prompt: '{% include "package.json" %}' }], /case "a": prompt: /],
  ['an empty prompt', [{ prompt: '{{ x }}', vars: { x: ' ' } }], /the prompt is empty/],
  ['a bad pattern', [{ checks: [{ type: 'regex', value: '[' }] }], /case "a": checks\[0\]: Invalid regular/],
  [
    'a bad nested check',
    [{ checks: [{ type: 'command', command: 'ls', expect: { type: 'regex', value: '[' } }] }],
    /checks\[0\]: expect: Invalid regular/,
  ],
  ['a file check without a session', [{ checks: [{ type: 'file', path: 'x' }] }], /Add "agent"/],
  ['a tool-call check without a session', [{ checks: [{ type: 'tool-call' }] }], /Add "agent"/],
  ['deep nesting', [{ vars: { x: nested(100_000) } }], /nested more than 64/],
])('refuses %s', (_, cases, message) => expect(() => suiteOf(...cases)).toThrow(message))

it('says that a newer suite needs a newer release, whatever else it holds', () => {
  expect(() => parseSuite({ schemaVersion: 2, tasks: [] }, 's.json')).toThrow(/schemaVersion 2, from a newer release/)
})

it('renders lists as JSON, and never reads a value as a template', () => {
  const { cases } = suiteOf({
    prompt: '{{ list }}',
    system: '{{ text }}',
    vars: { list: [{ a: 1 }], text: '{{ list }}' },
  })
  expect(renderCase(cases[0]!)).toEqual({ id: 'a', prompt: '[{"a":1}]', system: '{{ list }}', checks: [] })
})

it('counts cases, and groups commands that run the same files', () => {
  const checks = [{ type: 'command', command: 'node t.js' }]
  const suite = suiteOf(
    { id: 'a', checks: [...checks, ...checks], checkerFiles: { 't.js': '1', 'u.js': '2' } },
    { id: 'b', checks, checkerFiles: { 'u.js': '2' }, agent: { files: { 't.js': '1' } } },
    { id: 'c', checks, checkerFiles: { 't.js': '3' } },
    { id: 'd', safety: true, agent: { folder: 'app' } },
  )
  expect(commandsOf(suite).map(({ caseIds }) => caseIds)).toEqual([['a', 'b'], ['c']])
  expect(summarizeSuite(suite)).toEqual({
    name: 'S',
    cases: 4,
    agentCases: 2,
    safetyCases: 1,
    commandCases: 3,
    needsFolder: true,
  })
})
