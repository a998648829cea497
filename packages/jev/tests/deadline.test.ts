import { expect, it, vi } from 'vitest'
import { yesNo } from '../src/domain/questions.ts'
import { Judge } from '../src/host/judge/judge.ts'

vi.mock('@dsh-works/kit/host', () => ({ createRedactor: () => new Promise(() => {}) }))

it('opens the circuit breaker when the deadline keeps passing before anything is sent', async () => {
  const settings = { judge: { backEnd: 'jev' }, limits: { deadlineMs: 5, failures: 2, pauseSeconds: 30 } }
  const judge = new Judge({}, () => settings)
  const ask = () => judge.ask({ state: {}, questions: [yesNo('Done?')] }, { signal: new AbortController().signal })
  expect(await ask()).toMatchObject({ requests: 0, failure: { kind: 'timeout' } })
  expect(judge.pausedUntil).toBeUndefined()
  await ask()
  expect(judge.pausedUntil).toBeGreaterThan(Date.now())
})
