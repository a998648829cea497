import * as fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { foldLines, foldLog, LogReader } from '../src/domain/logs/index.ts'
import { testNames } from '../src/domain/logs/names.ts'
import { classify } from '../src/domain/logs/patterns.ts'
import { Tally } from '../src/domain/logs/tally.ts'

const many = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join('\n')
const NOTE = /^\[… lines? (\d+)(?:-(\d+))? folded(?:, \d+ about failures)?\]$/
/** Words without digits, so that no two lines look like repetition. */
const word = number => [...String(number)].map(digit => 'ghijklmnop'[digit]).join('')

describe('what must remain', () => {
  const cases = {
    'a Jest suite that fails to compile': [
      n => `PASS src/part${n}.test.ts`,
      `FAIL src/cart.test.ts
  ● Test suite failed to run

    src/cart.ts:12:7 - error TS2322: Type 'string' is not assignable to type 'number'.

    12 const total: number = label
             ~~~~~
Test Suites: 1 failed, 4000 passed, 4001 total
Tests:       4000 passed, 4000 total
[exit code: 1]`,
    ],
    'a pytest import error': [
      n => `tests/test_part.py::test_case[${n}] PASSED [ 50%]`,
      `_____________ ERROR collecting tests/test_cart.py _____________
ImportError while importing test module 'tests/test_cart.py'.
Traceback:
tests/test_cart.py:1: in <module>
    import basket
E   ModuleNotFoundError: No module named 'basket'
!!!!!!!!!! Interrupted: 1 error during collection !!!!!!!!!!`,
    ],
    'a Go panic with its stack': [
      n => `=== RUN   TestCase${n}\n--- PASS: TestCase${n} (0.00s)`,
      `fatal error: concurrent map writes

goroutine 215 [running]:
${many(12, n => `example.com/shop.level${n}(0xc000${n})\n\t/src/shop/cart.go:${n + 4} +0x28`)}
FAIL\texample.com/shop\t0.024s`,
    ],
    'an assertion diff': [
      n => ` ✓ cart.test.js > adds ${n} 0ms`,
      ` FAIL  cart.test.js > total
AssertionError: expected [ …(30) ] to deeply equal [ …(30) ]
- Expected
+ Received

  [
${many(15, n => `-   ${n},`)}
${many(15, n => `+   ${n + 100},`)}
  ]
 ❯ cart.test.js:4:48`,
    ],
    'a failed Cargo test': [
      n => `test cases::case_${n} ... ok`,
      `test total ... FAILED
---- total stdout ----
thread 'total' panicked at src/lib.rs:201:34:
  left: 41
 right: 42
test result: FAILED. 4000 passed; 1 failed; 0 ignored`,
    ],
    'a Maven failure': [
      n => `[INFO] Downloaded from central: https://repo.example/lib-${n}.jar (${n} kB at 2 MB/s)`,
      `[ERROR] Tests run: 2, Failures: 1, Errors: 0, Skipped: 0, Time elapsed: 0.1 s <<< FAILURE!
java.lang.AssertionError: expected:<42> but was:<41>
\tat CartTest.total(CartTest.java:9)
[INFO] BUILD FAILURE`,
    ],
    'a compiler error among warnings': [
      n => `a.c:${n}:19: warning: unused variable ‘v${n}’ [-Wunused-variable]`,
      `a.c:81:17: error: ‘missing’ undeclared (first use in this function)
   81 | int g(){ return missing + 1; }
      |                 ^~~~~~~
make: *** [Makefile:2: a.o] Error 1`,
    ],
    "an unknown tool's complaint": [
      n => `visiting ${word(n)}`,
      'the frobnicator failed to reach its peer\nretrying is pointless',
    ],
  }

  it.each(Object.entries(cases))('%s, in the middle of a long log or at its end', (_, [noise, failure]) => {
    for (const after of [0, 4_000]) {
      const folded = foldLog(`${many(4_000, noise)}\n${failure}\n${many(after, n => noise(n + 4_000))}`)
      expect(folded).toContain(failure)
      expect(Buffer.byteLength(folded)).toBeLessThanOrEqual(18_000)
    }
  })

  it.each([
    [n => `Generated ${word(n)} app`, '** (CompileError) lib/cart.ex:4: undefined function totl/1'],
    [n => `web${n} : ok=12 unreachable=0 failed=0`, 'web77 : ok=12 unreachable=0 failed=2'],
    [n => `{"level":30,"msg":"handled ${word(n)}"}`, '{"level":50,"msg":"pool exhausted"}'],
    [n => `ts=${n} level=info msg="synced ${word(n)}"`, 'ts=9 level=error msg="pool exhausted"'],
    [n => `I0102 03:04:05.1 1 a.go:1] synced ${word(n)}`, 'F0102 03:04:05.1 1 a.go:4] lease lost'],
    [n => `GET /items/${n} 200 3ms`, 'GET /items/77 500 3ms'],
    [n => `✓ step ${word(n)}`, '✓ 3 passed, ✗ 2 failed'],
    [n => `Installing ${word(n)}`, 'Installing cart: Permission denied'],
    // No rule knows these: they stand out by their form alone.
    [n => `Checking ${word(n)}... yes`, 'Checking signature... INVALID'],
    [n => `t/${word(n)}.t ..... ok`, 't/cart.t ..... Dubious, test returned 1 (wstat 256, 0x100)'],
    [n => `Verarbeite Datei ${word(n)}`, 'Fehler: Verbindung abgelehnt'],
    [n => `ERROR: retrying ${word(n)}`, 'ERROR: schema version 12 is newer than this binary'],
  ])('one bad line amid routine (%#)', (noise, failure) =>
    expect(foldLog(`${many(3_000, noise)}\n${failure}\n${many(3_000, n => noise(n + 3_000))}`)).toContain(failure),
  )

  it('says so when failures are among what it folds, and keeps the totals', () => {
    const folded = foldLog(`${many(5_000, n => `FAILED tests/test_${word(n)}.py::test_it`)}\n= 5000 failed in 9s =`)
    const hidden = Array.from(folded.matchAll(/(\d+) about failures/g), match => Number(match[1])).reduce(
      (a, b) => a + b,
    )
    expect(hidden + folded.match(/^FAILED/gm).length).toBe(5_000)
    expect(folded).toContain('= 5000 failed in 9s =')
  })

  it('keeps named and slow tests among the passes', () => {
    const log = `${many(200, n => `  ✓ case ${n} (${n === 70 ? 900 : 2} ms)`)}\n  ✓ applies the coupon\n  ✓ other\nTests: 202 passed`
    expect(foldLog(log, { names: ['the coupon'] }).match(/✓ (?!other).*/g)).toEqual([
      '✓ case 70 (900 ms)',
      '✓ applies the coupon',
    ])
  })

  it('keeps the trouble in the middle of a very long line', () => {
    const folded = foldLog(`${'a'.repeat(50_000)} TypeError: x is undefined ${'b'.repeat(50_000)}`)
    expect(folded).toMatch(
      /^a{400} \[… \d+ characters cut\] a+ TypeError: x is undefined b+ \[… \d+ characters cut\] b{200}\n$/,
    )
  })
})

it.each([
  ['  ✓ throws an error when it fails', 'pass'],
  ['test parse::reports_error ... ok', 'pass'],
  ['tests/test_a.py::test_failed_login PASSED [  3%]', 'pass'],
  ['[gw1] [ 12%] PASSED tests/test_a.py::test_error', 'pass'],
  ['ok  \texample.com/shop\t0.01s', 'pass'],
  ['[       OK ] Cart.Adds (0 ms)', 'pass'],
  ['tests/test_a.py::test_x[ PASSED ] FAILED [ 4%]', 'failure'],
  ['tests/test_a.py ....F...  [ 40%]', 'failure'],
  ['not ok 3 - adds', 'failure'],
  ['2026-01-02T03:04:05.678Z #12 0.4 error[E0308]: mismatched types', 'failure'],
  ["web:build: src/a.ts(3,1): error TS2304: Cannot find name 'x'.", 'failure'],
  ['  3:10  error  Unexpected var  no-var', 'failure'],
  ['npm error code ERESOLVE', 'failure'],
  ['Tests: 1 failed, 9 passed', 'verdict'],
  ['Process completed with exit code 137.', 'verdict'],
  ['Tests: 0 failed, 9 passed', 'summary'],
  ['Process finished with exit code 0', 'plain'],
  ['   Compiling thiserror v1.0.0', 'progress'],
  ['Downloading x failed: connection reset', 'complaint'],
  ['copying src/error.ts', 'plain'],
])('reads %j as %s', (line, kind) => expect(classify(line).kind).toBe(kind))

it('reads a log with colours, CRLF and a byte-order mark like a clean one', () => {
  const log = `${many(50, n => `PASS part${n}`)}\nError: no\n`
  expect(foldLog(`\ufeff${log.replaceAll('\n', '\r\n').replace(/PASS|Error/g, '\x1b[1;31m$&\x1b[0m')}`)).toBe(
    foldLog(log),
  )
})

it('takes carriage returns for line ends in a log that has no others', () => {
  expect(foldLog('first words\rsecond words\r')).toBe('first words\nsecond words\n')
})

it('folds a progress bar that redraws one line, but not an error that it drew over', () => {
  const folded = foldLog(`${many(500, n => `fetch ${n} of 500`).replaceAll('\n', '\r')}\rerror: disk full\rdone\n`)
  expect(folded).toBe('[… line 1 folded]\nerror: disk full\ndone\n')
})

it('tells 200,000 texts apart, and knows each again', () => {
  const tally = new Tally()
  for (let n = 0; n < 400_000; n++) tally.add(`test ${n % 200_000}`)
  expect([tally.counts.length, new Set(tally.counts)]).toEqual([200_000, new Set([2])])
})

it('leaves a short log as it is', () => {
  for (const log of ['', 'one\n', 'name: cart\n\nsize: 3\n']) expect(foldLog(log)).toBe(log)
})

it('finds the tests that a request names', () => {
  const request = `Why don't "adds the tax" and test_total or TestCartTotal pass in tests/test_cart.py? It's odd.`
  expect(testNames(request)).toEqual(['adds the tax', 'test_total', 'TestCartTotal'])
})

describe('for any log', () => {
  const starts = ['', '✓ ', 'FAIL ', 'error: ', 'warning: ', 'Downloading ', '    at ', '$ ', '1 failed ', '错误 ']
  const line = fc
    .tuple(fc.constantFrom(...starts), fc.stringMatching(/^[a-c0-9 .:/é]{0,90}$/))
    .map(parts => parts.join(''))
  const logs = fc.array(line, { maxLength: 300, size: 'max' })
  const options = { seed: 6, numRuns: 150 }

  it('every line is either kept as it was or counted in a note, in order and within the limit', async () => {
    await fc.assert(
      fc.property(logs, fc.integer({ min: 500, max: 6_000 }), (lines, maxBytes) => {
        const log = lines.map(text => `${text}\n`).join('')
        const folded = foldLog(log, { maxBytes })
        const restored = folded
          .split('\n')
          .slice(0, -1)
          .flatMap(row => {
            const [, from, to = from] = NOTE.exec(row) ?? []
            return from ? lines.slice(from - 1, Number(to)) : row
          })
        expect(restored).toEqual(lines)
        expect(Buffer.byteLength(folded)).toBeLessThanOrEqual(Math.min(maxBytes, Buffer.byteLength(log)))
        if (lines.some(text => /^(?:FAIL|error:|1 failed) /.test(text)))
          expect(folded).toMatch(/^(?:FAIL|error:|1 failed) /m)
      }),
      options,
    )
  })

  it('the pieces in which it arrives make no difference', async () => {
    await fc.assert(
      fc.property(logs, fc.integer({ min: 1, max: 200 }), (lines, size) => {
        const log = lines.join('\r\n')
        const reader = new LogReader()
        for (let start = 0; start < log.length; start += size) reader.push(log.slice(start, start + size))
        expect(foldLines(reader.end()).text).toBe(foldLog(log))
      }),
      options,
    )
  })
})
