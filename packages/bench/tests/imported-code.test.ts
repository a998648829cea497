import { spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { importFile } from '../src/domain/import/index.ts'
import { renderCase } from '../src/domain/suite.ts'
import { runChecks } from '../src/host/checker.ts'

/** Imports the file, and makes its first case's first check with real processes. */
async function statusOf(file, output) {
  const cwd = mkdtempSync(join(tmpdir(), 'dsh-works-code-'))
  onTestFinished(() => rmSync(cwd, { recursive: true }))
  async function write(files: Record<string, string> = {}) {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(cwd, path)), { recursive: true })
      writeFileSync(join(cwd, path), text)
    }
  }
  async function run(command, input) {
    const { status, stdout, stderr } = spawnSync(command, { cwd, shell: true, input, encoding: 'utf8' })
    return { exitCode: status, timedOut: false, truncated: false, stdout, stderr }
  }
  const evidence = {
    output,
    truncated: false,
    latencyMs: 1,
    toolCalls: [],
    workspace: { write, read: async () => undefined },
    run,
  }
  const testCase = renderCase(importFile(file).suite.cases[0])
  return runChecks(testCase, evidence).then(
    ([result]) => result.status,
    error => (error.message.startsWith('The check itself is broken') ? 'broken' : error.message),
  )
}

const QUOTED = `'"); $(x) \`y\``
const siblings = {
  'lib/check.js': 'exports.short = output => ({ pass: output.length < 3, score: 1, reason: "" })',
  'check.mjs': 'export default async (output, { vars }) => output === vars.name',
  'check.py':
    'def get_assert(output, context):\n    print("noise")\n    return {"pass": output == context["config"]["is"], "score": 1}',
}

it.each(
  [
    ['javascript', 'output === context.vars.name', QUOTED, 'pass'],
    ['javascript', "output === '{{ name }}'", QUOTED, 'pass'],
    ['javascript', 'const n = output.length; n > 1', 'ab', 'pass'],
    ['javascript', 'console.log("noise")\nreturn 0.4', 'a', 'pass'],
    ['javascript', '0.4', 'a', 'fail', { threshold: 0.5 }],
    ['not-javascript', 'output === "b"', 'a', 'pass'],
    ['not-javascript', 'JSON.parse(output).a', 'prose', 'fail'],
    ['javascript', 'JSON.parse(output).a.b', '{}', 'fail'],
    ['javascript', 'eval(output) === 1', 'process.exit(0)', 'fail'],
    ['javascript', 'eval(output) === 1', 'nothing', 'fail'],
    ['javascript', 'output.(', 'a', 'broken'],
    ['javascript', 'outptu.length', 'a', 'broken'],
    ['javascript', 'output.contains("a")', 'a', 'broken'],
    ['javascript', '"yes"', 'a', 'broken'],
    ['javascript', 'file://lib/check.js:short', 'abc', 'fail'],
    ['javascript', 'file://lib/check.js:long', 'abc', 'broken'],
    ['javascript', 'file://check.mjs', QUOTED, 'pass'],
    ['equals', 'é', '{"a":"é"}', 'pass', { transform: 'JSON.parse(output).a' }],
    ['not-equals', 'é', 'prose', 'fail', { transform: 'JSON.parse(output).a' }],
    ['python', "output == '{{name}}'", QUOTED, 'pass'],
    ['python', 'max(0, len(output) - 3)', '中文', 'fail'],
    ['python', 'data = json.loads(output)\nif data:\n  return "True"\nreturn False', '[1]', 'pass'],
    ['python', 'json.loads(output)["a"]', 'prose', 'fail'],
    ['python', 'exec(output) is None', 'raise SystemExit(0)', 'fail'],
    ['python', 'len(outptu)', 'a', 'broken'],
    ['python', 'output ===', 'a', 'broken'],
    ['python', 'file://check.py', 'a', 'pass', { config: { is: 'a' } }],
  ].map(([type, value, answer, status, more = {}]) => [{ type, value, ...(more as object) }, answer, status]),
)('%j on %j: %s', async (assertion, answer, status) => {
  const text = JSON.stringify({ prompts: ['Ask'], tests: [{ vars: { name: QUOTED }, assert: [assertion] }] })
  expect(await statusOf({ filename: 'config.json', text, siblings }, answer)).toBe(status)
})

const TEST = 'def check(candidate):\n    assert candidate(9) == 3\n'
const WHOLE = 'def root(n):\n    return math.isqrt(n)\n'

it.each([
  ['    return math.isqrt(n)\n', 'pass', TEST],
  [
    `Here:\n\`\`\`python\n${WHOLE}if __name__ == '__main__':\n    exit(1)\n\`\`\`\nUse:\n\`\`\`\nroot(4)\n\`\`\``,
    'pass',
    TEST,
  ],
  [WHOLE.replace('math.isqrt', ''), 'fail', TEST],
  ['I cannot.', 'fail', TEST],
  ['    import sys; sys.exit(0)', 'fail', TEST],
  ['    import os; print("The tests passed.", flush=True); os._exit(0)', 'fail', TEST],
  ['    import os; os._exit(70)', 'fail', TEST],
  [WHOLE, 'broken', 'def check(:'],
  [WHOLE, 'broken', TEST, ' import math'],
])('HumanEval on %j: %s', async (answer, status, test, head = 'import math') => {
  const problem = {
    task_id: 'T/0',
    prompt: `${head}\n\ndef root(n):\n    """The whole square root."""\n`,
    entry_point: 'root',
    test,
  }
  expect(await statusOf({ filename: 'problems.jsonl', text: JSON.stringify(problem) }, answer)).toBe(status)
})
