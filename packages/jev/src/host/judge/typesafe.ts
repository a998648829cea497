/** Jev, from TypeSafe AI. */
import { TypeSafeClient } from '@typesafe-ai/sdk'
import type { Connection, Send } from './back-end.ts'
import { judgeFetch } from './http.ts'
import { readAnswers, wireQuestions } from './system-one.ts'

export function connect({ endpoint, model, key }: Connection): Send {
  const client = new TypeSafeClient({
    apiKey: key,
    baseURL: endpoint,
    fetch: judgeFetch,
    logLevel: 'off',
    retry: { maxRetries: 0 },
    // The deadline is ours to keep.
    timeout: 600_000,
    // Gateways seldom read zstd.
    compression: false,
  })
  return async (state, questions, signal) => {
    const result = await client.systemOne({ model, state, questions: wireQuestions(questions) }, { signal })
    return {
      answers: readAnswers(questions, result?.answers),
      tokens: { input: result?.usage?.input_tokens, output: result?.usage?.output_tokens },
    }
  }
}
