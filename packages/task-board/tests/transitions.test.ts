import { TASK_STATUSES } from '@dsh-works/core'
import * as fc from 'fast-check'
import { expect, it } from 'vitest'
import { REFUSALS, transition } from '../src/domain/transitions.ts'

const NEW = { kind: 'agent', status: 'initialized', queued: false, archived: false, rounds: 0, isBlocked: false }
const DROPS = TASK_STATUSES.map(to => ({ to }))
const ACTIONS = [
  ...DROPS,
  'start',
  'stop',
  'follow-up',
  'approve',
  'reject',
  'archive',
  'restore',
  'begin',
  'finish',
  'fail',
]

const outcome = move => (typeof move === 'string' ? move : move.queued ? 'queued' : move.status)

it.each([
  ['initialized', 0, ['sameColumn', 'queued', 'nothingToReview', 'notInReview', 'notAFailure']],
  ['running', 1, ['running', 'sameColumn', 'running', 'running', 'failed']],
  ['review', 1, ['needsFeedback', 'needsFeedback', 'sameColumn', 'completed', 'notAFailure']],
  ['completed', 1, ['completed', 'completed', 'completed', 'sameColumn', 'completed']],
  ['failed', 1, ['noWayBack', 'queued', 'review', 'notInReview', 'sameColumn']],
  ['failed', 0, ['noWayBack', 'queued', 'nothingToReview', 'notInReview', 'sameColumn']],
])('drops an agent card from %s, after %i rounds, on each column', (status, rounds, expected) => {
  expect(DROPS.map(drop => outcome(transition({ ...NEW, status, rounds }, drop)))).toEqual(expected)
})

it('lets a manual card go anywhere once its prerequisites are done', () => {
  const drops = isBlocked => DROPS.map(drop => outcome(transition({ ...NEW, kind: 'manual', isBlocked }, drop)))
  expect(drops(false)).toEqual(['sameColumn', 'running', 'review', 'completed', 'failed'])
  expect(drops(true)).toEqual(['sameColumn', 'blocked', 'blocked', 'blocked', 'blocked'])
})

it('keeps its promises through any sequence of actions', async () => {
  const steps = fc.array(fc.tuple(fc.constantFrom(...ACTIONS), fc.boolean()), { minLength: 60, maxLength: 120 })
  const reached = new Set()
  const property = fc.property(fc.constantFrom('agent', 'manual'), steps, (kind, sequence) => {
    let card = { ...NEW, kind }
    for (const [action, isBlocked] of sequence) {
      const move = transition({ ...card, isBlocked }, action)
      if (typeof move === 'string') {
        expect(REFUSALS).toHaveProperty(move)
        continue
      }
      const next = { ...card, ...move, rounds: card.rounds + Number(action === 'begin') }
      const enters = status => kind === 'agent' && next.status === status && card.status !== status
      if (next.queued) expect(next).toMatchObject({ kind: 'agent', status: 'initialized', archived: false })
      if (enters('running')) expect([action, isBlocked, card.queued]).toEqual(['begin', false, true])
      if (enters('completed'))
        expect([card.status, action.to ?? action]).toEqual(['review', expect.stringMatching(/^(approve|completed)$/)])
      if (card.archived || next.archived) expect(next.status).toBe(card.status)
      if (next.archived && kind === 'agent') expect(next.status).not.toBe('running')
      reached.add(`${kind} ${next.status}`)
      card = next
    }
  })
  await fc.assert(property, { seed: 4, numRuns: 300 })
  expect(reached.size).toBe(10)
})
