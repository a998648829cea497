/** Jev or Luna, through OpenRouter. */
import { OpenRouterCore } from '@openrouter/sdk/core.js'
import { alphaDecisionsCreate } from '@openrouter/sdk/funcs/alphaDecisionsCreate.js'
import { HTTPClient } from '@openrouter/sdk/lib/http.js'
import type { Connection, Send } from './back-end.ts'
import { judgeFetch } from './http.ts'
import { readAnswers, wireQuestions } from './system-one.ts'

export const connect =
  ({ endpoint, model, key }: Connection): Send =>
  async (state, questions, signal) => {
    const httpClient = new HTTPClient({ fetcher: input => judgeFetch(input, { signal }) })
    const client = new OpenRouterCore({ apiKey: key, httpClient, retryConfig: { strategy: 'none' } })
    const decisionsRequest = { model, state, questions: wireQuestions(questions) }
    // This method ignores the client's own server address.
    const result = await alphaDecisionsCreate(client, { decisionsRequest }, { serverURL: endpoint })
    if (!result.ok) throw result.error
    const { answers, usage } = result.value
    return {
      answers: readAnswers(questions, answers),
      tokens: { input: usage.inputTokens, output: usage.outputTokens },
    }
  }
