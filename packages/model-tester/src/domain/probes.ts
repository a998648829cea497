/** What each mode asks a model, and what it concludes. */
import { quantile } from '@dsh-works/core'
import type { Observation } from '@dsh-works/kit/host/models/observe'
import type { Cause, Failure, Figures, Sample, Verdict } from '../api.ts'
import { AGENT_TOOL, type Mode } from './modes.ts'
import { rounded, sampleOf } from './sample.ts'

export interface Conversation {
  /** Sends the prompt afresh. */
  ask(tools?: (typeof AGENT_TOOL)[]): Promise<Observation & { answerTools(result: string): Promise<Observation> }>
  repeats: number
}

type Probe = (conversation: Conversation) => Promise<Verdict>

const quick: Probe = async ({ ask }) => {
  const seen = await ask()
  const sample = sampleOf(seen)
  return { ...sample, samples: [sample], reply: seen.text }
}

/** The figures of the request that is slower than `share` of the others. */
function figuresAt(samples: Sample[], share: number): Figures {
  const at = (name: keyof Figures, position: number) => {
    const values = Float64Array.from(samples.flatMap(sample => sample[name] ?? [])).sort()
    return values.length > 0 ? rounded(quantile(values, position)) : null
  }
  return {
    tokensPerSecond: at('tokensPerSecond', 1 - share),
    firstTokenMs: at('firstTokenMs', share),
    firstAnswerMs: at('firstAnswerMs', share),
    totalMs: at('totalMs', share)!,
  }
}

const totalTokens = (samples: Sample[]): number | null =>
  samples.reduce<number | null>(
    (sum, { outputTokens }) => (sum === null || outputTokens === null ? null : sum + outputTokens),
    0,
  )

/** One after another, so that the requests do not slow each other. The first that falls short decides the test. */
const throughput: Probe = async conversation => {
  const samples: Sample[] = []
  for (;;) {
    const verdict = await quick(conversation)
    samples.push(...verdict.samples)
    if (verdict.status !== 'ok') return { ...verdict, samples }
    if (samples.length < conversation.repeats) continue
    const median = figuresAt(samples, 0.5)
    const noSpeed = median.tokensPerSecond === null ? verdict.noSpeed : undefined
    return {
      ...verdict,
      ...median,
      noSpeed,
      outputTokens: totalTokens(samples),
      p95: figuresAt(samples, 0.95),
      samples,
    }
  }
}

function isWellFormed(call: Observation['toolCalls'][number]): boolean {
  try {
    return call.name === AGENT_TOOL.name && typeof JSON.parse(call.arguments).order === 'string'
  } catch {
    return false
  }
}

const MENTIONS_TOOLS = /tool|function|工具/i
/** These can come from what a request holds. The others are faults of the account or the network. */
const CONTENT_FAULTS = new Set<Cause>(['parameter', 'request', 'not-found', 'server', 'not-an-api', 'empty', 'unknown'])

const agent: Probe = async ({ ask }) => {
  const asked = await ask([AGENT_TOOL])
  const first = sampleOf(asked)
  let verdict: Verdict = { ...first, samples: [first], reply: asked.text }
  const chatOnly = (cause: Cause, seen?: Partial<Failure>): Verdict => ({
    ...verdict,
    status: 'chat-only',
    failure: { code: cause.toUpperCase().replaceAll('-', '_'), message: '', ...seen, cause },
  })
  if (first.failure && CONTENT_FAULTS.has(first.failure.cause) && MENTIONS_TOOLS.test(first.failure.message)) {
    return chatOnly('tools-rejected', first.failure)
  }
  if (first.status !== 'ok') return verdict
  if (asked.toolCalls.length === 0) return chatOnly('no-tool-call')
  const broken = asked.toolCalls.find(call => !isWellFormed(call))
  if (broken) return chatOnly('bad-tool-call', { message: `${broken.name}(${broken.arguments})` })

  // The model can only know this code if the tool's result reached it.
  const code = String(100_000 + Math.floor(Math.random() * 900_000))
  const answered = await asked.answerTools(JSON.stringify({ code }))
  const second = sampleOf(answered)
  const samples = [first, second]
  verdict = {
    ...second,
    firstTokenMs: first.firstTokenMs,
    firstAnswerMs: first.firstAnswerMs,
    totalMs: rounded(first.totalMs + second.totalMs),
    outputTokens: totalTokens(samples),
    samples,
    reply: answered.text,
  }
  if (second.failure && CONTENT_FAULTS.has(second.failure.cause)) return chatOnly('follow-up-rejected', second.failure)
  if (second.status === 'ok' && !answered.text.replace(/\D/g, '').includes(code)) return chatOnly('result-ignored')
  return verdict
}

export const probes: Record<Mode, Probe> = { quick, throughput, agent }
