/** Reads one observed request as a status and its figures. */
import type { Observation } from '@dsh-works/kit/host/models/observe'
import type { Failure, Sample } from '../api.ts'
import { diagnose } from './diagnose.ts'
import { speedOf } from './speed.ts'

/** An answer that has been silent for this long at the time limit is no longer streaming. */
export const STALL_MS = 15_000

/** Two decimals are far finer than anything that can be measured here. */
export const rounded = (value: number): number => Math.round(value * 100) / 100

export function sampleOf(observation: Observation): Sample {
  const { deltas, failure, status: httpStatus, text, toolCalls, totalMs } = observation
  const firstAnswer = deltas.find(delta => delta.kind === 'answer' && delta.text.trim())
  const times = {
    tokensPerSecond: null,
    firstTokenMs: deltas[0] ? rounded(deltas[0].atMs) : null,
    firstAnswerMs: firstAnswer ? rounded(firstAnswer.atMs) : null,
    totalMs: rounded(totalMs),
    outputTokens: null,
  }
  const down = (why: Failure): Sample => ({ ...times, status: 'down', failure: why })

  // Blank lines are no sign of life: gateways send them to keep a connection open.
  const last = deltas.findLast(delta => delta.text.trim())
  if (last && (failure?.code === 'TIME_LIMIT' || failure?.code === 'ANSWER_TOO_LONG')) {
    // A model that shows only summaries of its reasoning may rightly be silent between them.
    const isStalled = last.kind === 'answer' && totalMs - last.atMs > STALL_MS
    return isStalled
      ? down({ cause: 'stalled', code: failure.code, message: failure.message, httpStatus })
      : { ...times, status: 'slow', noSpeed: 'cut-off' }
  }
  if (failure) return down(diagnose({ ...observation, failure }, deltas.length > 0))
  if (!text.trim() && toolCalls.length === 0) {
    return down({ cause: 'empty', code: 'EMPTY_RESPONSE', message: '', httpStatus })
  }
  const speed = speedOf(observation)
  return {
    ...times,
    status: 'ok',
    outputTokens: observation.tokens?.output || null,
    ...(typeof speed === 'number' ? { tokensPerSecond: rounded(speed) } : { noSpeed: speed }),
  }
}
