import type { TextCheck } from '@dsh-works/core'
import { describe, expect, it } from 'vitest'
import { assertUsable, checkText } from '../src/domain/checks/text.ts'

const statusOf = (check: TextCheck, text: string) => checkText(check, text, {}).status
const number = (value: number, tolerance?: number): TextCheck => ({ type: 'number', value, tolerance })
const fenced = (language: string, body: string) => `\`\`\`${language}\n${body}\n\`\`\``

it.each<[TextCheck, string, string]>([
  [{ type: 'equals', value: 'a\nb' }, ' a\r\nb\n', 'pass'],
  [{ type: 'equals', value: 'Paris' }, 'paris', 'fail'],
  [{ type: 'equals', value: 'CAFÉ', ignoreCase: true }, 'cafe\u0301', 'pass'],
  [{ type: 'contains', value: 'cat' }, 'concatenate', 'pass'],
  [{ type: 'contains', value: 'cat', negate: true }, 'dog', 'pass'],
  [{ type: 'regex', value: '^b$', flags: 'im' }, 'a\r\nB\r\n', 'pass'],
  [{ type: 'regex', value: '(?:ab)+c' }, 'abab', 'fail'],
  [number(11), 'ANSWER: 711', 'fail'],
  [number(49), '149', 'fail'],
  [number(5), '-5', 'fail'],
  [number(50), '50%', 'pass'],
  [number(0.5), '50%', 'pass'],
  [number(0.5), '50', 'fail'],
  [number(1 / 3), '1/3', 'pass'],
  [number(1 / 3), '0.333', 'fail'],
  [number(3.14, 0.01), '3.15', 'pass'],
  [number(3.14, 0.01), '3.151', 'fail'],
  [number(1e-12), '0', 'fail'],
  [number(6.022e23), '6.022 × 10^23', 'pass'],
  [number(1e15), '1000000000000001', 'fail'],
  [number(2 ** 53), '9007199254740993', 'fail'],
  [number(2 ** 53), '{"answer": 9007199254740993}', 'fail'],
  [number(18), '18 or 19', 'unreadable'],
  [{ ...number(18), negate: true }, '19', 'pass'],
  [{ ...number(18), negate: true }, 'No idea.', 'unreadable'],
  [{ type: 'choice', value: 'B', options: ['Lyon', 'Paris'] }, 'Paris', 'pass'],
  [{ type: 'choice', value: 'B' }, 'A', 'fail'],
  [{ type: 'choice', value: 'B', negate: true }, 'A or C', 'unreadable'],
])('%j on %j is a %s', (check, text, status) => expect(statusOf(check, text)).toBe(status))

it.each([
  ['11', 'It is 11.', true],
  ['11', '10, 11, 12', true],
  ['11', '10-11', true],
  ['11', '共11个', true],
  ['11', '711', false],
  ['11', '11.5', false],
  ['11', '0.11', false],
  ['11', '11,000', false],
  ['11', 'It is -11', false],
  ['-11', 'It is -11', true],
  ['cat', "the cat's", true],
  ['cat', '_cat_', true],
  ['cat', 'cats, then a cat', true],
  ['cat', 'my_cat', false],
  ['caf', 'café', false],
  ['C++', 'in C++.', true],
  ['C', 'in C++.', false],
  ['北京', '首都是北京市', true],
  ['Python', '用Python写', true],
  ['十一', '七十一', false],
])('%j as a whole word in %j: %s', (value, text, found) => {
  expect(statusOf({ type: 'contains', value, wholeWord: true }, text)).toBe(found ? 'pass' : 'fail')
})

describe('json', () => {
  it.each([
    ['{"b": [0], "a": "}"}', 'pass'],
    ['{"a": "}", "b": [-0]}', 'pass'],
    ['On [0, 1) it is {"a": "}", "b": [0]}, see [1].', 'pass'],
    [`${fenced('json', '{}')}\n${fenced('json', '{"a": "}", "b": [0]}')}\n${fenced('sh', 'ls')}`, 'pass'],
    ['<think>{}</think>{"a": "}", "b": [0]}', 'pass'],
    ['{"a": "}", "b": [0], "c": 1}', 'fail'],
    ['{"a": "}", "b": {"0": 0}}', 'fail'],
    ['{"cut": {"a": "}", "b": [0]}, "more":', 'unreadable'],
    [`${fenced('json', '{"a": "}", "b": [0]}')}\n${fenced('json', '{oops}')}`, 'unreadable'],
    ['No.', 'unreadable'],
  ])('%j is a %s', (text, status) => expect(statusOf({ type: 'json', value: { a: '}', b: [0] } }, text)).toBe(status))

  it('passes a negated bare check on prose, but not a negated comparison', () => {
    expect(statusOf({ type: 'json', negate: true }, 'No.')).toBe('pass')
    expect(statusOf({ type: 'json', negate: true }, '{}')).toBe('fail')
    expect(statusOf({ type: 'json', negate: true, value: null }, 'No.')).toBe('unreadable')
  })

  it.each<object>([
    { $schema: 'http://json-schema.org/draft-07/schema#', items: [{ type: 'integer' }] },
    { $schema: 'https://json-schema.org/draft/2020-12/schema', prefixItems: [{ type: 'integer' }] },
    { items: [{ type: 'integer' }] },
    { $id: 'urn:example:one', prefixItems: [{ $ref: '#/$defs/n' }], $defs: { n: { type: 'integer' } } },
    { $id: 'urn:example:one', items: { $ref: '#/definitions/n' }, definitions: { n: { type: 'integer' } } },
  ])('validates against %j', schema => {
    const check = { type: 'json', schema } as TextCheck
    expect(statusOf(check, '[1]')).toBe('pass')
    expect(checkText(check, '["1"]', {})).toEqual({ status: 'fail', found: '/0 must be integer' })
  })

  it('checks formats', () => {
    expect(statusOf({ type: 'json', schema: { format: 'date' } }, '"2024-13-01"')).toBe('fail')
  })
})

it.each<TextCheck>([
  { type: 'regex', value: '^"(a+)+"$', negate: true },
  { type: 'regex', value: `${'a*'.repeat(20)}b` },
  { type: 'json', schema: { pattern: '^(a+)+$' } },
])('throws when %j runs away, and works afterwards', check => {
  expect(() => statusOf(check, `"${'a'.repeat(60)}!"`)).toThrow(/was stopped/)
  expect(statusOf({ type: 'regex', value: '(a)+' }, 'a')).toBe('pass')
})

it('keeps what it found short', () => {
  expect(checkText(number(1), 'So it is $1,234.50 in all.', {}).found).toBe('1,234.50')
  expect(checkText(number(1), 'It is 18 or 19.', {}).found).toBe('18 or 19')
  expect(checkText({ type: 'equals', value: 'a' }, 'b'.repeat(1_000), {}).found).toHaveLength(200)
})

it.each<[TextCheck, RegExp]>([
  [{ type: 'regex', value: '(' }, /Unterminated group/],
  [{ type: 'json', schema: { type: 'text' } }, /JSON Schema cannot be used: \/type/],
  [{ type: 'json', schema: { pattern: '(' } }, /Unterminated group/],
  [{ type: 'json', schema: { $ref: 'https://example.invalid/s.json' } }, /nothing is fetched/],
  [{ type: 'json', schema: { $async: true } }, /\$async/],
  [{ type: 'choice', value: 'C', options: ['x', 'y'] }, /from A to B/],
])('refuses %j', (check, message) => {
  expect(() => assertUsable(check)).toThrow(
    expect.objectContaining({ code: 'invalid', message: expect.stringMatching(message) }),
  )
})
