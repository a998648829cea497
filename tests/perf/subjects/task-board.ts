/** Saving a card and opening the board, with 100 and with 10,000 cards of about 2 KB, and saving in DSH's own JSON storage. */
import assert from 'node:assert/strict'
import { randomUUID } from 'node:crypto'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { TASK_STATUSES, TaskFields } from '@dsh-works/core'
import { createClient } from '@dsh-works/kit'
import { Store } from '@dsh-works/kit/host/store'
import { bootHost, claimHome, connect, installPlugins } from '@dsh-works/launcher'
import { createCard, editCard } from '../../../packages/task-board/src/host/editing.ts'
import { tablesOf } from '../../../packages/task-board/src/host/store/index.ts'
import { migrations } from '../../../packages/task-board/src/host/store/migrations.ts'
import { median } from '../measure.ts'

const CLI = join(import.meta.dirname, '../../../apps/cli')
const SIZES = [100, 10_000]
const SAMPLES_PER_RUN = 60
const PAGE_SIZE = 50

const fieldsOf = n =>
  TaskFields.parse({
    kind: 'manual',
    title: `Task ${n}`,
    prompt: `Requirement ${n} of the plan. `.repeat(64),
    criteria: ['It works'],
  })

/** Median milliseconds of each side. They take turns, so that a busy spell of the machine falls on all of them. */
async function medians(samples, sides) {
  const times = sides.map(() => [])
  for (let sample = 0; sample < samples; sample++) {
    for (const [index, side] of sides.entries()) {
      const startedAt = performance.now()
      await side(sample)
      times[index].push(performance.now() - startedAt)
    }
  }
  return times.map(median)
}

const ms = value => `${value.toPrecision(3)} ms`

const growth = (name, [small, large]) => ({
  name,
  value: `${ms(small)} with 100 cards, ${ms(large)} with 10,000: ${(large / small).toFixed(2)}x`,
  target: { text: 'at most 2x', isMet: large <= 2 * small },
})

/** The board's own tables, in this process. A save is synced to disk, as the JSON storage's is. */
function ownStore(folder, size) {
  const tables = tablesOf(new Store(join(folder, `${size}.sqlite`), migrations))
  const cards = tables.store.transaction(() =>
    Array.from({ length: size }, (_, n) => createCard(tables, fieldsOf(n), 'created')),
  )
  function save(sample) {
    const { id, revision } = tables.cards.get(cards[(sample * 7_919) % size].id)
    assert.equal(editCard(tables, id, revision, { ...fieldsOf(id), title: randomUUID() }).revision, revision + 1)
  }
  return { cards, save, close: () => tables.store.close() }
}

/** The backend of the pinned DSH, holding the same cards. */
async function jsonStorage(folder, cards) {
  const dsh = createRequire(join(CLI, 'package.json')).resolve('@deepseek-ai/dsh/package.json')
  const { JsonStorageBackend } = await import(
    pathToFileURL(createRequire(dsh).resolve('@deepseek-ai/dsh-storage-json'))
  )
  const unit = { name: 'board', version: 1 }
  const tables = { cards: Object.fromEntries(cards.map(card => [card.id, card])) }
  writeFileSync(join(folder, 'board.json'), JSON.stringify({ unit, global: null, tables }))
  const table = await new JsonStorageBackend(folder).kv.open({ ...unit, tables: ['cards'], hasGlobal: false })
  assert.equal(Object.keys((await table.loadAll()).tables.cards).length, cards.length)
  return sample => table.putRecord('cards', cards[sample].id, { ...cards[sample], title: randomUUID() })
}

/** A real DSH whose board holds these cards, spread evenly over the columns. */
async function hostWith(folder, cards, hosts) {
  const boot = {
    home: claimHome({ DSH_HOME: join(folder, `home-${cards.length}`) }),
    env: { PATH: process.env.PATH, HOME: folder },
  }
  await installPlugins({ home: boot.home }, [join(CLI, 'dist/task-board.tgz')])
  const host = await bootHost(boot)
  hosts.push(host)
  const call = createClient(await connect(host.url))
  const entries = cards.map((card, n) => ({ ...card, status: TASK_STATUSES[n % 5], rounds: [], log: [] }))
  await call('taskBoard/import', {
    text: JSON.stringify({ format: 'dsh-works-task-board', schemaVersion: 1, cards: entries }),
  })
  const revisions = new Map()
  return {
    async save(sample) {
      const { id } = cards[(sample * 7_919) % cards.length]
      const saved = await call('taskBoard/edit', {
        ...fieldsOf(id),
        title: randomUUID(),
        id,
        revision: revisions.get(id) ?? 1,
      })
      revisions.set(id, saved.revision)
    },
    /** Every request that the page makes when it opens. */
    async open() {
      const columns = TASK_STATUSES.map(status => call('taskBoard/column', { status, limit: PAGE_SIZE }))
      const [first] = await Promise.all([
        ...columns,
        ...['summary', 'folders', 'watch'].map(method => call(`taskBoard/${method}`, {})),
      ])
      assert.equal(first.total, cards.length / 5)
    },
    search: () =>
      Promise.all(
        TASK_STATUSES.map(status => call('taskBoard/column', { status, search: 'requirement 42', limit: PAGE_SIZE })),
      ),
  }
}

export async function* measure(runs) {
  const folder = mkdtempSync(join(tmpdir(), 'dsh-works-perf-'))
  const samples = runs * SAMPLES_PER_RUN
  const stores = SIZES.map(size => ownStore(folder, size))
  const hosts = []
  try {
    const own = await medians(
      samples,
      stores.map(({ save }) => save),
    )
    const [json] = await medians(runs * 10, [await jsonStorage(folder, stores[1].cards)])
    yield {
      name: 'Saving one of 10,000 cards, store against store',
      value: `${ms(own[1])}, DSH's JSON storage ${ms(json)}: ${(json / own[1]).toFixed(0)}x`,
      target: { text: '50x', isMet: json >= 50 * own[1] },
    }
    yield growth('Saving, in the store', own)

    const boards = []
    for (const { cards } of stores) boards.push(await hostWith(folder, cards, hosts))
    const timed = (name, count = samples) =>
      medians(
        count,
        boards.map(board => board[name]),
      )
    yield growth("Saving, through DSH's API", await timed('save'))
    yield growth("Opening the board, through DSH's API", await timed('open'))
    yield { name: 'Searching all five columns of 10,000 cards', value: ms((await timed('search', runs * 5))[1]) }
  } finally {
    for (const store of stores) store.close()
    await Promise.all(hosts.map(host => host.stop()))
    rmSync(folder, { recursive: true, force: true })
  }
}
