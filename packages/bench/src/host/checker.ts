/** Makes a case's checks on what an attempt left. It throws when a check itself cannot be made. */
import type { Check, CheckResult, TextCheck, ToolCall } from '@dsh-works/core'
import type { CommandResult } from '@dsh-works/kit/host'
import type { RenderedCase } from '../api.ts'
import { answerFor, checkAnswer } from '../domain/checks/answer.ts'
import { checkText } from '../domain/checks/text.ts'
import type { Workspace } from './workspace.ts'

const DEFAULT_COMMAND_SECONDS = 60
const KEPT_OUTPUT_CHARS = 2_000

/** The shell's own complaint is needed too, or the code under test could exit this way to escape a failure. */
const didNotStart = ({ exitCode, stderr }: CommandResult): boolean =>
  (exitCode === 126 || exitCode === 127) && /^(?:\S*\/)?(?:ba)?sh: /m.test(stderr)

/** A case that has no session and no command is checked by its `output`, `truncated` and `latencyMs` alone. */
export interface Evidence {
  output: string
  /** The token limit cut `output` off. */
  truncated: boolean
  latencyMs: number | undefined
  toolCalls: readonly ToolCall[]
  workspace: Pick<Workspace, 'read' | 'write'>
  /** Runs in the workspace. */
  run(command: string, stdin: string, timeoutMs: number): Promise<CommandResult>
}

type CheckOf<Type> = Extract<Check, { type: Type }>

const judged = (holds: boolean, { negate = false }: Check, found?: string): CheckResult => ({
  status: holds === negate ? 'fail' : 'pass',
  found,
})

const meets = (expect: TextCheck | undefined, text: string): CheckResult =>
  expect ? checkText(expect, text) : { status: 'pass' }

async function checkFile(check: CheckOf<'file'>, { workspace }: Evidence): Promise<CheckResult> {
  const file = await workspace.read(check.path)
  if (!file) return judged(false, check, 'no such file')
  if (!check.expect) return judged(true, check)
  // Failed even when negated: what cannot be read cannot be cleared.
  if (file.text === undefined) return { status: 'fail', found: 'not a readable file' }
  const { status, found } = checkText(check.expect, file.text)
  return judged(status === 'pass', check, found)
}

function checkToolCall(check: CheckOf<'tool-call'>, { toolCalls }: Evidence): CheckResult {
  const call = toolCalls.find(
    ({ name, arguments: input }) => (check.name ?? name) === name && meets(check.expect, input).status === 'pass',
  )
  return judged(call !== undefined, check, call && `${call.name} ${call.arguments}`.slice(0, KEPT_OUTPUT_CHARS))
}

function checkLatency(check: CheckOf<'latency'>, { latencyMs }: Evidence): CheckResult {
  if (latencyMs === undefined) throw new Error('The latency of this answer is not known.')
  return judged(latencyMs <= check.maxMs, check, `${Math.ceil(latencyMs)} ms`)
}

async function checkCommand(check: CheckOf<'command'>, answer: string, evidence: Evidence): Promise<CheckResult> {
  const seconds = check.timeoutSeconds ?? DEFAULT_COMMAND_SECONDS
  const ran = await evidence.run(check.command, answer, seconds * 1000)
  const { exitCode, timedOut, stdout, stderr } = ran
  const output = `${stdout}\n${stderr}`.trim().slice(-KEPT_OUTPUT_CHARS)
  if (timedOut) return { status: 'fail', found: `stopped after ${seconds} s\n${output}`.trim() }
  if (didNotStart(ran)) throw new Error(`The command could not be started. ${output}`)
  if (exitCode === check.errorExitCode) throw new Error(`The check itself is broken. ${output}`)
  const holds = exitCode === 0 && meets(check.expect, stdout).status === 'pass'
  return judged(holds, check, `exit code ${exitCode ?? 'none'}\n${output}`.trim())
}

export async function runChecks(
  testCase: RenderedCase,
  given: Evidence | Pick<Evidence, 'output' | 'truncated' | 'latencyMs'>,
): Promise<CheckResult[]> {
  const evidence = given as Evidence
  const { checks, checkerFiles } = testCase
  const results: CheckResult[] = []
  for (const [index, check] of checks.entries()) {
    if (check.type === 'file') results[index] = await checkFile(check, evidence)
    else if (check.type === 'tool-call') results[index] = checkToolCall(check, evidence)
    else if (check.type === 'rubric') results[index] = { status: 'pending' }
    else if (check.type === 'latency') results[index] = checkLatency(check, evidence)
    else if (check.type === 'unsupported') throw new Error(`This check cannot be made: ${check.value}.`)
    else if (check.type !== 'command') results[index] = checkAnswer(check, testCase, evidence)
  }
  // Commands come last, so that neither they nor their files can change what a file check sees.
  for (const [index, check] of checks.entries()) {
    if (check.type !== 'command') continue
    await evidence.workspace.write(checkerFiles)
    const answer = answerFor([check, checkerFiles], evidence.output)
    results[index] = answer === undefined ? { status: 'unreadable' } : await checkCommand(check, answer, evidence)
  }
  return results
}
