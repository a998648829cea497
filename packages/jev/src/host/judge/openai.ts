/** Luna, through OpenAI's Decisions API. */
import OpenAI from 'openai'
import type { Question } from '../../domain/questions.ts'
import { type Connection, nameOf, type Reply, type Send } from './back-end.ts'
import { judgeFetch } from './http.ts'

function toWire(question: Question, index: number) {
  const common = { name: nameOf(index), instructions: question.text }
  if (question.kind === 'yes-no') return { type: 'predicate' as const, ...common }
  if (question.kind === 'score')
    return { type: 'score' as const, ...common, levels: question.levels.map(label => ({ label })) }
  const choices = Object.entries(question.options).map(([value, description]) => ({ value, description }))
  return { type: 'choice' as const, ...common, choices }
}

function fromWire(
  answer: OpenAI.Decision['answers'][number] | undefined,
  { kind }: Question,
): Reply['answers'][number] {
  if (answer?.type === 'refusal') return 'refused'
  if (answer?.type === 'predicate' && kind === 'yes-no') return { value: answer.probability }
  if (answer?.type === 'score' && kind === 'score') return { value: answer.score }
  if (answer?.type !== 'choice') return undefined
  const chosen = answer.probabilities?.find(({ value }) => value === answer.choice)
  return { value: answer.choice, confidence: chosen?.probability ?? answer.confidence }
}

export function connect({ endpoint, model, key }: Connection): Send {
  const client = new OpenAI({ apiKey: key, baseURL: endpoint, fetch: judgeFetch, maxRetries: 0, logLevel: 'off' })
  return async (state, questions, signal) => {
    const result = await client.decisions.create(
      { model, input: JSON.stringify(state), questions: questions.map(toWire) },
      { signal },
    )
    const byName = new Map(
      Array.from(result?.answers ?? [], (answer, index) => [answer?.name ?? nameOf(index), answer]),
    )
    return {
      answers: questions.map((question, index) => fromWire(byName.get(nameOf(index)), question)),
      tokens: { input: result?.usage?.input_tokens, output: result?.usage?.output_tokens },
    }
  }
}
