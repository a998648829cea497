/** The two steps of an attempt that reach outside Bench. They run here, or on a worker with this same code. */
import { type CheckResult, messageOf, type RunTarget, type ToolCall } from '@dsh-works/core'
import { callModel, type Context, type ModelAnswer, type ModelCall, runCommand, runSession } from '@dsh-works/kit/host'
import type { RenderedCase } from '../api.ts'
import { runChecks } from './checker.ts'
import { askFlow } from './flow-target.ts'
import { Workspace } from './workspace.ts'

const DEFAULT_MAX_STEPS = 40

/** One model call. It has no side effect, so it may be repeated. */
export type Call = Pick<ModelCall, 'target' | 'system' | 'prompt' | 'timeoutMs' | 'retryOutages'> &
  Pick<RenderedCase, 'history'>

/** Work in a fresh folder: a session or a flow unless there is an `output` already, then the checks. */
export interface Action {
  /** Marks its folder and its processes. */
  jobId: string
  testCase: RenderedCase
  target: RunTarget
  output?: string
  /** Of `output`. */
  latencyMs?: number
  /** The token limit cut `output` off. */
  truncated?: boolean
  timeoutMs: number
  /** What the case's `agent.folder` is relative to. */
  folder?: string
}

export interface ActionResult {
  answer?: ModelAnswer & { toolCalls?: ToolCall[] }
  checks?: CheckResult[]
  /** Why the folder could not be made or a check could not be run. */
  problem?: string
  /** It may have been partly done. */
  interrupted?: true
}

/** Both reject only when aborted. */
export interface Performer {
  call(call: Call, signal: AbortSignal): Promise<ModelAnswer>
  act(action: Action, signal: AbortSignal): Promise<ActionResult>
}

function answerIn(
  ctx: Context,
  cwd: string,
  action: Action,
  signal: AbortSignal,
): Promise<NonNullable<ActionResult['answer']>> {
  const { jobId, testCase, target, timeoutMs } = action
  const { system, prompt, agent } = testCase
  if (target.flow) return askFlow(ctx, action, cwd, signal)
  const title = `Bench: ${testCase.title ?? testCase.id}`
  // Not the user's default preset: the same run must mean the same on every machine.
  const spec = {
    id: jobId,
    title,
    cwd,
    target: { ...target, preset: target.preset ?? 'standard' },
    system,
    hidden: true,
  }
  return runSession(ctx, spec, { prompt, signal, timeoutMs, maxSteps: agent?.maxSteps ?? DEFAULT_MAX_STEPS })
}

async function act(ctx: Context, action: Action, signal: AbortSignal): Promise<ActionResult> {
  const { jobId, testCase } = action
  const workspace = new Workspace(ctx, jobId)
  let answer: ActionResult['answer']
  try {
    await workspace.create(testCase, action.folder)
    if (action.output === undefined) answer = await answerIn(ctx, workspace.path, action, signal)
    if (answer?.failure) return { answer }
    const output = action.output ?? answer!.text
    const run = (command: string, stdin: string, timeoutMs: number) =>
      runCommand(ctx, { command, timeoutMs, cwd: workspace.path, stdin, jobId, signal })
    const { latencyMs } = answer ?? action
    const truncated = action.truncated ?? answer?.stoppedBy === 'tokens'
    const evidence = { output, latencyMs, truncated, toolCalls: answer?.toolCalls ?? [], workspace, run }
    return { answer, checks: await runChecks(testCase, evidence) }
  } catch (error) {
    signal.throwIfAborted()
    return { answer, problem: messageOf(error) }
  } finally {
    await workspace.remove()
  }
}

export const localPerformer = (ctx: Context): Performer => ({
  call: (call, signal) => callModel(ctx, { ...call, signal }),
  act: (action, signal) => act(ctx, action, signal),
})
