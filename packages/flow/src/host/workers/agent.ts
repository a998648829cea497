/** An Agent's prompt, as one model call or as a DSH session, with its answer held to the node's schema. */
import { addUsage, NO_USAGE, parseModelName, type Usage } from '@dsh-works/core'
import {
  callModel,
  type Context,
  type ModelAnswer,
  type ModelCall,
  newSessionId,
  openSession,
} from '@dsh-works/kit/host'
import { findJson } from '@dsh-works/kit/json/find'
import type { AgentCall, Work } from '../../domain/executor.ts'
import type { RunContext } from '../runner.ts'

const CALL_SECONDS = 600
const SESSION_SECONDS = 3_600
/** How often a model is told that its answer does not fit the schema. */
const CORRECTIONS = 2

/** `earlier` is set for a correction, and holds the answer that did not fit. */
type Say = (prompt: string, earlier?: string) => Promise<ModelAnswer>

function textOf({ text, failure, stoppedBy, toolCalls = [] }: ModelAnswer & { toolCalls?: unknown[] }): string {
  if (failure) {
    const status = failure.status ? `, HTTP ${failure.status}` : ''
    throw new Error(`${failure.message} (${failure.code}${status})`)
  }
  if (stoppedBy === 'time') throw new Error('The session did not end within its time limit.')
  if (stoppedBy) throw new Error("The answer was cut off at the model's output limit.")
  // A session may do its work with tools, and say nothing.
  if (!text.trim() && toolCalls.length === 0) throw new Error('The model gave an empty answer.')
  return text
}

async function converse({ prompt, schema }: AgentCall, say: Say): Promise<unknown> {
  let text = textOf(await say(prompt))
  if (!schema) return text
  const { schemaComplaint } = await import('@dsh-works/kit/json/schema')
  for (let corrections = 0; ; corrections++) {
    const found = findJson(text)
    const complaint = found ? schemaComplaint(schema, found) : 'it holds no valid JSON'
    if (!complaint) return found!.value
    if (corrections === CORRECTIONS) {
      throw new Error(`The answer does not fit the schema: ${complaint}. It began: ${text.slice(0, 200)}`)
    }
    text = textOf(await say(`That answer does not fit the schema: ${complaint}. Answer again, with JSON alone.`, text))
  }
}

const negated = (usage: Usage): Usage => ({
  input: -usage.input,
  output: -usage.output,
  cacheRead: -usage.cacheRead,
  cacheWrite: -usage.cacheWrite,
})

export async function ask(ctx: Context, { run, show }: RunContext, call: AgentCall, work: Work): Promise<unknown> {
  const { reasoningEffort, temperature, preset, schema } = call
  const { path, signal } = work
  const target = { ...parseModelName(call.model), reasoningEffort, temperature, preset, systemPrompt: call.system }
  const system =
    schema && `Give your final answer as JSON alone. It must fit this JSON Schema:\n${JSON.stringify(schema)}`
  const timeoutMs = (work.timeoutSeconds ?? (preset ? SESSION_SECONDS : CALL_SECONDS)) * 1000
  let written = ''
  const onChunk: ModelCall['onChunk'] = chunk => {
    if (chunk.type === 'text-delta') show(path, (written += chunk.text))
    else if (chunk.type === 'finish') written = ''
  }

  const sayOnce: Say = async (prompt, earlier) => {
    work.checkBudget()
    const whole = earlier === undefined ? prompt : `${call.prompt}\n\nYou answered:\n${earlier}\n\n${prompt}`
    const answer = await callModel(ctx, { target, system, prompt: whole, timeoutMs, signal, onChunk })
    work.spend(answer.usage)
    return answer
  }

  async function inSession(): Promise<unknown> {
    const id = newSessionId(run.unattended ? 'unattended' : 'attended')
    work.checkBudget()
    await work.begin({ jobId: id, sessionId: id })
    const permission = call.readOnly ? 'read-only' : run.permission
    const title = `${run.name} · ${path}`
    const hidden = run.lent && run.unattended
    const session = await openSession(ctx, { id, title, cwd: run.cwd, target, system, permission, hidden })
    return converse(call, async prompt => {
      let counted = NO_USAGE
      const count = (total = NO_USAGE) => {
        if (total !== counted) work.spend(addUsage(total, negated(counted)))
        counted = total
      }
      work.checkBudget()
      const answer = await session.turn({
        prompt,
        timeoutMs,
        signal,
        onChunk,
        onEvent(event, { usage }) {
          count(usage)
          // A tool's result leads to another request.
          if (event.type === 'tool/result') work.checkBudget()
        },
      })
      count(answer.usage)
      return answer
    }).finally(session.close)
  }

  return (preset ? inSession() : converse(call, sayOnce)).finally(() => show(path, undefined))
}
