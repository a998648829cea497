import { BENCH_LIMITS } from '@dsh-works/core'
import * as fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import type { FieldMapping } from '../src/api.ts'
import { importFile, previewFile } from '../src/domain/import/index.ts'
import { renderCase } from '../src/domain/suite.ts'

const casesIn = (filename: string, text: string, mapping?: FieldMapping) =>
  importFile({ filename, text, mapping }).suite.cases.map(renderCase)
const checksIn = (filename: string, text: string) => casesIn(filename, text).flatMap(({ checks }) => checks)
const valuesIn = (filename: string, text: string) =>
  checksIn(filename, text).map(check => 'value' in check && check.value)
const jsonl = (...rows: object[]) => rows.map(row => JSON.stringify(row)).join('\n')
const yamlSuite = (cases: string) => `schemaVersion: 1\nname: 2024\ncases:\n${cases}`

describe('files as people save them', () => {
  const rows = [
    { question: 'One, halved?', answer: 0.5 },
    { question: 'Two\ndoubled?', answer: 4 },
  ]
  const body = '"One, halved?",0.5\n"Two\ndoubled?",4\n'

  it.each([
    ['a.csv', `question,answer\n${body}`],
    ['A.CSV', `\uFEFFQuestion , Expected Output\n${body}`.replaceAll('\n', '\r\n')],
    ['a.csv', `\`\`\`csv\nquestion,answer\n${body}\`\`\`\n`],
    ['a.csv', `问题,答案\n${body}`],
    ['a.csv', `Questions\nExported,today\n\nquestion,answer,,\n,,,\n${body}`],
    ['a.csv', ',question,answer\n,"One, halved?",0.5\n,question,answer\n, "Two\ndoubled?", 4,'],
    ['a.csv', 'question;answer\nOne, halved?;0,5\n"Two\ndoubled?";4'],
    ['a.csv', 'sep=|\r\nquestion|answer\nOne, halved?|0,5\n"Two\ndoubled?"|4'],
    ['a.csv', 'question\tanswer\nOne, halved?\t0.5\n"Two\ndoubled?"\t4'],
    ['a.tsv', '\tquestion\tanswer\n\tOne, halved?\t0.5\n\t"Two\ndoubled?"\t4'],
    ['a.jsonl', `\uFEFF${jsonl(...rows).replace('\n', '\r\n\r\n')}\r\n`],
    ['a.json', jsonl(...rows)],
    ['a.jsonl', JSON.stringify(rows, null, 2)],
    ['a.json', JSON.stringify({ version: 3, data: rows })],
    ['a.yml', '- question: One, halved?\n  answer: 0.50\n- question: "Two\\ndoubled?"\n  answer: 4'],
  ])('%s: %j', (filename, text) => {
    expect(casesIn(filename, text)).toMatchObject([
      { id: '1', prompt: 'One, halved?', checks: [{ type: 'number', value: 0.5 }] },
      { id: '2', prompt: 'Two\ndoubled?', checks: [{ type: 'number', value: 4 }] },
    ])
  })

  it('gives the model any cell as it is, template syntax included', async () => {
    const piece = fc.constantFrom('{{ x }}', '{% if', '"', ',', ';', '\t', '\n', '|', '问', ' ', 'answer')
    const prompt = fc.array(piece).map(pieces => `<${pieces.join('')}>`)
    await fc.assert(
      fc.property(fc.array(prompt, { minLength: 1 }), fc.constantFrom(',', ';', '\t'), (prompts, delimiter) => {
        const lines = prompts.map(cell => `"${cell.replaceAll('"', '""')}"${delimiter}x`)
        const text = [`question${delimiter}answer`, ...lines].join('\n')
        expect(casesIn('a.csv', text).map(c => c.prompt)).toEqual(prompts)
      }),
      { seed: 1, numRuns: 300 },
    )
  })
})

describe('guessed checks', () => {
  it('takes the number after ####, and keeps the working for the judge', () => {
    const answer = '2,000 + 125 = 2,125\n#### 2,125'
    expect(importFile({ filename: 'data/sums.jsonl', text: jsonl({ question: 'Sum?', answer }) })).toMatchObject({
      suite: { name: 'sums', cases: [{ checks: [{ type: 'number', value: 2125 }], reference: answer }] },
      mapping: { prompt: 'question', expected: 'answer', check: 'number' },
      warnings: [],
    })
  })

  it.each([
    ['\uFEFFquestion,__expected\nx,42', { type: 'equals', value: '42' }],
    ['question,answer\nx,Paris', { type: 'contains', value: 'Paris', ignoreCase: true, wholeWord: true }],
    ['question,answer\nx,02134', { type: 'contains', value: '02134' }],
    ['question,answer\nx,18446744073709551617', { type: 'contains', value: '18446744073709551617' }],
    ['question,answer\nx,a', { type: 'choice', value: 'A' }],
  ])('%j', (text, check) => expect(checksIn('a.csv', text)).toMatchObject([check]))

  it.each([
    ['q,answer\nx,"$1,200"\nx,50%\nx,-3/4\nx,1E3', [1200, 50, -0.75, 1000]],
    ['q,answer\n,(kg)\nx,(7)\nx,2.5-', [-7, -2.5]],
    ['q;answer\nx;1.234\nx;2,5\nx;1,234', [1234, 2.5, 1.234]],
    ['q;answer\nx;1.234\nx;2.5\nx;1,234', [1.234, 2.5, 1234]],
  ])('reads the numbers of %j', (text, values) => expect(valuesIn('a.csv', text)).toEqual(values))

  it.each([
    ['a.csv', 'question,A,B,C,answer\nx,"p, q",r,,b'],
    ['a.csv', 'question,Option 1,Option 2,answer\nx,"p, q",r,2'],
    ['a.csv', `question,choices,answer\nx,"['p, q', ""r""]",B. r`],
    ['a.csv', `question,subject,choices,answer\nx,s,"['p, q' 'r']",1`],
    ['a.csv', 'question,options,answer\nx,"A) p, q|B) r",(B)'],
    ['a.jsonl', jsonl({ question: 'x', choices: { text: ['p, q', 'r'], label: ['1', '2'] }, answerKey: '2' })],
    ['a.jsonl', jsonl({ question: 'x', options: { A: 'p, q', B: 'r' }, answer: 'r' })],
  ])('reads the options of %s: %j', (filename, text) => {
    expect(casesIn(filename, text)).toMatchObject([
      {
        prompt: 'x\n\nA. p, q\nB. r',
        checks: [{ type: 'choice', value: 'B', options: ['p, q', 'r'] }],
        reference: 'B. r',
      },
    ])
  })

  it('lets one row settle where positions start', () => {
    expect(valuesIn('a.csv', 'q,options,answer\nx,p|r|s,1\nx,p|r|s,0')).toEqual(['B', 'A'])
    expect(valuesIn('a.csv', 'q,options,answer\nx,p|r|s,1\nx,p|r|s,3')).toEqual(['A', 'C'])
  })
})

it('maps ids, context and system prompts, and warns of what it leaves out', () => {
  const text = 'ID,system,passage,question,answer,topic\n007,Be brief,Text.,Why?,,t\n8,,,,x,t'
  expect(casesIn('a.csv', text)).toEqual([{ id: '007', system: 'Be brief', prompt: 'Text.\n\nWhy?', checks: [] }])
  expect(importFile({ filename: 'a.csv', text }).warnings).toEqual([
    'Columns not used: "topic".',
    'Left out for want of a prompt: line 3.',
    'No expected answer, so only a judge can score: line 2.',
  ])
})

describe('suite files', () => {
  it('keeps scalars as they were written, wherever text is meant', () => {
    const checks = ['1.10', '007', 'no', 'TRUE', 'null', '0x1F'].map(value => `{ type: equals, value: ${value} }`)
    const text = yamlSuite(
      `- { id: 010, prompt: "{{ v }} {{ n | plus: 1 }}", vars: { v: 3.10, n: 1 }, checks: [${checks}, { type: number, value: 1.10 }] }`,
    )
    expect(casesIn('s.yaml', text)).toMatchObject([{ id: '010', prompt: '3.10 2' }])
    expect(valuesIn('s.yaml', text)).toEqual(['1.10', '007', 'no', 'TRUE', 'null', '0x1F', 1.1])
    const json =
      '{"schemaVersion":1.0,"name":"S","cases":[{"id":1,"prompt":"x","checks":[{"type":"equals","value":1.10}]}]}'
    expect(valuesIn('s.json', json)).toEqual(['1.10'])
  })

  it('lets many cases share an anchor', () => {
    const others = Array.from({ length: 300 }, (_, id) => `- { <<: *first, id: ${id} }\n`).join('')
    const text = yamlSuite(`- &first { id: a, prompt: x, checks: [{ type: json }] }\n${others}`)
    expect(checksIn('s.yaml', text)).toHaveLength(301)
  })
})

const aliasBomb = Array.from({ length: 12 }, (_, n) => `k${n}: &k${n} [${Array(9).fill(n ? `*k${n - 1}` : 'x')}]`).join(
  '\n',
)

it.each<[filename: string, message: RegExp, text: string]>([
  ['a.xlsx', /must end in one of/, 'x'],
  ['a.csv', /is empty/, '\uFEFF\n'],
  ['a.csv', /no rows/, 'question,answer\n'],
  ['a.csv', /not UTF-8/, 'q\0,\0a\0'],
  ['a.csv', /line 4: it has 3 cells/, 'question,answer\n"x\ny",1\nOne, halved?,0.5'],
  ['a.csv', /line 3: a quote opens/, 'question,answer\nx,1\n"y,2\nz,3'],
  ['a.csv', /line 2: a quote opens/, 'question,answer\n"x,1\n"y",2'],
  ['a.csv', /line 1: two columns are named "answer"/, 'question,answer,answer\nx,1,2'],
  ['a.csv', /line 2: "1.234" may have decimals or thousands/, 'question;answer\nx;1.234'],
  ['a.csv', /line 2: .*counted from 0 or .*counted from 1/, 'q,options,answer\nx,p|r|s,1'],
  ['a.csv', /line 2: .*text or a position/, 'q,options,answer\nx,3|2|1,3'],
  ['a.csv', /line 3: the answer "D" is none of the options/, 'q,options,answer\nx,p|r,A\nx,p|r,D'],
  ['a.csv', /at most 100,000/, `question\n${'x\n'.repeat(BENCH_LIMITS.cases + 1)}`],
  ['a.jsonl', /at most 100,000/, '{}\n'.repeat(BENCH_LIMITS.cases + 1)],
  ['a.jsonl', /larger than 64 MiB/, '问'.repeat(BENCH_LIMITS.fileBytes / 2)],
  ['a.jsonl', /line 3: this is not valid JSON/, '{"q":"x"}\n\n{"q":'],
  ['a.jsonl', /line 2: a row must be an object/, '{"q":"x"}\n7'],
  [
    'a.jsonl',
    /line 2: the answer "1 or 2" is not/,
    jsonl({ q: 'x', answer: '#### 1' }, { q: 'x', answer: '#### 1 or 2' }),
  ],
  ['a.jsonl', /Git LFS pointer/, 'version https://git-lfs.github.com/spec/v1\nsize 1'],
  ['a.jsonl', /promptfoo tests/, jsonl({ vars: {}, assert: [] })],
  ['a.json', /line 3: this is not valid JSON/, '{\n  "name": "a long name",\n  "cases": [oops]\n}'],
  ['a.json', /cases of a suite/, '[{"prompt": "x", "checks": []}]'],
  ['a.json', /nested more than 64/, `{"cases":${'['.repeat(50_000)}1.0${']'.repeat(50_000)}}`],
  ['a.yaml', /nested/, '['.repeat(50_000)],
  ['a.yaml', /aliases expand/, aliasBomb],
  ['a.yaml', /line 1: the alias \*a has no anchor/, 'cases: &a [*a]'],
  ['a.yaml', /line 5: the key "id" is given twice/, yamlSuite('- id: a\n  id: b')],
  ['a.yaml', /line 4: .*Quote a value that starts with \{\{/, yamlSuite('- prompt: {{ x }}')],
  [
    'a.yaml',
    /more digits than/,
    yamlSuite('- { id: a, prompt: x, checks: [{ type: number, value: 9007199254740993 }] }'),
  ],
])('refuses %s with %s', (filename, message, text) => {
  const refusal = expect.objectContaining({ code: 'invalid', message: expect.stringMatching(message) })
  expect(() => importFile({ filename, text })).toThrow(refusal)
})

describe('previews', () => {
  const file = { filename: 'a.csv', text: 'Frage,Lösung\nx,(\nx,y' }
  const columns = ['Frage', 'Lösung']

  it.each<[FieldMapping | undefined, RegExp]>([
    [undefined, /looks like the prompt/],
    [{ prompt: 'frage' }, /no column "frage"/],
    [{ prompt: 'Frage', id: 'Frage' }, /line 3: the id "x" is also that of line 2/],
    [{ prompt: 'Frage', expected: 'Lösung', check: 'number' }, /line 2: .* not a number/],
    [{ prompt: 'Frage', expected: 'Lösung', check: 'regex' }, /line 2: Invalid regular/],
  ])('keep the columns when the mapping %j does not work', (mapping, problem) => {
    const preview = previewFile({ ...file, mapping })
    expect(preview).toEqual({
      table: { columns, mapping: mapping ?? {} },
      problem: expect.stringMatching(problem),
      sample: [],
      warnings: [],
    })
  })

  it('show the rendered cases under a mapping that works', () => {
    expect(previewFile({ ...file, name: 'Mine', mapping: { prompt: 'Frage', expected: 'Lösung' } })).toMatchObject({
      suite: { name: 'Mine', cases: 2 },
      sample: [{ prompt: 'x' }, { prompt: 'x', reference: 'y' }],
    })
  })
})

describe('a mapping that settles what the rows cannot', () => {
  const options = 'question,A,B,C,answer\nx,p,q,r,1\ny,p,q,r,2'
  it.each([
    [options, { answerAs: 'index-from-0' }, ['B', 'C']],
    [options, { answerAs: 'index-from-1' }, ['A', 'B']],
    ['question,A,B,answer\nx,2,1,1', { answerAs: 'text' }, ['B']],
    ['q;answer\nx;1.234', { decimalMark: '.' }, [1.234]],
    ['q;answer\nx;1.234', { decimalMark: ',' }, [1234]],
    ['q,answer\nx,"1,234"', { decimalMark: ',' }, [1.234]],
  ] as const)('%j under %j', (text, mapping, values) => {
    expect(casesIn('a.csv', text, mapping).map(({ checks }) => checks[0])).toMatchObject(
      values.map(value => ({ value })),
    )
  })

  it('is refused where the rows contradict it', () => {
    expect(() => casesIn('a.csv', 'question,A,B,answer\nx,p,q,0', { answerAs: 'index-from-1' })).toThrow(
      /none of the options/,
    )
  })

  it('builds the prompt from a template, and never reads a cell as one', () => {
    const text = 'name,topic,answer\n{{ topic }},tea,7'
    expect(casesIn('a.csv', text, { template: '{{ name }} on {{ topic | upper }}', expected: 'answer' })).toMatchObject(
      [{ prompt: '{{ topic }} on TEA', checks: [{ type: 'number', value: 7 }] }],
    )
    expect(() => casesIn('a.csv', text, { template: '{{ nome }}' })).toThrow(/line 2: .*no column "nome"/)
  })
})

describe('data sets', () => {
  const message = (role, content, name?) => ({ role, content, name })

  it("reads OpenAI evals' examples as earlier turns, and any of several answers as right", () => {
    const input = [
      message('system', 'Be brief.'),
      message('system', '1 + 1?', 'example_user'),
      message('system', '{{ 2 }}', 'example_assistant'),
      message('user', [{ type: 'text', text: 'A primary colour?' }]),
    ]
    expect(casesIn('a.jsonl', jsonl({ input, ideal: ['red', 'blue'] }))).toMatchObject([
      {
        system: 'Be brief.',
        history: [
          { role: 'user', content: '1 + 1?' },
          { role: 'assistant', content: '{{ 2 }}' },
        ],
        prompt: 'A primary colour?',
        checks: [{ type: 'any', checks: [{ value: 'red' }, { value: 'blue' }] }],
      },
    ])
  })

  it('asks a lone system message, and says so', () => {
    const { suite, warnings } = importFile({
      filename: 'a.jsonl',
      text: jsonl({ input: [message('system', 'Q')], ideal: 1 }),
    })
    expect(suite.cases).toEqual([{ id: '1', prompt: 'Q', checks: [{ type: 'number', value: 1 }], reference: '1' }])
    expect(warnings).toEqual([expect.stringContaining("sent as the user's")])
  })

  it("reads MMLU's files, which have no header", () => {
    expect(casesIn('a.csv', 'One?,p,q,r,s,B\nTwo?,p,q,r,s,D')).toMatchObject([
      { prompt: expect.stringMatching(/^One\?\n\nA\. p/), checks: [{ value: 'B' }] },
      { checks: [{ value: 'D' }] },
    ])
  })

  it.each([
    [/end with the assistant's turn/, { input: [message('user', 'Q'), message('assistant', 'A')] }],
    [/role "tool"/, { input: [message('tool', 'Q')] }],
    [/part of type "image_url"/, { input: [message('user', [{ type: 'image_url' }])] }],
    [/several options are marked right/, { input: 'Q', choices: ['p', 'q'], target: ['A', 'B'] }],
    [/neither a value nor a list/, { input: 'Q', target: { a: 1 } }],
    [/does not start a Python function named "f"/, { prompt: 'function f() {', entry_point: 'f', test: '' }],
  ])('refuses with %s', (cause, row) => expect(() => casesIn('a.jsonl', jsonl(row))).toThrow(cause))
})
