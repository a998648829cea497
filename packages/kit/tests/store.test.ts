import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { beforeEach, describe, expect, it, onTestFinished } from 'vitest'
import { Owner } from '../src/host/owner.ts'
import { Store } from '../src/host/store.ts'

const NOTES = 'CREATE TABLE notes (text TEXT)'
const { signal } = new AbortController()
let folder, path
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'dsh-works-'))
  path = join(folder, 'test.sqlite')
  return () => rmSync(folder, { recursive: true })
})

function withStore(migrations, work) {
  const store = new Store(path, migrations)
  return Promise.resolve(store)
    .then(work)
    .finally(() => store.close())
}

describe('a store', () => {
  it('runs only the migrations that it lacks, and none of them if one fails', async () => {
    await withStore([NOTES], store => store.run("INSERT INTO notes VALUES ('kept')"))
    const addColumn = 'ALTER TABLE notes ADD done INTEGER DEFAULT 0'
    expect(() => new Store(path, [NOTES, addColumn, 'NOT SQL'])).toThrow('cannot be opened')
    expect(await withStore([NOTES, addColumn], store => store.all('SELECT * FROM notes'))).toEqual([
      { text: 'kept', done: 0 },
    ])
  })

  it('refuses a corrupt file and leaves it as it is', () => {
    const garbage = 'not a database'.repeat(100)
    writeFileSync(path, garbage)
    expect(() => new Store(path, [NOTES])).toThrow('file is not a database')
    expect(readFileSync(path, 'utf8')).toBe(garbage)
  })

  it('announces nothing from a transaction that fails', () =>
    withStore([NOTES], async store => {
      const watching = store.watch(0, signal)
      const failing = () => {
        store.run("INSERT INTO notes VALUES ('lost')")
        store.touch('lost')
        throw new Error('No')
      }
      expect(() => store.durably(failing)).toThrow('No')
      await new Promise(setImmediate)
      store.touch('kept')
      expect(await watching).toEqual({ cursor: 1, changed: ['kept'] })
      expect(store.all('SELECT * FROM notes')).toEqual([])
    }))

  it('tells a watcher each changed topic once, also when another host changed it', () =>
    withStore([NOTES], async store => {
      store.touch('old')
      const { cursor } = await store.watch(undefined, signal)
      const watching = store.watch(cursor, signal)
      await withStore([NOTES], other => other.touch('a', 'b', 'a'))
      expect(await watching).toEqual({ cursor: 4, changed: ['b', 'a'] })
      expect((await store.watch(99, signal)).changed).toEqual(['old', 'b', 'a'])
    }))
})

it('an owner lives exactly as long as its process, or until it is released', async () => {
  const program = `
    const { Owner } = await import(${JSON.stringify(import.meta.resolve('../src/host/owner.ts'))})
    globalThis.owner = new Owner(${JSON.stringify(folder)})
    console.log(owner.id)
    setInterval(() => {}, 1000)`
  const child = spawn(process.execPath, ['--input-type=module', '--eval', program])
  onTestFinished(() => void child.kill())
  const id = String(await once(child.stdout, 'data')).trim()
  const [watcher, neighbour] = [new Owner(folder), new Owner(folder)]
  expect([watcher.isAlive(id), watcher.isAlive(neighbour.id)]).toEqual([true, true])
  child.kill('SIGKILL')
  await once(child, 'exit')
  neighbour.release()
  expect([watcher.isAlive(id), watcher.isAlive(neighbour.id)]).toEqual([false, false])
  watcher.release()
})
