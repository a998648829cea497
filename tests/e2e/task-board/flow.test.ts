import { afterAll, beforeAll, expect, it } from 'vitest'
import { flowOf, flowsOf, INPUT, OUTPUT } from '../support/flow.ts'
import { startDsh } from '../support/host.ts'
import { boardOf, obedientAgent, repositoryIn } from '../support/task-board.ts'

let dsh
beforeAll(async () => void (dsh = await startDsh(['task-board', 'flow'], obedientAgent)))
afterAll(() => dsh.close())

it('runs a flow in the worktree in place of a session, and tells it the whole task in every round', async () => {
  const [board, repo] = [boardOf(dsh), repositoryIn(dsh.folder)]
  const work = { type: 'agent', preset: 'standard', prompt: '{{ input.text }}' }
  const { id } = await flowsOf(dsh).call('flow/put', {
    definition: flowOf({ input: INPUT, work, out: OUTPUT }, 'input>work work>out'),
  })
  expect(await board.call('flows')).toEqual([{ id, name: 'Test' }])

  const card = await board.run(repo, 'RUN echo first >> b.txt', { flow: id })
  expect(card).toMatchObject({ status: 'review', usage: { input: 200 }, branch: { diff: { files: 1 } } })
  await board.settled(await board.act('reject', card, { feedback: 'RUN echo second >> b.txt' }))
  expect(await board.rounds(card)).toMatchObject([
    { answers: ['Done after 1 step(s).'] },
    { answers: ['Done after 2 step(s).'] },
  ])
  await board.act('approve', card)
  expect(repo.read('b.txt')).toBe('first\nfirst\nsecond\n')
})
