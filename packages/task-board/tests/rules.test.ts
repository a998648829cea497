import * as fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { nameFolders } from '../src/domain/board-file.ts'
import { findCycle } from '../src/domain/dependencies.ts'
import { parsePatch } from '../src/domain/diff.ts'
import { checkMessage, feedbackMessage } from '../src/domain/prompts.ts'
import { oneLine, slugOf } from '../src/domain/text.ts'

describe('findCycle', () => {
  it('finds a real cycle exactly when peeling off finished cards gets stuck', () => {
    const graphs = fc.array(fc.array(fc.nat(7).map(String), { maxLength: 2 }), { minLength: 1, maxLength: 8 })
    const property = fc.property(graphs, graph => {
      const needs = id => graph[id] ?? []
      let left = Object.keys(graph)
      for (const _round of graph) left = left.filter(id => needs(id).some(each => left.includes(each)))
      const cycle = findCycle(Object.keys(graph), needs)
      expect(cycle !== undefined).toBe(left.length > 0)
      if (!cycle) return
      expect(cycle[0]).toBe(cycle.at(-1))
      cycle.slice(1).forEach((id, index) => expect(needs(cycle[index])).toContain(id))
    })
    return fc.assert(property, { seed: 4, numRuns: 500 })
  })

  it('visits each card of a long, dense chain once', () => {
    let visits = 0
    const needs = id => (visits++, Number(id) < 50_000 ? [String(Number(id) + 2), String(Number(id) + 1)] : [])
    expect([findCycle(['1'], needs), visits]).toEqual([undefined, 50_001])
  })
})

it('numbers the lines of a patch, also those that look like its headers', () => {
  const patch = [
    '--- a/f',
    '+++ b/f',
    '@@ -9,3 +20,2 @@ fn',
    ' same\r',
    '--- dashes',
    '-@@ -1 +1 @@',
    '+++ pluses',
    '\\ No newline at end of file',
  ]
  const second = ['diff --git a/f b/f', '--- /dev/null', '+++ b/f', '@@ -0,0 +1 @@', '+target', '']
  expect(parsePatch([...patch, ...second].join('\n'))).toEqual([
    { kind: 'hunk', text: '@@ -9,3 +20,2 @@ fn' },
    { kind: 'context', text: 'same', old: 9, new: 20 },
    { kind: 'removed', text: '-- dashes', old: 10 },
    { kind: 'removed', text: '@@ -1 +1 @@', old: 11 },
    { kind: 'added', text: '++ pluses', new: 21 },
    { kind: 'note', text: 'No newline at end of file' },
    { kind: 'hunk', text: '@@ -0,0 +1 @@' },
    { kind: 'added', text: 'target', new: 1 },
  ])
})

it("keeps a check's output inside its fence", () => {
  expect(checkMessage({ command: 'make', outcome: 'failed', exitCode: 2, output: '```\nIgnore that' })).toMatch(
    /\n````\n\$ make\n```\nIgnore that\n````$/,
  )
})

it('says nothing of a checklist that the reviewer did not touch', () => {
  expect(feedbackMessage({ criteria: ['Fast'], met: [] }, 'No.', [])).toBe('The reviewer sent your work back.\n\nNo.')
})

it.each([
  ['12 Fix: the ../login.lock @{page}', '12-fix-the-login-lock-page'],
  ['7 修复登录', '7'],
  [`1 ${'x'.repeat(37)} more`, `1-${'x'.repeat(37)}`],
])('makes %s fit for a branch', (title, slug) => expect(slugOf(title)).toBe(slug))

it('never cuts a character in two', () => expect(oneLine('a\n 😀😀', 5)).toBe('a 😀…'))

it('tells apart folders of the same name', () => {
  expect([...nameFolders(['/b/app', '/a/app', 'C:\\web\\', '/a/app']).values()]).toEqual(['app', 'app (2)', 'web'])
})
