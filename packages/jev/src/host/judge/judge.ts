/** Asks the judge: redacted, fitted, batched, cached, and never for longer than the deadline. It never throws. */
import { hash } from 'node:crypto'
import type { Redactor } from '@dsh-works/core'
import { type Context, createRedactor } from '@dsh-works/kit/host'
import { LRUCache } from 'lru-cache'
import type { Cost, Failure, Settings } from '../../api.ts'
import { Breaker } from '../../domain/breaker.ts'
import { type Answer, batch, checkAnswer, type Question, type State } from '../../domain/questions.ts'
import { excerpt } from '../../domain/text.ts'
import { JudgeError, type Reply } from './back-end.ts'
import { type BackEnd, backEndOf } from './connect.ts'
import { failureOf } from './failures.ts'
import { type Inquiry, prepare } from './prepare.ts'

export interface Judgment extends Cost {
  judge: string
  questions: Question[]
  /** In the order of the questions; undefined where there is none. */
  answers: (Answer | undefined)[]
  /** Why some or all answers are missing. */
  failure?: Failure
}

export interface AskOptions {
  signal: AbortSignal
  /** The session's folder. */
  cwd?: string
  /** A person asked and no agent waits: the deadline is longer, and the circuit breaker does not stop the request. */
  onRequest?: boolean
  fresh?: boolean
}

const ON_REQUEST_DEADLINES = 5

function addTokens(judgment: Judgment, { input, output }: NonNullable<Reply['tokens']> = {}): void {
  const counted = (value: unknown) => (Number.isSafeInteger(value) ? Math.max(value as number, 0) : 0)
  if (!Number.isSafeInteger(input)) return
  const sum = judgment.tokens ?? { input: 0, output: 0 }
  judgment.tokens = { input: sum.input + counted(input), output: sum.output + counted(output) }
}

export class Judge {
  private readonly ctx: Context
  private readonly settings: () => Settings
  private readonly cache = new LRUCache<string, Answer>({ max: 20_000, ttl: 30 * 60_000 })
  private breaker = new Breaker()

  constructor(ctx: Context, settings: () => Settings) {
    this.ctx = ctx
    this.settings = settings
  }

  get deadlineMs(): number {
    const { judge, limits } = this.settings()
    return judge.backEnd === 'chat' ? limits.chatDeadlineMs : limits.deadlineMs
  }

  get pausedUntil(): number | undefined {
    return this.breaker.resumesAt > Date.now() ? this.breaker.resumesAt : undefined
  }

  /** After a change of back end or key, the old failures say nothing. */
  forgetFailures(): void {
    this.breaker = new Breaker()
  }

  /** Loads the SDK, so that the first question does not spend its deadline on that. Nothing is sent. */
  async warmUp(): Promise<void> {
    const { judge } = this.settings()
    // What is wrong with the set-up shows in the first judgment.
    if (judge.backEnd !== 'none')
      await backEndOf(this.ctx, judge)
        .open()
        .catch(() => {})
  }

  async ask(inquiry: Inquiry, options: AskOptions): Promise<Judgment> {
    const { judge, limits } = this.settings()
    const { questions } = inquiry
    const judgment: Judgment = { judge: '', questions, answers: [], requests: 0, cached: 0, latencyMs: 0 }
    if (judge.backEnd === 'none') return { ...judgment, failure: { kind: 'no-key', message: 'No judge is set up.' } }
    const backEnd = backEndOf(this.ctx, judge)
    const { breaker } = this
    const wasPaused = breaker.resumesAt > 0
    const deadlineMs = this.deadlineMs * (options.onRequest ? ON_REQUEST_DEADLINES : 1)
    const ended = new AbortController()
    const late = Promise.withResolvers<never>()
    const end = (error: JudgeError) => () => late.reject(error)
    const cancel = end(new JudgeError('cancelled', 'The work was stopped.'))
    const timer = setTimeout(end(new JudgeError('timeout', `No answer within ${deadlineMs / 1000} s.`)), deadlineMs)
    if (options.signal.aborted) cancel()
    options.signal.addEventListener('abort', cancel)

    const startedAt = performance.now()
    let failure: Failure | undefined
    let redactor: Redactor | undefined
    try {
      redactor = await Promise.race([late.promise, createRedactor(this.ctx, options.cwd ? [options.cwd] : [])])
      const work = this.collect(judgment, backEnd, {
        ...prepare(inquiry, redactor, options.cwd),
        cacheScope: inquiry.verbatim || options.fresh ? undefined : JSON.stringify([judge, backEnd.name]),
        admits: () => options.onRequest || breaker.admits(Date.now(), deadlineMs),
        signal: ended.signal,
      })
      await Promise.race([late.promise, work])
    } catch (error) {
      const { kind, message } = failureOf(error)
      failure = { kind, message: excerpt(redactor?.withoutSecrets(message) ?? message, 400) }
    } finally {
      clearTimeout(timer)
      options.signal.removeEventListener('abort', cancel)
      ended.abort()
    }

    const answers = questions.map((_, index) => judgment.answers[index])
    // A deadline that passed before anything could be sent held the agent just as long.
    if (failure?.kind === 'timeout' || (judgment.requests > 0 && failure?.kind !== 'cancelled')) {
      const isOutage = failure && (failure.kind === 'timeout' || answers.filter(Boolean).length === judgment.cached)
      if (isOutage) breaker.failed(Date.now(), wasPaused, limits)
      else breaker.succeeded()
    }
    return { ...judgment, judge: backEnd.name, answers, failure, latencyMs: performance.now() - startedAt }
  }

  /** Fills in `judgment` as answers come, so that those which made the deadline count. */
  private async collect(
    judgment: Judgment,
    backEnd: BackEnd,
    job: { state: State; questions: Question[]; cacheScope?: string; admits(): boolean; signal: AbortSignal },
  ): Promise<void> {
    const { state, cacheScope, signal } = job
    const scope = cacheScope && hash('sha256', cacheScope + JSON.stringify(state))
    const open = job.questions.flatMap((question, index) => {
      const key = scope && hash('sha256', scope + JSON.stringify(question), 'base64')
      judgment.answers[index] = key ? this.cache.get(key) : undefined
      return judgment.answers[index] ? [] : { question, index, key }
    })
    judgment.cached = job.questions.length - open.length
    if (open.length === 0) return
    if (!job.admits())
      throw new JudgeError('paused', 'The judge failed several times in a row, so it is not asked for now.')

    const send = await backEnd.open()
    signal.throwIfAborted()
    const results = await Promise.allSettled(
      batch(state, open, backEnd.maxQuestions).map(async items => {
        judgment.requests++
        const reply = await send(
          state,
          items.map(item => item.question),
          signal,
        )
        addTokens(judgment, reply.tokens)
        items.forEach(({ question, index, key }, position) => {
          const raw = reply.answers[position]
          const answer = typeof raw === 'object' ? checkAnswer(question, raw.value, raw.confidence) : undefined
          judgment.answers[index] = answer
          if (key && answer) this.cache.set(key, answer)
        })
        const missing = items.filter(({ index }) => !judgment.answers[index]).length
        if (missing === 0) return
        const isRefusal = reply.answers.includes('refused')
        const what = `${missing} of ${items.length} questions`
        throw isRefusal
          ? new JudgeError('refused', `It refused ${what}.`)
          : new JudgeError('malformed', `It gave no usable answer to ${what}.`)
      }),
    )
    for (const result of results) if (result.status === 'rejected') throw result.reason
  }
}
