/** One attempt, in three stages: answer, checks, verdict. A stage that an earlier try finished is not repeated. */
import {
  type BenchmarkResult,
  type BenchmarkRun,
  messageOf,
  modelName,
  type ModelTarget,
  outcomeOf,
  type Redactor,
  type ToolCall,
  weightedScore,
} from '@dsh-works/core'
import {
  type Context,
  type ModelAnswer,
  type ModelFailure,
  newSessionId,
  runCommand,
  runSession,
  type Slot,
} from '@dsh-works/kit/host'
import type { RenderedCase } from '../api.ts'
import { JUDGE_SYSTEM_PROMPT, judgePrompt, readVerdict } from '../domain/judge.ts'
import { hasCommand } from '../domain/suite.ts'
import { runChecks } from './checker.ts'
import type { ResultState } from './result-store.ts'
import { Workspace } from './workspace.ts'

const DEFAULT_MAX_STEPS = 40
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

/** What the attempts of one run share. */
export interface AttemptContext {
  ctx: Context
  run: BenchmarkRun
  signal: AbortSignal
  redactor: Redactor
  routeSlot(provider: string): Slot
  call(target: ModelTarget, system: string | undefined, prompt: string): Promise<ModelAnswer>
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
  failed(draft, 'interrupted', { code: 'INTERRUPTED', message: `The run stopped before ${stage} was done.` })

const clip = (text: string): string => (text.length > KEPT_TOOL_CHARS ? `${text.slice(0, KEPT_TOOL_CHARS)}…` : text)

const clipCall = (call: ToolCall): ToolCall => ({
  ...call,
  arguments: clip(call.arguments),
  result: call.result && clip(call.result),
})

function withAnswer(draft: Draft, { text, failure, latencyMs, ...rest }: ModelAnswer): Draft {
  const answered = { ...draft, ...rest, output: text.trim() ? text : '' }
  return failure ? failed(answered, 'provider', failure) : { ...answered, latencyMs: Math.round(latencyMs * 10) / 10 }
}

/** A session's checks need its workspace, which is gone, so an unchecked session is of no further use. */
function reusable({ earlier, testCase }: Attempt): Draft | undefined {
  if (earlier?.latencyMs === undefined || (testCase.agent && !earlier.checks)) return undefined
  return { ...earlier, error: undefined }
}

async function answerAndCheck(context: AttemptContext, attempt: Attempt, start: Draft): Promise<Draft> {
  const { ctx, run, signal } = context
  const { testCase, position } = attempt
  const { agent, system, prompt } = testCase
  const target = run.targets[attempt.target]!
  let draft = start
  if (!agent && draft.latencyMs === undefined) draft = withAnswer(draft, await context.call(target, system, prompt))
  if (draft.error) return draft
  if (!agent && !draft.output) return { ...draft, checks: testCase.checks.map(() => ({ status: 'unreadable' })) }

  const jobId = newSessionId('unattended')
  const workspace = new Workspace(ctx, jobId)
  const acts = agent !== undefined || hasCommand(testCase)
  const prepare = () => {
    context.checkpoint(position, interrupted(draft, agent ? 'the session' : 'the command'), 'acting', jobId)
    return workspace.create(testCase, run.folder)
  }
  let toolCalls: ToolCall[] = []
  try {
    if (agent) {
      const session = await context.routeSlot(target.provider)(async () => {
        await prepare()
        const limits = { maxSteps: agent.maxSteps ?? DEFAULT_MAX_STEPS, timeoutMs: run.timeoutSeconds * 1000 }
        const title = `Bench: ${testCase.title ?? testCase.id}`
        // Not the user's default preset: the same run must mean the same on every machine.
        const spec = {
          id: jobId,
          title,
          cwd: workspace.path,
          target: { preset: 'standard', ...target },
          system,
          hidden: true,
        }
        return runSession(ctx, spec, { prompt, signal, ...limits })
      })
      toolCalls = session.toolCalls
      // Keys go before the cut, which could leave half of one behind.
      draft = { ...withAnswer(draft, session), toolCalls: context.redactor.withoutKeys(toolCalls).map(clipCall) }
      if (draft.error) return draft
    } else if (acts) await prepare()

    const { output } = draft
    const runInWorkspace = (command: string, timeoutMs: number) =>
      runCommand(ctx, { command, timeoutMs, cwd: workspace.path, stdin: output, jobId, signal })
    return { ...draft, checks: await runChecks(testCase, { output, toolCalls, workspace, run: runInWorkspace }) }
  } catch (error) {
    signal.throwIfAborted()
    return failed(draft, 'checker', { code: 'CHECKER', message: messageOf(error) })
  } finally {
    // A folder that cannot be removed must not cost the result.
    if (acts) await workspace.remove().catch(() => {})
  }
}

const saidNothing = ({ output, toolCalls }: Draft): boolean => !output && !toolCalls?.length

async function withVerdict(
  context: AttemptContext,
  attempt: Attempt,
  judge: ModelTarget,
  draft: Draft,
): Promise<Draft> {
  if (saidNothing(draft)) return { ...draft, judge: { score: 0, reason: 'The answer is empty.' } }
  context.checkpoint(attempt.position, interrupted(draft, 'the judge'), 'pending')
  const prompt = context.redactor.withoutSecrets(judgePrompt(attempt.testCase, draft, context.run.targets))
  const { text, usage, failure } = await context.call(judge, JUDGE_SYSTEM_PROMPT, prompt)
  const asked = { ...draft, judgeUsage: usage }
  if (failure) return failed(asked, 'judge', failure)
  const verdict = readVerdict(text)
  if (verdict) return { ...asked, judge: verdict }
  return failed(asked, 'judge', {
    code: 'NO_VERDICT',
    message: `The judge gave no score from 0 to 1. It said: ${text}`,
  })
}

/** Rejects only when the run is stopped or its store fails. */
export async function runAttempt(context: AttemptContext, attempt: Attempt): Promise<BenchmarkResult> {
  const { run } = context
  const { testCase, target, repetition } = attempt
  const judge = attempt.position < run.suite.cases ? run.judge : undefined
  const blank: Draft = { caseId: testCase.id, target, model: modelName(run.targets[target]!), repetition, output: '' }
  if (hasCommand(testCase) && !run.allowCommands)
    return { ...blank, outcome: 'skipped', skipped: 'commands-not-authorised' }
  if (testCase.checks.length === 0 && !judge) return { ...blank, outcome: 'skipped', skipped: 'nothing-to-check' }

  let draft = reusable(attempt) ?? blank
  if (!draft.checks) draft = await answerAndCheck(context, attempt, draft)
  if (judge && !draft.error) draft = await withVerdict(context, attempt, judge, draft)
  if (draft.error) return { ...draft, outcome: 'error' }
  const checks = draft.checks ?? []
  const outcome = saidNothing(draft) && !testCase.agent ? 'unreadable' : outcomeOf(checks, draft.judge?.score)
  return { ...draft, outcome, score: weightedScore(testCase.checks, checks) }
}
