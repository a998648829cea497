import { chmodSync, existsSync, mkdirSync, mkdtempSync, statSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { removeFolder } from '../src/host/remove-folder.ts'

const NOBODY = 65_534

it.skipIf(process.platform === 'win32')('removes read-only folders, and changes nothing behind a link', async () => {
  // Root may remove anything.
  if (process.geteuid() === 0) {
    process.seteuid(NOBODY)
    onTestFinished(() => process.seteuid(0))
  }
  const parent = mkdtempSync(join(tmpdir(), 'dsh-works-'))
  const [folder, locked, outside] = ['folder', 'folder/a/b', 'outside'].map(name => join(parent, name))
  mkdirSync(locked, { recursive: true })
  mkdirSync(outside)
  writeFileSync(join(locked, 'file'), '')
  symlinkSync(outside, join(locked, 'link'))
  for (const path of [locked, join(folder, 'a'), outside]) chmodSync(path, 0o555)
  await removeFolder(folder)
  expect([existsSync(folder), statSync(outside).mode & 0o777]).toEqual([false, 0o555])
  await removeFolder(parent)
})
