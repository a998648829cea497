/** How each type of node looks, and what it starts as. */
import type { FlowNode } from '@dsh-works/core'

type Type = FlowNode['type']

/** Icons are paths on a grid of 16. The order is the palette's. */
export const NODE_TYPES: Record<Type, { icon: string; blank: { id: string } & Record<string, unknown> }> = {
  input: {
    icon: 'M1.75 8h8.5M7.5 5l3 3-3 3M9.5 2.75h3.75v10.5H9.5',
    blank: { id: 'input', fields: [{ name: 'text', type: 'text' }] },
  },
  agent: {
    icon: 'M7 2.5l1.3 3.7L12 7.5 8.3 8.8 7 12.5 5.7 8.8 2 7.5l3.7-1.3zM12.5 11v3M11 12.5h3',
    blank: { id: 'agent', prompt: '' },
  },
  'map-agent': {
    icon: 'M8 2.25 14 5.5 8 8.75 2 5.5zM2 8.25l6 3.25 6-3.25M2 11l6 3.25L14 11',
    blank: { id: 'each', items: '', prompt: '' },
  },
  condition: { icon: 'M8 1.75 14.25 8 8 14.25 1.75 8z', blank: { id: 'check', when: '' } },
  merge: { icon: 'M2 3.5h2.5L8.5 8l-4 4.5H2M8.5 8H14M11.75 5.75 14 8l-2.25 2.25', blank: { id: 'merge' } },
  approval: {
    icon: 'M8.75 5a2.5 2.5 0 1 1-5 0 2.5 2.5 0 0 1 5 0ZM1.75 13.5c0-3.5 4.25-4.75 6.5-3.25M9.75 12l1.5 1.5 3-3.5',
    blank: { id: 'approval' },
  },
  command: { icon: 'M1.75 2.75h12.5v10.5H1.75zM4.5 6l2 2-2 2M8.5 10.25h3', blank: { id: 'command', command: '' } },
  subflow: {
    icon: 'M2.5 7.5v-1a2 2 0 0 1 2-2h8.75M11 2.25l2.25 2.25L11 6.75M13.5 8.5v1a2 2 0 0 1-2 2H2.75M5 13.75 2.75 11.5 5 9.25',
    blank: { id: 'subflow', flow: '' },
  },
  output: { icon: 'M5.75 8h8.5M11.25 5l3 3-3 3M6.5 2.75H2.75v10.5H6.5', blank: { id: 'result' } },
}

export const ICONS = {
  undo: { path: 'M5.5 3 2.5 6l3 3M2.5 6h7a3.5 3.5 0 0 1 0 7H7' },
  redo: { path: 'm10.5 3 3 3-3 3M13.5 6h-7a3.5 3.5 0 0 0 0 7H9' },
  arrange: { path: 'M2 6h3.5v4H2zM10.5 2.5H14v4h-3.5zM10.5 9.5H14v4h-3.5zM5.5 8H8M10.5 4.5H8v7h2.5' },
  history: { path: 'M14.25 8a6.25 6.25 0 1 1-12.5 0 6.25 6.25 0 0 1 12.5 0ZM8 4.5V8l2.25 1.5' },
  keyboard: { path: 'M1.75 4h12.5v8H1.75zM4.5 6.75h.1M8 6.75h.1M11.5 6.75h.1M5.5 9.5h5' },
  fit: { path: 'M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10' },
  minus: { path: 'M3 8h10' },
}
