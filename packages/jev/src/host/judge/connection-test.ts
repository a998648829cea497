/** One easy question of each kind, about no session. */
import { choice, numberOf, score, yesNo } from '../../domain/questions.ts'
import type { Judge } from './judge.ts'

const INQUIRY = {
  state: { test_report: 'All 12 tests passed.' },
  questions: [
    yesNo('Did the tests pass?'),
    choice('How did the tests end?', { failed: 'Some failed.', passed: 'All passed.' }),
    score('How well did the tests go?', ['Badly', 'Partly well', 'Well']),
  ],
}

export async function testConnection(judge: Judge, signal: AbortSignal) {
  await judge.warmUp()
  const judgment = await judge.ask(INQUIRY, { signal, onRequest: true, fresh: true })
  const [didPass, ending, grade] = judgment.answers
  return {
    ...judgment,
    sensible: numberOf(didPass) > 0.5 && ending?.value === 'passed' && numberOf(grade) > 1,
    withinDeadline: judgment.latencyMs <= judge.deadlineMs,
  }
}
