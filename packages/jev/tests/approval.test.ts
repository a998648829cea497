import { expect, it } from 'vitest'
import { approval } from '../src/host/features/approval.ts'
import { Journal } from '../src/host/journal.ts'

const said = source => ['user/message', { id: 'a', source, content: [{ type: 'text', text: 'Make ~/notes.' }] }]
const typed = said({ kind: 'user', rpcId: '1' })
const asked = [
  'assistant/message',
  {
    turn: 0,
    step: 1,
    message: { content: [{ type: 'tool-call', id: 'b', name: 'ask_user_question', arguments: '{}' }] },
  },
]

it.each([
  ['granted', [typed]],
  ['granted', [typed, ['approval/decided', { outcome: 'allowed-once' }]]],
  ['not-your-words', [said({ kind: 'user' }), typed]],
  ['you-answered', [typed, ['approval/decided', { outcome: 'rejected' }], typed]],
  ['you-answered', [typed, asked]],
])('with a judge that always says yes, the record leads to %s (%#)', async (expected, events) => {
  const journal = new Journal({})
  events.forEach(([type, data], seq) => journal.add({ type, data, seq }))
  const codes = []
  const scene = {
    agent: { session: { header: {} }, inbox: { nextStep: [], nextTurn: [] } },
    options: { confidence: 0.9 },
    journal: async () => journal,
    ask: async () => ({ answers: [{ value: 1 }] }),
    conclude: ({ note }) => codes.push(note.code) > 0,
  }
  const isGranted = await approval
    .create({ get: () => ({ resolve: () => ({ mode: 'workspace-write' }) }) })
    .onApproval(scene, {
      request: { reason: 'escalate sandbox to danger-full-access: needed' },
      call: { name: 'bash', arguments: { command: 'mkdir ~/notes' } },
    })
  expect([codes, isGranted]).toEqual([[expected], expected === 'granted' || undefined])
})
