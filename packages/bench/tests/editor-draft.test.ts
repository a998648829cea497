import type { BenchmarkCase } from '@dsh-works/core'
import { expect, it } from 'vitest'
import { caseOf, CHECK_FIELDS, draftOfCase } from '../src/client/suites/editor/draft.ts'
import { readCase } from '../src/domain/editing.ts'
import { builtInSuites } from '../src/suites/index.ts'

const text = { value: ' a\r\n', ignoreCase: true, exact: true }
const everyCheck: BenchmarkCase = {
  id: 'all',
  prompt: '{{ a }}',
  vars: { a: [1, null] },
  agent: { folder: 'f', maxSteps: 3, files: { 'a.txt': '' } },
  checks: [
    { type: 'equals', ...text, value: '', negate: true, weight: 0.5, label: 'L' },
    {
      type: 'any',
      checks: [
        { type: 'contains', ...text, wholeWord: true },
        { type: 'all', threshold: 0, checks: [{ type: 'words', min: 0, max: 2 }] },
      ],
    },
    { type: 'starts-with', ...text },
    { type: 'regex', value: 'a', flags: 'i', exact: true },
    { type: 'json', value: null, schema: {}, scope: 'whole' },
    { type: 'number', value: -1e21, tolerance: 1e-7 },
    { type: 'choice', value: 'B', options: ['[1]', 'two\nlines'] },
    { type: 'rubric', value: 'Kind', threshold: 0.8 },
    { type: 'latency', maxMs: 0 },
    { type: 'label', value: 'no', options: ['yes', 'no'] },
    { type: 'unsupported', value: 'similar' },
    { type: 'command', command: 'true', timeoutSeconds: 1, errorExitCode: 70, expect: { type: 'words', max: 1 } },
    { type: 'file', path: 'a.txt' },
    { type: 'tool-call', name: 'bash' },
  ],
}
const chat: BenchmarkCase = { id: 'chat', prompt: 'Q', history: [{ role: 'user', content: 'Hi' }], checks: [] }

it('gives back every case as it was', () => {
  for (const type of Object.keys(CHECK_FIELDS)) expect(JSON.stringify(everyCheck)).toContain(`"type":"${type}"`)
  for (const testCase of [everyCheck, chat, ...Object.values(builtInSuites).flatMap(({ cases }) => cases)]) {
    expect(readCase(JSON.parse(JSON.stringify(caseOf(draftOfCase(testCase)))))).toEqual(testCase)
  }
})

it.each([
  ['１２。５', 12.5],
  ['1,234', undefined],
  ['0x10', undefined],
  ['9007199254740993', undefined],
])('reads the number %s as %s', (value, number) => {
  const draft = { ...draftOfCase(chat), checks: [{ type: 'number' as const, typed: { value }, inner: [] }] }
  expect(caseOf(draft)?.checks).toEqual(number && [{ type: 'number', value: number }])
})
