/** What every back end does: one request, with no retry, since the deadline leaves no time for one. */
import type { FailureKind } from '../../domain/notes.ts'
import type { Question, State } from '../../domain/questions.ts'

export interface Reply {
  /** In the order of the questions, and not yet checked. */
  answers: ({ value: unknown; confidence?: unknown } | 'refused' | undefined)[]
  tokens?: { input?: number | null; output?: number | null }
}

export type Send = (state: State, questions: Question[], signal: AbortSignal) => Promise<Reply>

export interface Connection {
  endpoint: string
  model: string
  key: string
}

export class JudgeError extends Error {
  readonly kind: FailureKind

  constructor(kind: FailureKind, message: string) {
    super(message)
    this.kind = kind
  }
}

export const nameOf = (index: number): string => `q${index + 1}`
