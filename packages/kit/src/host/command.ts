/** A command under DSH's sandbox, which limits writes only: it may read anything and use the network. */
import type { Context } from '@deepseek-ai/cordis'
import type { ShellExecSpec, ShellRunResult } from '@deepseek-ai/dsh-shell'
import { endLeftovers, JOB_VARIABLE } from './leftovers.ts'
import { service } from './services.ts'

export interface Command {
  /** Values never go into this text; pass them as `stdin`, `env` or files. */
  command: string
  cwd: string
  /**
   * By default, `workspace-write`: it may write in `cwd` and the temporary folder.
   * `danger-full-access` leaves the sandbox, and is only for a command that a person set for that purpose.
   */
  mode?: 'read-only' | 'workspace-write' | 'danger-full-access'
  stdin?: string
  env?: Record<string, string>
  /** DSH allows at most ten minutes. */
  timeoutMs: number
  /** A UUID. Store it first: after a crash, `endLeftovers` finds the command by it. */
  jobId: string
  signal: AbortSignal
}

export interface CommandResult {
  /** Null after a signal or the time limit: a command that traps the signal can time out and still exit with 0. */
  exitCode: number | null
  timedOut: boolean
  /** The last 64 KB of each. */
  stdout: string
  stderr: string
  /** Whether either had more than that. */
  truncated: boolean
}

interface Shell {
  run(spec: ShellExecSpec): Promise<ShellRunResult>
  /** Takes the place of `run` on newer hosts. */
  execute?(spec: ShellExecSpec): Promise<{ result(): Promise<ShellRunResult> }>
}

const runToEnd = async (shell: Shell, spec: ShellExecSpec): Promise<ShellRunResult> =>
  shell.execute ? (await shell.execute(spec)).result() : shell.run(spec)

/** Rejects when aborted, and when the sandbox cannot run the command at all. */
export async function runCommand(ctx: Context, command: Command): Promise<CommandResult> {
  const { cwd, env, jobId, mode = 'workspace-write', ...rest } = command
  const shell = service(ctx, 'shell')
  const request = shell.resolve({
    ...rest,
    workdir: cwd,
    env: { ...env, [JOB_VARIABLE]: jobId },
    sandboxPolicy: { mode, workspaceRoot: cwd },
  })
  const { exitCode, timedOut, stdout, stderr, sandbox } = await runToEnd(shell, request).finally(() =>
    endLeftovers(jobId),
  )
  rest.signal.throwIfAborted()
  if (sandbox?.runnerFailed) throw new Error(`DSH's sandbox could not run the command. ${stderr.text}`)
  const truncated = stdout.truncated || stderr.truncated
  return { exitCode: timedOut ? null : exitCode, timedOut, stdout: stdout.text, stderr: stderr.text, truncated }
}
