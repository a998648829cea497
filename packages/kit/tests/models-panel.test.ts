import { expect, it } from 'vitest'
import { addModelsPanel } from '../src/client/host/models-panel.tsx'

it.each([
  [['settings.action'], 'settings.action'],
  [['settings.action', 'settings.models.footer'], 'settings.models.footer'],
  [['settings.models.footer', 'settings.action'], 'settings.models.footer'],
])('on a host that declares %j, the panel is in %s alone', (declared, expected) => {
  const waiting = new Map()
  const filled = new Set()
  const slots = {
    inject(name, contribute) {
      let undo
      waiting.set(name, () => (undo = contribute()))
      return () => void (waiting.delete(name), undo?.())
    },
    register({ name }) {
      filled.add(name)
      return () => filled.delete(name)
    },
  }
  addModelsPanel({ ctx: { slots } }, { id: 'panel', order: 1 })
  for (const name of declared) waiting.get(name)?.()
  expect([...filled]).toEqual([expected])
})
