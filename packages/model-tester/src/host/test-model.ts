/** Tests one model, and makes the result fit to store. */
import { messageOf, type ModelRef, type Redactor } from '@dsh-works/core'
import { type Context, createRedactor } from '@dsh-works/kit/host'
import { userMessage } from '@dsh-works/kit/host/models/messages'
import { observeRequest } from '@dsh-works/kit/host/models/observe'
import type { Sample, TestResult, Verdict } from '../api.ts'
import { type Conversation, probes } from '../domain/probes.ts'
import type { Plan } from './test-store.ts'

const KEPT_CHARS = 400

/** Providers quote the key that they refuse. It goes before the text is cut, or half of it could stay. */
function excerpt(text: string, redactor: Redactor): string {
  const line = redactor.withoutSecrets(text).replace(/\s+/g, ' ').trim()
  return line.length > KEPT_CHARS ? `${line.slice(0, KEPT_CHARS).toWellFormed()}…` : line
}

/** A plugin that hooks into DSH's model calls may throw. Chat would fail in the same way. */
function thrown(error: unknown, totalMs: number): Verdict {
  const nothing = {
    tokensPerSecond: null,
    firstTokenMs: null,
    firstAnswerMs: null,
    outputTokens: null,
    samples: [],
    reply: '',
  }
  return {
    ...nothing,
    totalMs,
    status: 'down',
    failure: { cause: 'unknown', code: 'UNKNOWN', message: messageOf(error) },
  }
}

/** Rejects when `signal` aborts. */
export async function testModel(
  ctx: Context,
  { mode, tuning }: Plan,
  target: ModelRef,
  signal: AbortSignal,
): Promise<TestResult> {
  const request = { target, signal, timeoutMs: tuning.timeoutSeconds * 1000 }
  const ask: Conversation['ask'] = async tools => {
    const seen = await observeRequest(ctx, { ...request, tools, messages: [userMessage(tuning.prompt)] })
    return {
      ...seen,
      answerTools: result => observeRequest(ctx, { ...request, tools, messages: seen.followUp(result) }),
    }
  }
  const startedAt = performance.now()
  const verdict = await probes[mode]({ ask, repeats: tuning.repeats }).catch((error: unknown) => {
    signal.throwIfAborted()
    return thrown(error, Math.round(performance.now() - startedAt))
  })

  const redactor = await createRedactor(ctx)
  const clean = <Kept extends Sample>(sample: Kept): Kept => ({
    ...sample,
    failure: sample.failure && { ...sample.failure, message: excerpt(sample.failure.message, redactor) },
  })
  return {
    ...target,
    mode,
    available: verdict.status === 'ok' || verdict.status === 'slow',
    ...clean(verdict),
    samples: verdict.samples.map(clean),
    reply: excerpt(verdict.reply, redactor),
    testedAt: new Date().toISOString(),
  }
}
