/** A finished command's whole output, from the result of the tool that ran it. */
import { readFile, stat } from 'node:fs/promises'
import { setImmediate as pause } from 'node:timers/promises'
import { writesLog } from '../domain/commands.ts'
import { type Line, LogReader, MAX_LOG_CHARS } from '../domain/logs/lines.ts'
import { byteLength } from '../domain/text.ts'
import type { ToolOutput } from './feature.ts'

/** Reading stops this often to let the host serve others. */
const PIECE_CHARS = 128 * 1024
const SHELL = /^(?:bash|pwsh)$/

interface Stream {
  text: string
  truncated: boolean
  spillPath?: string
}

export interface CommandLog {
  command: string
  original: string
  lines: Line[]
  /** DSH's own last lines, such as the exit code. They are never folded, and stay last. */
  markers: string
}

/** Undefined unless the output is that of a command which has ended. */
function commandOf({ call, value }: ToolOutput): string | undefined {
  const { kind = 'foreground', job } = Object(value) as {
    kind?: string
    job?: Record<'kind' | 'label' | 'status', string>
  }
  if (SHELL.test(call.name)) return kind === 'foreground' ? (call.arguments as { command?: string }).command : undefined
  const isOver = call.name === 'job_output' && job && SHELL.test(job.kind) && !/^(?:running|stopping)$/.test(job.status)
  return isOver ? job.label : undefined
}

/** DSH keeps the end of a long stream in memory, and the whole of it in a file. */
async function wholeText({ text, truncated, spillPath }: Stream): Promise<string> {
  if (!truncated) return text
  const isReadable = spillPath && (await stat(spillPath)).size <= MAX_LOG_CHARS / 2
  return isReadable
    ? readFile(spillPath, 'utf8')
    : `[only the end of this output follows; all of it: ${spillPath ?? 'unavailable'}]\n${text}`
}

const MARKER = /^\[(?:exit code|killed by|stopped:|timed out|status:|sandbox|shell |output truncated).*\]$/

async function read(output: ToolOutput, command: string): Promise<CommandLog> {
  const rows = output.text.split('\n')
  const markers = rows.splice(rows.findLastIndex(row => !MARKER.test(row)) + 1)
  const { stdout, stderr } = Object(output.value) as { stdout?: Stream; stderr?: Stream }
  let original = rows.join('\n')
  if (stdout && stderr) {
    const [out, err] = await Promise.all([wholeText(stdout), wholeText(stderr)])
    original = err ? `${out}${out && !out.endsWith('\n') ? '\n' : ''}[stderr]\n${err}` : out
  }
  const reader = new LogReader()
  for (let start = 0; start < original.length; start += PIECE_CHARS) {
    reader.push(original.slice(start, start + PIECE_CHARS))
    await pause()
  }
  const kept = markers.filter(marker => !(stdout && marker.startsWith('[output truncated')))
  return { command, original, lines: reader.end(), markers: kept.join('\n') }
}

const logs = new WeakMap<ToolOutput, Promise<CommandLog>>()

/** Undefined for a short output, for one that is data and no log, and for one that another plugin has rewritten. */
export function commandLog(output: ToolOutput, minBytes: number): Promise<CommandLog> | undefined {
  const command = commandOf(output)
  if (!command || output.isReplaced || byteLength(output.text) < minBytes || !writesLog(command)) return undefined
  return logs.get(output) ?? logs.set(output, read(output, command)).get(output)
}
