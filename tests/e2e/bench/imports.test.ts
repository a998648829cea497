import { mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, beforeEach, expect, it } from 'vitest'
import { startCli } from '../support/cli.ts'

let cli
beforeAll(async () => {
  cli = await startCli()
  mkdirSync(join(cli.folder, 'evals/docs'), { recursive: true })
})
afterAll(() => cli.close())
beforeEach(() => void (cli.model.requests.length = 0))

async function run(file, ...more) {
  const { stdout, stderr } = await cli.run(['bench', 'run', file, '--repeat', '1', '--json', ...more])
  const { results } = JSON.parse(stdout)
  return { stderr, outcomes: results?.map(({ outcome, skipped, error }) => skipped ?? error?.source ?? outcome) }
}

it('runs a promptfoo config with its siblings, and its code only when that is allowed', async () => {
  cli.write('evals/prompts.txt', 'Echo {{ text }}\n')
  cli.write('evals/docs/a.txt', 'from a file\n')
  cli.write(
    'evals/tests.csv',
    'text,__expected\nhello,icontains: HELLO\nhello,fn: output.length > 99\nhello,python: len(outptu)\n',
  )
  const config = cli.write(
    'evals/promptfooconfig.yaml',
    `prompts: [file://prompts.txt]
providers: [openai:small]
defaultTest: { assert: [{ type: latency, threshold: 600000 }] }
tests:
  - file://tests.csv
  - vars: { text: file://docs/*.txt }
    assert: [{ type: equals, value: "from a file\\n", transform: 'output.slice(5) + "\\n"' }]
  - vars: { text: close }
    assert: [{ type: similar, value: near }, { type: contains, value: close }]
  - vars: { text: slow }
    assert: [{ type: latency, threshold: 0 }]
`,
  )
  cli.model.script = ({ prompt }) => prompt
  const refused = 'commands-not-authorised'
  const careful = await run(config)
  expect(careful.outcomes).toEqual(['pass', refused, refused, refused, 'unsupported-check', 'fail'])
  expect(cli.model.requests.map(({ prompt }) => prompt).sort()).toEqual(['Echo hello', 'Echo slow'])
  expect(careful.stderr).toMatch(/"similar" cannot be carried over[^]*openai:small[^]*node run-assertion.cjs 1/)

  const allowed = await run(config, '--allow-commands', '--partial')
  expect(allowed.outcomes).toEqual(['pass', 'fail', 'checker', 'pass', 'pass', 'fail'])
  expect(allowed.stderr).toContain('scored on their remaining checks alone')
})

it('reads nothing outside the folder of the file, even through a link, and names what is missing', async () => {
  symlinkSync(join(cli.folder, cli.write('outside.txt', 'Private')), join(cli.folder, 'evals/link.txt'))
  for (const [prompt, cause] of [
    ['link.txt', 'link.txt, which leads out of its folder'],
    ['absent.txt', 'missing from its folder: "absent.txt"'],
  ]) {
    const { code, stdout, stderr } = await cli.run([
      'bench',
      'import',
      cli.write('evals/one.yaml', `prompts: [file://${prompt}]\ntests: []`),
    ])
    expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining(cause) })
    expect(stdout + stderr).not.toContain('Private')
  }
})

it("sends a data set's earlier turns, and takes any of its answers", async () => {
  const input = [
    { role: 'system', content: 'Be brief.' },
    { role: 'system', name: 'example_user', content: 'Sky?' },
    { role: 'system', name: 'example_assistant', content: 'Blue' },
    { role: 'user', content: 'Grass?' },
  ]
  cli.model.script = () => 'It is brown.'
  expect(
    (await run(cli.write('samples.jsonl', JSON.stringify({ input, ideal: ['green', 'brown'] })))).outcomes,
  ).toEqual(['pass'])
  expect(cli.model.requests).toMatchObject([
    {
      system: 'Be brief.',
      turns: [
        { role: 'user', text: 'Sky?' },
        { role: 'assistant', text: 'Blue' },
        { role: 'user', text: 'Grass?' },
      ],
    },
  ])
})

it("runs HumanEval's tests in the sandbox, where an early exit is no pass", async () => {
  const bodies = { right: 'return 2 * n', wrong: 'return n', early: 'import os; os._exit(0)' }
  const problems = Object.keys(bodies).map(name =>
    JSON.stringify({
      prompt: `def ${name}(n):\n    """Doubles."""\n`,
      entry_point: name,
      test: 'def check(f):\n    assert f(2) == 4\n',
    }),
  )
  cli.model.script = ({ prompt }) => {
    const [start, name] = /def (\w+)\(n\):/.exec(prompt)!
    return `\`\`\`python\n${start}\n    ${bodies[name]}\n\`\`\``
  }
  expect((await run(cli.write('code.jsonl', problems.join('\n')), '--allow-commands')).outcomes).toEqual([
    'pass',
    'fail',
    'fail',
  ])
})
