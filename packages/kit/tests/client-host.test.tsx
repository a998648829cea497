import type { ComponentType } from 'react'
import { renderToStaticMarkup } from 'react-dom/server'
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest'
import { createCell } from '../src/client/data/cell.ts'
import type { Dispose, HostContext, SlotEntry } from '../src/client/host/services.ts'
import { createTakeover } from '../src/client/host/takeover.ts'
import { addPage, definePlugin } from '../src/client/index.ts'

// Rendering to a string needs no subscription, only the value.
vi.mock('react', async original => ({
  ...(await original<object>()),
  useSyncExternalStore: (_: unknown, get: () => unknown) => get(),
}))

beforeEach(() => {
  vi.stubGlobal('window', new EventTarget())
  vi.stubGlobal('document', {
    createElement: () => ({ dataset: {}, remove() {} }),
    head: { prepend() {}, append() {} },
  })
})
afterEach(() => {
  vi.unstubAllGlobals()
  vi.restoreAllMocks()
})

/** Keeps DSH's rules for slots: one must be declared, a keyed one needs a key, and a place is taken only once. */
function fakeHost(...slots: string[]) {
  const declared = new Set(slots)
  const waiting = new Set<{ slot: string; start(): void }>()
  const entries = new Map<SlotEntry, ComponentType<object>>()
  const locale = createCell({ active: 'en' })
  const list = createCell<{ current?: string; byId: Record<string, unknown> }>({ current: 'a', byId: { a: {}, b: {} } })
  const select = (current?: string) => list.set({ ...list.get(), current })
  const placeOf = ({ name, id, key, priority }: SlotEntry) => [name, id ?? key ?? priority].join(' ')
  const places = () => [...entries.keys()].map(placeOf).sort()
  const ctx = {
    slots: {
      register(entry, component) {
        if (!declared.has(entry.name) || places().includes(placeOf(entry)) || (entry.name === 'main' && !entry.key)) {
          throw new Error(`Refused: ${placeOf(entry)}`)
        }
        entries.set(entry, component as ComponentType<object>)
        return () => entries.delete(entry)
      },
      inject(slot, contribute) {
        let dispose: Dispose | undefined
        const wait = { slot, start: () => (dispose = contribute()) }
        if (declared.has(slot)) wait.start()
        else waiting.add(wait)
        return () => {
          waiting.delete(wait)
          dispose?.()
        }
      },
    },
    locale: { getSnapshot: locale.get, subscribe: locale.subscribe },
    connection: { rpc: { call: () => new Promise(() => {}) } },
    get: () => ({ list: { getSnapshot: list.get, subscribe: list.subscribe }, clear: select, open: select }),
    effect: start => start(),
  }

  function declare(slot: string): void {
    declared.add(slot)
    for (const wait of waiting) if (wait.slot === slot) wait.start()
  }

  function filled(slot: string, props = {}) {
    const [entry, Component] = [...entries].find(([{ name }]) => name === slot)!
    return { label: entry.label?.(), markup: renderToStaticMarkup(<Component {...props} />) }
  }

  return { ctx, declare, places, filled, locale, select, current: () => list.get().current }
}

const View = () => <p>The board</p>

function applyPlugin(ctx: HostContext, afterPage = () => {}): void {
  definePlugin({
    name: 'board',
    css: '',
    watch: 'board/watch',
    setup(plugin) {
      addPage(plugin, { id: 'board', order: 1, title: { en: 'Board', zh: '看板' }, icon: 'M0 0', View })
      afterPage()
    },
  }).apply(ctx)
}

describe('on a host with main panels', () => {
  const SLOTS = ['main', 'sidebar.panellist', 'sidebar.footer.action']

  it.each([
    ['before the plugin loads', SLOTS, []],
    ['afterwards', [], SLOTS],
    ['afterwards, the footer first', [], SLOTS.toReversed()],
  ])('a page is a panel and nothing else, with the slots declared %s', (_, early, late) => {
    const host = fakeHost(...early)
    applyPlugin(host.ctx)
    late.forEach(host.declare)
    expect(host.places()).toEqual(['main board', 'sidebar.panellist board'])
    expect(host.filled('main').markup).toContain('The board')
    expect(host.filled('sidebar.panellist', { size: 18 }).markup).toContain('width="18"')
  })

  it.each([
    ['zh', '看板'],
    ['zh-TW', '看板'],
    ['ja', 'Board'],
  ])('the label follows the locale %s', (active, label) => {
    const host = fakeHost(...SLOTS)
    applyPlugin(host.ctx)
    host.locale.set({ active })
    expect(host.filled('sidebar.panellist').label).toBe(label)
  })

  it('a failure in set-up shows in the view, and is not thrown at the host', () => {
    vi.spyOn(console, 'error').mockImplementation(() => {})
    const host = fakeHost(...SLOTS)
    applyPlugin(host.ctx, () => {
      throw new Error('No such service')
    })
    expect(host.filled('main').markup).toContain('No such service')
  })
})

describe('on a host without them', () => {
  it('a page has an entry at the foot of the sidebar', () => {
    const host = fakeHost('conversation', 'sidebar.footer.action')
    applyPlugin(host.ctx)
    expect(host.places()).toEqual(['sidebar.footer.action board'])
    expect(host.filled('sidebar.footer.action', { wide: false }).markup).toContain('aria-label="Board"')
  })

  it('pages of different plugins give way to each other, and the last leads back to the session', () => {
    const host = fakeHost('conversation')
    const [first, second] = [createTakeover(host.ctx, View), createTakeover(host.ctx, View)]
    first.open()
    second.open()
    expect([first.isOpen(), second.isOpen(), host.current()]).toEqual([false, true, undefined])
    second.backToChat()
    expect([host.places(), host.current()]).toEqual([[], 'a'])
  })

  it('opening a session closes the page, even the session that was open before', () => {
    const host = fakeHost('conversation')
    createTakeover(host.ctx, View).open()
    expect(host.places()).toEqual(['conversation -1'])
    host.select('a')
    expect(host.places()).toEqual([])
  })
})
