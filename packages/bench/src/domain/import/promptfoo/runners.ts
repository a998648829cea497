/**
 * The programs that run promptfoo's JavaScript and Python assertions. Each takes a number, finds that entry of
 * `case.json`, and has the answer on standard input. An assertion that throws on this answer fails it, as in promptfoo;
 * one that would throw on any answer is broken.
 */
import { BROKEN_EXIT_CODE } from '../content.ts'

/** Printed last, so that code which ends the process early has not passed. */
export const PASSED = 'The assertion passed.'

export const JAVASCRIPT_RUNNER = String.raw`// Runs an entry of case.json on the answer, which comes on standard input.
const { readFileSync } = require('node:fs')
const { pathToFileURL } = require('node:url')
const { context, entries } = JSON.parse(readFileSync('case.json', 'utf8'))
const { transforms, code, threshold, negate, config } = entries[process.argv[2] - 1]
const answer = readFileSync(0, 'utf8')
globalThis.console = new console.Console(process.stderr)
const end = (status, text, stream = process.stderr) => new Promise(() => stream.write(text, () => process.exit(status)))
const broken = cause => end(${BROKEN_EXIT_CODE}, String(cause))

async function load({ file, name, inline }, source) {
  if (!inline) {
    const loaded = await import(pathToFileURL(file))
    const found = name ? (loaded[name] ?? loaded.default?.[name]) : loaded.default
    return typeof found === 'function' ? found : broken(file + ' exports no such function.')
  }
  const compile = body => new Function('output', 'context', 'process', body)
  if (source.includes('\n')) return /\breturn\b/.test(source) ? compile(source) : broken('The code returns nothing.')
  if (!/^\s*(const|let|var)\s/.test(source)) return compile('return ' + source)
  const body = compile(source)
  return /\breturn\b/.test(source) ? body : compile('return eval(' + JSON.stringify(source) + ')')
}

async function call(step, output) {
  const source = readFileSync(step.file, 'utf8').trimEnd()
  const run = await load(step, source).catch(broken)
  try {
    return await run(output, { ...context, config }, Object.assign(process, { mainModule: module }))
  } catch (error) {
    const lacksName = error instanceof ReferenceError || /MODULE_NOT_FOUND/.test(error?.code)
    const misusesText = output === answer && /^output\.\w+ is not a function/.test(error?.message)
    const runsAnswer = /\b(eval|Function|runIn\w+Context)\(/.test(source)
    return (lacksName || misusesText) && !runsAnswer ? broken(error) : end(1, String(error))
  }
}

async function main() {
  let output = answer
  for (const step of transforms) output = (await call(step, output)) ?? (await end(1, 'The transform gave nothing.'))
  if (!code) return end(0, typeof output === 'string' ? output : JSON.stringify(output), process.stdout)
  const result = await call(code, output)
  const shown = 'It returned ' + (typeof result === 'number' ? result : JSON.stringify(result)) + '.'
  let passed = result?.pass ?? result
  if (Number.isFinite(result)) passed = threshold === undefined ? result > 0 : result >= threshold
  if (typeof passed !== 'boolean') return result ? broken(shown + ' That is no verdict.') : end(1, shown)
  return passed !== Boolean(negate) ? end(0, '${PASSED}', process.stdout) : end(1, shown)
}
main()
`

export const PYTHON_RUNNER = String.raw`# Runs an entry of case.json on the answer, which comes on standard input.
import asyncio, inspect, json, math, re, sys

def read(name):
    with open(name, encoding='utf-8') as file:
        return file.read()

def end(status, text):
    print(text, file=sys.__stderr__ if status else sys.__stdout__)
    sys.exit(status)

case = json.loads(read('case.json'))
entry = case['entries'][int(sys.argv[1]) - 1]
code, threshold = entry['code'], entry.get('threshold')
source = read(code['file'])
answer = sys.stdin.buffer.read().decode('utf-8')
sys.stdout = sys.stderr
scope = {'__name__': 'assertion', '__file__': code['file']}
try:
    if code.get('inline'):
        lines = source.split('\n') if '\n' in source else ['return ' + source]
        if not re.search(r'\breturn\b', ' '.join(lines)):
            raise SyntaxError('the code returns nothing')
        source = 'import json, math\ndef get_assert(output, context):\n' + ''.join('    ' + line + '\n' for line in lines)
    exec(compile(source, code['file'], 'exec'), scope)
    run = scope[code.get('name', 'get_assert')]
except Exception as error:
    end(${BROKEN_EXIT_CODE}, repr(error))

try:
    result = run(answer, {**case['context'], 'config': entry.get('config')})
    if inspect.iscoroutine(result):
        result = asyncio.run(result)
except BaseException as error:
    misuses_text = isinstance(error, AttributeError) and getattr(error, 'obj', None) is answer
    runs_answer = re.search(r'\b(eval|exec)\(', source)
    is_broken = (isinstance(error, (NameError, ImportError)) or misuses_text) and not runs_answer
    end(${BROKEN_EXIT_CODE} if is_broken else 1, repr(error))

shown = 'It returned %r.' % (result,)
if isinstance(result, str):
    try:
        result = json.loads(result if result.startswith('{') else result.lower())
    except ValueError:
        pass
passed = result
fields = result if isinstance(result, dict) else getattr(result, '__dict__', None)
if fields:
    passed = fields.get('pass', fields.get('pass_'))
    if passed is True and threshold is not None:
        passed = fields.get('score', 1) >= threshold
elif isinstance(result, (int, float)) and not isinstance(result, bool) and math.isfinite(result):
    passed = bool(result > 0 if threshold is None else result >= threshold)
if not isinstance(passed, bool):
    end(${BROKEN_EXIT_CODE}, shown + ' That is no verdict.') if result else end(1, shown)
end(0, '${PASSED}') if passed != entry.get('negate', False) else end(1, shown)
`
