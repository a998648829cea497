import { posix, win32 } from 'node:path'
import * as fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { withoutAddresses } from '../src/domain/errors.ts'
import { isPlainPath, safeName } from '../src/domain/file-names.ts'
import { chooseModel } from '../src/domain/models.ts'
import { readManifest } from '../src/domain/skill-manifest.ts'
import { readTaskRequest } from '../src/domain/task-request.ts'
import { disabledBy } from '../src/domain/tool-names.ts'

const seeded = { seed: 20_260_811, numRuns: 1_000 }

describe('file names', () => {
  it.each([
    ['report.pdf', 'report.pdf'],
    ['.env', '.env'],
    ['C:\\Users\\a\\报告 1.docx', '报告 1.docx'],
    ['../..', 'file'],
    ['a\nb?.txt', 'a_b_.txt'],
    ['NUL.txt', '_NUL.txt'],
    [`${'字'.repeat(300)}.csv`, `${'字'.repeat(65)}.csv`],
  ])('%j is saved as %j', (given, saved) => expect(safeName(given)).toBe(saved))

  it('never lead out of their folder, on any system', () => {
    const names = fc
      .array(fc.constantFrom('.', '..', '/', '\\', 'a', 'C:', ' ', '\0', '字'))
      .map(parts => parts.join(''))
    const property = fc.property(names, name => {
      const paths = [safeName(name), ...(isPlainPath(name) ? [name] : [])]
      return paths.every(
        path => posix.resolve('/in', path).startsWith('/in/') && win32.resolve('D:\\in', path).startsWith('D:\\in\\'),
      )
    })
    return fc.assert(property, seeded)
  })
})

describe('a request', () => {
  const bytesOf = (file_data: string) =>
    readTaskRequest({ input: [{ type: 'input_file', file_data }] }).attachments[0].content.bytes

  it('keeps the bytes of a file in any spelling', () => {
    const property = fc.property(fc.uint8Array(), array => {
      const bytes = Buffer.from(array)
      const base64 = bytes.toString('base64')
      const escaped = bytes.toString('hex').replace(/../g, '%$&')
      const spellings = [
        base64,
        `data:a/b;charset=x;base64,${base64.replace(/.{4}/g, '$&\r\n')}`,
        bytes.toString('base64url'),
        `data:,${escaped}`,
      ]
      return spellings.every(text => bytesOf(text).equals(bytes))
    })
    return fc.assert(property, seeded)
  })

  it.each(['a', 'aa=a', 'not base64!', 'https://example.invalid/a.pdf'])('refuses the file data %j', text => {
    expect(() => bytesOf(text)).toThrow('input.0: ')
  })

  it('takes system messages as instructions, and marks who said what in a dialogue', () => {
    const input = [
      ['developer', 'Be brief.'],
      ['user', 'Hi'],
      ['assistant', 'Hello'],
      ['user', 'Bye'],
    ].map(([role, content]) => ({ role, content }))
    expect(readTaskRequest({ input, instructions: 'Be kind.', temperature: 0, user: null })).toMatchObject({
      instructions: 'Be kind.\n\nBe brief.',
      prompt: '<user>\nHi\n</user>\n\n<assistant>\nHello\n</assistant>\n\n<user>\nBye\n</user>',
      ignoredFields: ['temperature'],
    })
  })
})

it.each([
  ['---\ndescription: Opens it\n---\nDo this.', 'Opens it'],
  ['\uFEFF---\r\ndescription: "Opens it"\r\n--- \r\n\r\nDo this.\r\n', 'Opens it'],
  ['---\ndescription: >\n  Opens\n  it\n---\nDo this.', 'Opens it'],
  ['---\ndescription: Use when: locked\n---\nDo this.', 'Use when: locked'],
  ['Do this.', 'vault'],
])('reads the SKILL.md %j', (text, description) => {
  expect(readManifest('vault', Buffer.from(text))).toEqual({ description, content: 'Do this.' })
})

it.each([
  ['WebSearch', 'web_search', true],
  ['Write', 'str_replace_editor', true],
  ['Bash', 'pwsh', true],
  ['subagent', 'subagent_fork', true],
  ['write', 'todo_write', false],
  ['constructor', 'bash', false],
])('disabling %s blocks %s: %s', (name, tool, isBlocked) => expect(disabledBy([name])(tool)).toBe(isBlocked))

it.each([
  ['connect ECONNREFUSED 10.1.2.3:443', 'connect ECONNREFUSED [address]'],
  ['getaddrinfo ENOTFOUND llmbox', 'getaddrinfo ENOTFOUND [address]'],
  ['no route to gw.corp.internal or [fd00::1]:80', 'no route to [address] or [address]'],
  ['gpt-4.1 is busy\n    at run (x.js:1)', 'gpt-4.1 is busy'],
])('cleans the message %j', (message, clean) => expect(withoutAddresses(message)).toBe(clean))

it.each([
  ['b/m', 'b'],
  ['m', 'b'],
  ['org/x', 'b'],
  ['unlisted', 'c'],
])('gives the model %s to the route %s', (name, provider) => {
  const route = (id: string, hasKey: boolean) => ({ id, hasKey, models: [{ id: 'm' }, { id: 'org/x' }] })
  const catalog = {
    routes: [route('a', false), route('b', true), route('c', true)],
    defaultModel: { provider: 'c', model: 'unlisted' },
  }
  expect(chooseModel(catalog, name).provider).toBe(provider)
})
