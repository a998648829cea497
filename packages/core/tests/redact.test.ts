import { describe, expect, it } from 'vitest'
import { Redactor } from '../src/index.ts'

const redactor = () =>
  new Redactor({ secrets: ['plain words "key"', 'none'], variableNames: ['MY_GATEWAY'], folders: ['/data/My files'] })
const filler = 'Ab1'.repeat(12)

describe('the redactor', () => {
  it.each([
    ['is plain words "key".', 'is [redacted].'],
    [JSON.stringify(['plain words "key"']), '["[redacted]"]'],
    ['?k=plain%20words%20%22key%22', '?k=[redacted]'],
    [`use sk-proj-${filler}, please`, 'use [redacted], please'],
    [`密钥是sk-${filler}。`, '密钥是[redacted]。'],
    [`ghp_${filler} AIza${filler}`, '[redacted] [redacted]'],
    [`Authorization: Bearer ${filler}`, 'Authorization: Bearer [redacted]'],
    [`token=${filler}&x "secret": "${filler}"`, 'token=[redacted]&x "secret": "[redacted]"'],
    ['postgres://app:p4ss@db/main', 'postgres://app:[redacted]@db/main'],
    ['{"api_key": "short one", "n": 1}', '{"api_key": "[redacted]", "n": 1}'],
    [JSON.stringify('{"password":"letmein"}'), JSON.stringify('{"password":"[redacted]"}')],
    ['export OTHER_API_KEY=abc123xyz', 'export [variable]=[redacted]'],
    [`a\n-----BEGIN RSA ${'PRIVATE'} KEY-----\nabc\n-----END RSA PRIVATE KEY-----\nb`, 'a\n[redacted]\nb'],
    ['set $MY_GATEWAY first', 'set $[variable] first'],
    ['at /home/user/app/main.ts:3:1', 'at [path]:3:1'],
    ['See /Users/user/My Documents/plan.md.', 'See [path].'],
    ['in /data/My files/a.txt and more', 'in [path] and more'],
    ['(file:///var/lib/app/x)', '(file://[path])'],
    [JSON.stringify('a\n/home/user/x\nb'), '"a\\n[path]"'],
    ['open C:\\Users\\user\\notes.txt now', 'open [path] now'],
    [JSON.stringify('D:\\work\\repo'), '"[path]"'],
    ['on \\\\server\\share\\file', 'on [path]'],
  ])('turns %j into %j', (text, expected) => expect(redactor().text(text)).toBe(expected))

  it.each([
    'none of the task-oriented risk-assessment-frameworks',
    'const token = lexer.next(); max_tokens: 100000',
    'GET /api/users/1 and https://example.com/home/page and src/tmp/x and /homework',
    '#!/usr/bin/env node >/dev/null',
    'A:\\n and 3/4 and \\\\frac{1}{2}',
    'The Bearer of responsibilities; Bearer Authentication',
    'cost per cookie = $12.50, cost per token: 0.00002, EOS_TOKEN, {"token":"Paris"}',
    String.raw`f:\mathbb{R}\to\mathbb{R}, C:\boxed{5}, print("Part C:\nfoo\nbar")`,
  ])('leaves %j alone', text => expect(redactor().text(text)).toBe(text))

  it('goes by field name in data, keeps numbers, and counts', () => {
    const one = redactor()
    const clean = one.value({ list: [{ apiKey: 'x', inputToken: 5, '/home/user': null }], note: 'fine', token: 'cat' })
    expect(clean).toEqual({
      list: [{ apiKey: '[redacted]', inputToken: 5, '[path]': null }],
      note: 'fine',
      token: 'cat',
    })
    expect(one.count).toBe(2)
  })

  it('keeps a password that is an ordinary word in what is stored, but not in what leaves', () => {
    const one = new Redactor({ passwords: ['postgres'] })
    expect([one.withoutKeys('Use postgres'), one.text('Use postgres')]).toEqual(['Use postgres', 'Use [redacted]'])
  })

  it('takes only the keys in use out of what is stored', () => {
    expect(redactor().withoutKeys({ text: `plain words "key" /home/user sk-${filler}` })).toEqual({
      text: `[redacted] /home/user sk-${filler}`,
    })
  })

  it.each(['a', 'A', 'A_', '/', '/tmp/', '/tmp/a B', 'sk-', 'eyJ', 'token=', 'token:"', '://a:', '\\'])(
    'gets through a megabyte of %j',
    piece => {
      expect(redactor().text(`${piece.repeat(1_000_000 / piece.length)}\nplain words "key"`)).toMatch(/\n\[redacted\]$/)
    },
  )
})
