/** Flows written briefly, and an engine with nothing real behind it. */
import { FlowBundle, NO_USAGE } from '@dsh-works/core'
import { execute } from '../src/domain/engine.ts'

/** Edges are written `a>b`, or `a>b:true` with a branch. */
export const flowOf = (nodes, edges = '', more = {}) =>
  FlowBundle.parse({
    schemaVersion: 1,
    name: 'Test',
    nodes: Object.entries(nodes).map(([id, node]) =>
      typeof node === 'string' ? { id, type: 'agent', prompt: node } : { id, ...node },
    ),
    edges: (edges.match(/\S+/g) ?? []).map(edge => {
      const [from, to, branch] = edge.split(/[>:]/)
      return { from, to, ...(branch && { branch }) }
    }),
    ...more,
  })

export const [INPUT, MERGE, OUTPUT] = ['input', 'merge', 'output'].map(type => ({ type }))
export const when = expression => ({ type: 'condition', when: expression })

/** As the real one, it stores what was written only when the event loop turns. After `crash` it stores nothing. */
export function memoryJournal(stored = new Map()) {
  const unsaved = new Map()
  let hasCrashed = false
  let saving
  const commit = () =>
    (saving ??= new Promise(resolve => setImmediate(resolve)).then(() => {
      saving = undefined
      if (hasCrashed) return
      for (const [path, step] of unsaved) stored.set(path, structuredClone(step))
      unsaved.clear()
    }))
  return {
    stored,
    commit,
    crash: () => void (hasCrashed = true),
    read: path => unsaved.get(path) ?? structuredClone(stored.get(path)),
    write: step => void (unsaved.set(step.path, step), commit()),
  }
}

export function run(
  bundle,
  executor = {},
  { journal = memoryJournal(), signal = new AbortController().signal, ...plan } = {},
) {
  const whole = { bundle, input: {}, pins: {}, permission: 'workspace-write', model: 'p/m', usage: NO_USAGE, ...plan }
  return execute(whole, journal, { ask: async ({ prompt }) => prompt, ...executor }, signal)
}

export const untilAborted = ({ signal }) =>
  new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)))
