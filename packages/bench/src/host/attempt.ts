/** One attempt, in three stages: answer, checks, judging. What an earlier try finished is not repeated. */
import {
  addUsage,
  type BenchmarkResult,
  type BenchmarkRun,
  JUDGE_PASS_MARK,
  messageOf,
  modelName,
  NO_USAGE,
  outcomeOf,
  type Redactor,
  type ToolCall,
  weightedScore,
} from '@dsh-works/core'
import { type ModelFailure, newSessionId } from '@dsh-works/kit/host'
import type { RenderedCase } from '../api.ts'
import { JUDGE_SYSTEM_PROMPT, judgePrompt, readVerdict } from '../domain/judge.ts'
import { modelsOf } from '../domain/plan.ts'
import { hasCommand } from '../domain/suite.ts'
import { runChecks } from './checker.ts'
import type { Action, ActionResult, Call } from './performer.ts'
import type { ResultState } from './result-store.ts'

const KEPT_TOOL_CHARS = 4_000
const KEPT_ERROR_CHARS = 2_000

export interface Attempt {
  testCase: RenderedCase
  position: number
  target: number
  repetition: number
  /** The error that an earlier try ended in. */
  earlier?: BenchmarkResult
}

type Answer = NonNullable<ActionResult['answer']>

/** What the attempts of one run share. `call` and `act` wait for a slot on the target's route. */
export interface AttemptContext {
  run: BenchmarkRun
  redactor: Redactor
  call(call: Omit<Call, 'timeoutMs'>): Promise<Answer>
  /** `onStart` is called once the action has its slot. */
  act(action: Omit<Action, 'timeoutMs' | 'folder'>, onStart: () => void): Promise<ActionResult>
  /** Stores what the attempt ends in if it is cut off from here on. */
  checkpoint(position: number, result: BenchmarkResult, state: ResultState, jobId?: string): void
}

type Draft = Omit<BenchmarkResult, 'outcome'>
type ErrorSource = NonNullable<BenchmarkResult['error']>['source']

const failed = (draft: Draft, source: ErrorSource, { code, message, status }: ModelFailure): BenchmarkResult => ({
  ...draft,
  outcome: 'error',
  error: { source, code, message: message.slice(0, KEPT_ERROR_CHARS), status },
})

const interrupted = (draft: Draft, stage: string): BenchmarkResult =>
  failed(draft, 'interrupted', { code: 'INTERRUPTED', message: `The work stopped before ${stage} was done.` })

export const uncheckable = (draft: Draft, message: string): BenchmarkResult =>
  failed(draft, 'checker', { code: 'CHECKER', message })

export const isClipped = (text: string): boolean => text.length > KEPT_TOOL_CHARS

const clip = (text: string): string => (isClipped(text) ? `${text.slice(0, KEPT_TOOL_CHARS)}…` : text)

const clipCall = (call: ToolCall): ToolCall => ({
  ...call,
  arguments: clip(call.arguments),
  result: call.result && clip(call.result),
})

function withAnswer({ redactor }: AttemptContext, draft: Draft, answer: Answer): Draft {
  const { text, failure, latencyMs, usage, stoppedBy, effortDropped } = answer
  // Keys go before the cut, which could leave half of one behind.
  const toolCalls = answer.toolCalls && redactor.withoutKeys(answer.toolCalls).map(clipCall)
  const answered = { ...draft, usage, stoppedBy, effortDropped, toolCalls, output: text.trim() ? text : '' }
  return failure ? failed(answered, 'provider', failure) : { ...answered, latencyMs: Math.round(latencyMs * 10) / 10 }
}

/** A session's checks need its workspace, which is gone, so an unchecked session is of no further use. */
function reusable({ earlier, testCase }: Attempt): Draft | undefined {
  if (earlier?.latencyMs === undefined || (testCase.agent && !earlier.checks)) return undefined
  return { ...earlier, error: undefined }
}

const saidNothing = ({ testCase }: Attempt, { output }: Draft): boolean => !output && !testCase.agent

async function answerAndCheck(context: AttemptContext, attempt: Attempt, start: Draft): Promise<Draft> {
  const { testCase, position } = attempt
  const { agent, system, history, prompt } = testCase
  const target = context.run.targets[attempt.target]!
  let draft = start
  const isAnswered = () => draft.latencyMs !== undefined
  if (!isAnswered() && !agent && !target.flow)
    draft = withAnswer(context, draft, await context.call({ target, system, history, prompt }))
  if (draft.error) return draft

  if (!isAnswered() || (hasCommand(testCase) && !saidNothing(attempt, draft))) {
    const jobId = newSessionId('unattended')
    const cutOff = interrupted(draft, isAnswered() ? 'the command' : target.flow ? 'the flow' : 'the session')
    const action = {
      jobId,
      testCase,
      target,
      output: isAnswered() ? draft.output : undefined,
      latencyMs: draft.latencyMs,
      truncated: isAnswered() ? draft.stoppedBy === 'tokens' : undefined,
    }
    const done = await context.act(action, () => context.checkpoint(position, cutOff, 'acting', jobId))
    if (done.interrupted) return cutOff
    if (done.answer) draft = withAnswer(context, draft, done.answer)
    if (done.problem !== undefined) return uncheckable(draft, done.problem)
    if (draft.error) return draft
    draft = { ...draft, checks: done.checks }
  }
  if (saidNothing(attempt, draft)) return { ...draft, checks: testCase.checks.map(() => ({ status: 'unreadable' })) }
  const evidence = { output: draft.output, latencyMs: draft.latencyMs, truncated: draft.stoppedBy === 'tokens' }
  try {
    return { ...draft, checks: draft.checks ?? (await runChecks(testCase, evidence)) }
  } catch (error) {
    return uncheckable(draft, messageOf(error))
  }
}

type Verdict = NonNullable<BenchmarkResult['judge']>

/** Asks the judge, and lets `apply` put the verdict where it belongs. */
async function judged(
  context: AttemptContext,
  attempt: Attempt,
  draft: Draft,
  rubric: string | undefined,
  apply: (verdict: Verdict) => Partial<Draft>,
): Promise<Draft> {
  if (!draft.output && !draft.toolCalls?.length)
    return { ...draft, ...apply({ score: 0, reason: 'The answer is empty.' }) }
  const { run, redactor } = context
  context.checkpoint(attempt.position, interrupted(draft, 'the judge'), 'pending')
  const prompt = redactor.withoutKeys(judgePrompt({ ...attempt.testCase, rubric }, draft, modelsOf(run.targets)))
  const { text, usage, failure } = await context.call({ target: run.judge!, system: JUDGE_SYSTEM_PROMPT, prompt })
  const asked = { ...draft, judgeUsage: usage ? addUsage(draft.judgeUsage ?? NO_USAGE, usage) : draft.judgeUsage }
  if (failure) return failed(asked, 'judge', failure)
  const verdict = readVerdict(text)
  if (verdict) return { ...asked, ...apply(verdict) }
  return failed(asked, 'judge', {
    code: 'NO_VERDICT',
    message: `The judge gave no score from 0 to 1. It said: ${text}`,
  })
}

/** The case's rubric checks, then the verdict on the whole answer. */
async function withVerdicts(context: AttemptContext, attempt: Attempt, start: Draft): Promise<Draft> {
  let draft = start
  for (const [index, check] of attempt.testCase.checks.entries()) {
    const checks = draft.checks!
    if (check.type !== 'rubric' || checks[index]!.status !== 'pending') continue
    draft = await judged(context, attempt, draft, check.value, ({ score, reason }) => {
      const holds = score >= (check.threshold ?? JUDGE_PASS_MARK)
      return {
        checks: checks.with(index, {
          status: holds === (check.negate ?? false) ? 'fail' : 'pass',
          found: `${score}: ${reason}`,
        }),
      }
    })
    if (draft.error) return draft
  }
  return draft.judge ? draft : judged(context, attempt, draft, attempt.testCase.rubric, judge => ({ judge }))
}

export function reasonToSkip(
  { checks }: RenderedCase,
  allowCommands: boolean,
  isJudged: boolean,
): BenchmarkResult['skipped'] {
  if (checks.some(({ type }) => type === 'unsupported')) return 'unsupported-check'
  if (hasCommand({ checks }) && !allowCommands) return 'commands-not-authorised'
  if (isJudged) return undefined
  if (checks.some(({ type }) => type === 'rubric')) return 'needs-judge'
  return checks.length === 0 ? 'nothing-to-check' : undefined
}

/** Rejects only when the run is stopped or its store fails. */
export async function runAttempt(context: AttemptContext, attempt: Attempt): Promise<BenchmarkResult> {
  const { run } = context
  const { testCase, target, repetition } = attempt
  const isJudged = run.judge !== undefined && attempt.position < run.suite.cases
  const blank: Draft = { caseId: testCase.id, target, model: modelName(run.targets[target]!), repetition, output: '' }
  const skipped = reasonToSkip(testCase, run.allowCommands, isJudged)
  if (skipped) return { ...blank, outcome: 'skipped', skipped }

  let draft = reusable(attempt) ?? blank
  // A run that scores stored answers never asks for a new one, so the error stands.
  if (run.rescoredFrom && draft === blank) return attempt.earlier!
  if (!draft.checks) draft = await answerAndCheck(context, attempt, draft)
  if (isJudged && !draft.error) draft = await withVerdicts(context, attempt, draft)
  if (draft.error) return { ...draft, outcome: 'error' }
  const checks = draft.checks ?? []
  const outcome = saidNothing(attempt, draft) ? 'unreadable' : outcomeOf(checks, draft.judge?.score)
  return { ...draft, outcome, score: weightedScore(testCase.checks, checks) }
}
