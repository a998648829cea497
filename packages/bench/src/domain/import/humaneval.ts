/** HumanEval problems: the model completes a Python function, and a command runs the problem's tests on it. */
import type { BenchmarkCase } from '@dsh-works/core'
import { cellText } from '@dsh-works/kit/documents/scalars'
import { refusal } from '@dsh-works/kit/documents/text'
import { asPlainText } from './chat.ts'
import { BROKEN_EXIT_CODE, quoted, type Table } from './content.ts'

const REQUEST = 'Complete this Python function. Reply with the whole function in one code block.'
const TIME_LIMIT_SECONDS = 20

const RUNNER = String.raw`# Runs test.py on the function in the answer, which comes on standard input.
import json, re, secrets, subprocess, sys, traceback

def read(name):
    with open(name, encoding='utf-8') as file:
        return file.read()

def compiles(source):
    try:
        return bool(compile(source, 'answer.py', 'exec'))
    except (SyntaxError, ValueError):
        return False

start, test, name = read('start.py'), read('test.py'), json.loads(read('case.json'))['function']
try:
    if not compiles(start) and not compiles(start + '\n    pass\n'):
        raise SyntaxError('start.py is not the start of a Python program')
    if 'check' not in compile(test, 'test.py', 'exec').co_names:
        raise SyntaxError('test.py defines no check()')
except SyntaxError:
    traceback.print_exc(limit=0)
    sys.exit(${BROKEN_EXIT_CODE})

answer = sys.stdin.buffer.read().decode('utf-8').replace('\r\n', '\n')
fenced = re.findall(r'^( *)\x60{3,}.*\n((?:.*\n)*?) *\x60{3,} *$', answer, re.M)
blocks = [re.sub('(?m)^' + margin, '', block) for margin, block in fenced] or [answer]
whole = [block for block in blocks if re.search(r'(?m)^def +' + re.escape(name) + r' *\(', block)]
code = whole[-1] if whole else blocks[0]
# The start of the problem holds the imports and helpers that an answer may leave out.
readings = [start + '\n' + code, start + '\n    pass\n' + code, code] if whole else [start + code]
program = next(filter(compiles, readings), readings[0])

# The answer runs in a process of its own, which shows a fresh token only once the tests have ended.
CHILD = '''
import json, sys
def main(program, test, name, token):
    scope = {'__name__': 'answer'}
    exec(compile(program, 'answer.py', 'exec'), scope)
    exec(compile(test, 'test.py', 'exec'), scope)
    scope['check'](scope[name])
    print(token, file=sys.__stdout__)
main(*json.load(sys.stdin))
'''
token = secrets.token_hex()
job = json.dumps([program, test, name, token]).encode()
child = subprocess.Popen([sys.executable, '-c', CHILD], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
child.stdin.write(job)
child.stdin.close()
passed, seen = False, b''
for piece in iter(lambda: child.stdout.read(65536), b''):
    seen = seen[-len(token):] + piece
    passed = passed or token.encode() in seen
print('The tests passed.' if passed else 'The tests failed, or did not run to their end.')
sys.exit(0 if passed else 1)
`

export const isHumanEval = ({ columns }: Table): boolean =>
  ['prompt', 'entry_point', 'test'].every(name => columns.includes(name))

export function humanEvalCases({ rows }: Table, filename: string): BenchmarkCase[] {
  return rows.map(({ place, cells }, index) => {
    const [start, test, solution] = [cellText(cells.prompt), cellText(cells.test), cellText(cells.canonical_solution)]
    const name = cellText(cells.entry_point).trim()
    if (!name || !start.includes(`def ${name}`)) {
      throw refusal(`${filename}, ${place}`, `the prompt does not start a Python function named ${quoted(name)}.`)
    }
    const ended = start.endsWith('\n') ? start : `${start}\n`
    return {
      id: cellText(cells.task_id).trim() || String(index + 1),
      title: name,
      ...asPlainText({ prompt: `${REQUEST}\n\n\`\`\`python\n${start.trim()}\n\`\`\`` }),
      checks: [
        {
          type: 'command',
          label: "Passes the problem's tests",
          command: 'python3 run_tests.py',
          timeoutSeconds: TIME_LIMIT_SECONDS,
          errorExitCode: BROKEN_EXIT_CODE,
        },
      ],
      ...(solution && { reference: ended + solution }),
      checkerFiles: {
        'run_tests.py': RUNNER,
        'start.py': ended,
        'test.py': test,
        'case.json': JSON.stringify({ function: name }),
      },
    }
  })
}
