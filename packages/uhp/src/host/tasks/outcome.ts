/** How a task ended, in the protocol's words. */
import { randomUUID } from 'node:crypto'
import type { Redactor } from '@dsh-works/core'
import type { ModelFailure, SessionAnswer } from '@dsh-works/kit/host'
import { type ErrorBody, taskError, withoutAddresses } from '../../domain/errors.ts'
import type { ResponseHead } from '../../domain/wire.ts'
import type { StopReason } from './task.ts'

export type Outcome = Pick<ResponseHead, 'status'> & Partial<Pick<ResponseHead, 'error' | 'incomplete_details'>>

const failed = (error: ErrorBody): Outcome => ({ status: 'failed', error })
const incomplete = (reason: string): Outcome => ({ status: 'incomplete', incomplete_details: { reason } })

export const STOPPED: Record<StopReason, Outcome> = {
  cancel: { status: 'cancelled' },
  time: incomplete('timeout'),
  shutdown: failed(taskError('harness_error', 'The server stopped while the task ran. Its session can be continued.')),
}

const CAUSES: Record<string, string> = {
  AUTH: "The model provider refused the server's key",
  MISSING_CREDENTIAL: 'The server has no key for the model provider',
  RATE_LIMIT: 'The model provider is limiting requests',
  TRANSPORT: 'The model provider could not be reached',
}

function failureOf({ code, message, status }: ModelFailure, redactor: Redactor): Outcome {
  const isOurs = code === 'SESSION_STOPPED' || code === 'UNKNOWN'
  const cause = CAUSES[code] ?? (isOurs ? 'The agent could not go on' : 'The model provider failed')
  const words = withoutAddresses(redactor.text(message))
  return failed(
    taskError(isOurs ? 'harness_error' : 'provider_error', words ? `${cause}: ${words}` : `${cause}.`, {
      reason: code,
      status,
    }),
  )
}

export function outcomeOf({ failure, stoppedBy }: SessionAnswer, redactor: Redactor): Outcome {
  if (failure) return failureOf(failure, redactor)
  if (!stoppedBy) return { status: 'completed' }
  return incomplete(stoppedBy === 'steps' ? 'max_step' : 'max_output_tokens')
}

/** The cause may name paths, so it goes to the host's log, under an id that the client gets. */
export function logged(error: unknown): { correlation_id: string } {
  const id = randomUUID()
  console.error(`dsh-works: UHP error ${id}:`, error)
  return { correlation_id: id }
}

export const crashed = (error: unknown, what = 'The server could not run the task.'): Outcome =>
  failed(taskError('harness_error', `${what} The cause is in the host's log.`, logged(error)))
