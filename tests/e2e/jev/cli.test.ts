/** `logs fold`, as a process. */
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, it } from 'vitest'
import { startCli } from '../support/cli.ts'

let cli
beforeAll(async () => {
  cli = await startCli()
})
afterAll(() => cli.close())

function fold(input, ...args) {
  const { child, ended } = cli.spawn(['logs', 'fold', ...args])
  child.stdin.on('error', () => {}).end(input)
  return ended
}

const LOG = `${Array.from({ length: 9_000 }, (_, n) => `  ✓ 测试 ${n}.`).join('\n')}\n  ✕ total\nTests: 1 failed, 9000 passed\n`
const FOLDED = '[… lines 1-9000 folded]\n  ✕ total\nTests: 1 failed, 9000 passed\n'

it('folds standard input to standard output, with no host and no model', async () => {
  expect(await fold(LOG)).toEqual({ code: 0, stdout: FOLDED, stderr: '' })
  expect(existsSync(join(cli.folder, 'home'))).toBe(false)
  expect(cli.model.requests).toEqual([])
})

it('reads what Windows PowerShell saves', async () => {
  expect((await fold(Buffer.from(`\ufeff${LOG.replaceAll('\n', '\r\n')}`, 'utf16le'))).stdout).toBe(FOLDED)
})

it('keeps the tests that are asked for, and gives JSON', async () => {
  const { text, folded, inputBytes } = JSON.parse((await fold(LOG, '--keep', '测试 77.', '--json')).stdout)
  expect(text).toContain('✓ 测试 77.')
  expect(folded).toEqual([
    { from: 1, to: 77 },
    { from: 79, to: 9_000 },
  ])
  expect(inputBytes).toBe(Buffer.byteLength(LOG))
})

it('takes an empty log, and refuses a bad option', async () => {
  expect(await fold('')).toMatchObject({ code: 0, stdout: '' })
  expect(await fold(LOG, '--max-bytes', 'lots')).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining('whole number'),
  })
})
