/** Runs one task as a turn of its DSH session, set up as its harness says. The agent is released afterwards. */
import { existsSync } from 'node:fs'
import { basename, dirname } from 'node:path'
import type { Agent } from '@deepseek-ai/dsh-agent'
import { messageOf, type ModelTarget, type Redactor } from '@dsh-works/core'
import { type Context, openSession, service, type Turn } from '@dsh-works/kit/host'
import { toolResultOf, type Transcript } from '@dsh-works/kit/host/sessions/transcript'
import { withoutAddresses } from '../../domain/errors.ts'
import type { McpServer, Skill } from '../../domain/harness.ts'
import { disabledBy } from '../../domain/tool-names.ts'
import { wireUsage } from '../../domain/wire.ts'
import { sessionFolders } from '../folders.ts'
import type { Harness } from '../stores/harnesses.ts'
import type { Host } from '../stores/index.ts'
import { takeBaseline } from './artifacts.ts'
import { type Input, placeInputs } from './inputs.ts'
import type { Connection } from './mcp.ts'
import { crashed, type Outcome, outcomeOf, STOPPED } from './outcome.ts'
import { installSkills } from './skills.ts'
import { ensureWorkspace } from './source.ts'
import type { Task } from './task.ts'

/** All that was settled when the task was accepted. */
export interface Plan {
  harness: Harness
  skills: Skill[]
  /** The enabled ones, with their secrets. */
  servers: McpServer[]
  target: ModelTarget
  prompt: string
  instructions: string
  inputs: Input[]
  maxSteps: number
  maxOutputTokens?: number
  timeoutMs: number
  redactor: Redactor
}

const SETTING =
  'A program sent this task through an API, and nobody can answer a question or approve anything. ' +
  'Files that you write in the working directory are returned to it.'

function systemPrompt({ harness: { config }, instructions }: Plan): string {
  // A name that DSH does not know blocks nothing, so the protocol has it said as well.
  const disabled = config.disabledTools.length > 0 && `These tools are disabled: ${config.disabledTools.join(', ')}.`
  return [SETTING, disabled, config.systemPrompt, instructions].filter(Boolean).join('\n\n')
}

async function connectAll(task: Task, { servers, redactor }: Plan): Promise<Connection[]> {
  if (servers.length === 0) return []
  const { connect } = await import('./mcp.ts')
  const attempts = servers.map(server =>
    connect(server, task.signal).catch((error: unknown) => {
      const cause = withoutAddresses(redactor.text(task.scrub(messageOf(error))))
      if (!task.signal.aborted)
        task.warn(`The MCP server "${server.name}" could not be used, so its tools are missing: ${cause}`)
      return []
    }),
  )
  return (await Promise.all(attempts)).flat()
}

/** False for a session whose earlier tasks all ended before DSH wrote anything. */
function hasHistory({ sessions }: Host, { session }: Task): boolean {
  const agent = sessions.agents(session.id).find(({ id }) => id === session.dshId)
  return agent !== undefined && (agent.logFolder === null || existsSync(agent.logFolder))
}

/** The folder that holds this agent's log and nothing else, if DSH's storage has one. */
function logFolderOf(ctx: Context, agent: Agent): string | undefined {
  const logs = ctx.get('sessionPersistence') as { locate?(header: object): { path: string } | undefined }
  const folder = dirname(logs.locate?.(agent.session.header)?.path ?? '')
  return basename(folder) === agent.id ? folder : undefined
}

/** Turns what the agent says and does into the task's output and usage. */
function recorder({ output, head }: Task) {
  let seen: Transcript | undefined
  const listeners: Pick<Turn, 'onChunk' | 'onEvent'> = {
    onChunk(chunk) {
      if (chunk.type === 'text-delta') output.write('message', chunk.text)
      else if (chunk.type === 'reasoning-delta') output.write('reasoning', chunk.text)
      else if (chunk.type === 'finish') output.endAttempt(chunk.reason.kind === 'error' ? 'failed' : 'answered')
    },
    onEvent(event, transcript) {
      seen = transcript
      if (event.type === 'tool/call') output.call(event.data.callId, event.data.name, event.data.arguments)
      if (event.type === 'tool/result') {
        const { callId, result } = toolResultOf(event)
        output.result(callId, result)
      }
      if (event.type !== 'step/end' && event.type !== 'turn/end') return
      head.usage = wireUsage(transcript.usage)
      head.metadata.usage_partial = (head.usage && transcript.stepsMetered < transcript.stepsBegun) || undefined
    },
  }
  /** A person pressed Stop in DSH's own UI. */
  const wasStopped = () => seen?.end?.kind === 'aborted' && seen.end.reason.kind === 'user'
  return { listeners, wasStopped }
}

export async function work(host: Host, task: Task, plan: Plan): Promise<Outcome> {
  const { ctx, sessions } = host
  const { session, signal } = task
  const folders = sessionFolders(host.data, session)
  try {
    await ensureWorkspace(folders.workspace, plan.harness.source, signal)
  } catch (error) {
    signal.throwIfAborted()
    return crashed(error, "The workspace could not be made: the harness's starting folder or git ref may be gone.")
  }
  // Spliced, so that their bytes are not held for as long as the task runs.
  const prompt = await placeInputs(folders.workspace, plan.prompt, plan.inputs.splice(0), text => task.warn(text))
  const [skills] = await Promise.all([installSkills(folders.skills, plan.skills.splice(0)), takeBaseline(folders)])
  const isDisabled = disabledBy(plan.harness.config.disabledTools)
  const connections = await connectAll(task, plan)
  try {
    signal.throwIfAborted()
    const tools = connections
      .flatMap(({ tools }) => tools)
      .filter(tool => !isDisabled(tool.ownName) && !isDisabled(tool.definition.name))
    const opened = await openSession(ctx, {
      id: session.dshId,
      resume: hasHistory(host, task),
      title: session.title,
      cwd: folders.workspace,
      target: plan.target,
      system: systemPrompt(plan),
      keepTools: ['subagent', 'subagent_fork', 'web_search'],
      withholds: isDisabled,
      equip(agent) {
        sessions.addAgent(session.id, agent.id, logFolderOf(ctx, agent))
        return [
          ...tools.map(({ definition }) => service(agent.ctx, 'tools').register(definition)),
          ...skills.map(skill => service(agent.ctx, 'skills').register(skill)),
        ]
      },
    })
    const { listeners, wasStopped } = recorder(task)
    const { maxSteps, maxOutputTokens } = plan
    const answer = await opened.turn({ prompt, signal, maxSteps, maxOutputTokens, ...listeners }).finally(opened.close)
    task.head.metadata.reasoning_effort_dropped = answer.effortDropped
    return wasStopped() ? STOPPED.cancel : outcomeOf(answer, plan.redactor)
  } finally {
    await Promise.all(connections.map(({ close }) => close()))
  }
}
