/** Jev's wire format, which OpenRouter uses for Luna too. */
import type { Question } from '../../domain/questions.ts'
import { nameOf, type Reply } from './back-end.ts'

function toWire(question: Question) {
  const instructions = question.text
  if (question.kind === 'yes-no') return { type: 'noul' as const, instructions }
  if (question.kind === 'choice') return { type: 'choice' as const, instructions, criteria: question.options }
  return { type: 'score' as const, instructions, criteria: question.levels as [string, string, ...string[]] }
}

export const wireQuestions = (questions: Question[]) =>
  Object.fromEntries(questions.map((question, index) => [nameOf(index), toWire(question)]))

interface WireAnswer {
  noul?: unknown
  score?: unknown
  choice?: string
  confidence?: unknown
  probabilities?: Record<string, unknown>
}

export const readAnswers = (questions: Question[], answers: Record<string, unknown> | undefined): Reply['answers'] =>
  questions.map(({ kind }, index) => {
    const answer = (answers?.[nameOf(index)] ?? {}) as WireAnswer
    if (kind !== 'choice') return { value: kind === 'score' ? answer.score : answer.noul }
    return { value: answer.choice, confidence: answer.probabilities?.[answer.choice ?? ''] ?? answer.confidence }
  })
