/** Flow in chat: the `/flow` command, and the tools with which an agent lists, drafts and runs flows. */
import { setTimeout as sleep } from 'node:timers/promises'
import { FlowBundle, type FlowResult, totalTokens, FlowValue, messageOf, parseOrRefuse } from '@dsh-works/core'
import { addAgentTool, type Context } from '@dsh-works/kit/host'
import * as z from 'zod'
import type { FlowSummary, Problem, RunRequest } from '../api.ts'
import type { FlowStore } from './flow-store.ts'
import { fileOf } from './library.ts'
import { listProblems } from './planner.ts'

export interface ChatServices {
  flows: FlowStore
  draft(bundle: FlowBundle, over: string | undefined): Promise<FlowSummary & { problems: Problem[] }>
  runFlow(request: RunRequest, signal: AbortSignal): Promise<FlowResult>
}

/** Structural, since kit does not depend on the package that declares this service. */
interface Commands {
  register(command: {
    name: string
    description: string
    input: { hint: string }
    handler(call: { agent: { id: string }; rawInput: string }): Promise<{ kind: string; text: string }>
  }): () => void
}

const SHOWN_OUTPUT_CHARS = 20_000
/** A flow that ends this soon shows its outputs in the chat. */
const COMMAND_WAIT_MS = 10_000

/** In a tool's result and not in its description, so that it does not weigh on every request. */
const FORMAT = `A flow is {"schemaVersion":1,"name","description"?,"nodes":[{"id","type",…}],"edges":[{"from","to","branch"?}]}.
A node's value is known downstream by its id. Prompts are Liquid ({{ input.text }}); when, items, value, input and until are CEL.
- input {fields?:[{name,type:"text"|"number"|"list"|"files",default?}]}: the run's input. A files field takes a glob and gives [{path,text}].
- agent {prompt,model?,preset?,schema?}: text, or an object with a JSON Schema. With "preset":"standard" it is a session with tools.
- map-agent {items,prompt,concurrency?, and the fields of agent}: a list. Its prompt has {{ item }} and {{ index }}.
- condition {when}: its edges need "branch":"true" or "false".
- merge {}: a list of its live inputs. Any other node is skipped when one of its inputs is.
- approval {message?,value?}: waits for a person. An edge with "branch":"rejected" is for a refusal.
- command {command,env?,stdin?}: {exitCode,stdout,stderr}. Values go in env or stdin (Liquid), never in the command.
- subflow {flow,input?,until?,maxRounds?}: the outputs of a stored flow, or of one under the top-level "subflows":{key:flow}. until sees them as last.
- output {value?}: a named result; by default, the value of its one input.
Any node takes timeoutSeconds, retries and onError ("stop", "continue", or "branch" with edges of "branch":"error"). No cycles.`

function describeFlows(flows: FlowStore): string {
  const lines = flows.list().map(({ id, name, description }) => {
    const fields = flows.get(id).definition.nodes.flatMap(node => (node.type === 'input' ? (node.fields ?? []) : []))
    const input = fields.map(field => `${field.name} (${field.type})`).join(', ')
    return `- ${name} [${id}]${description ? `: ${description}` : ''}${input && ` Input: ${input}`}`
  })
  return lines.join('\n') || 'There are no flows yet.'
}

function describeResult({ id, name, status, failure, outputs, usage }: FlowResult): string {
  const isHeld = status === 'waiting' || status === 'interrupted'
  const state = isHeld ? 'waits for a person, in the Flow tab' : status
  const values = Object.entries(outputs).map(([node, value]) => {
    const text = typeof value === 'string' ? value : JSON.stringify(value)
    const cut = text.length > SHOWN_OUTPUT_CHARS ? '… (cut here; the Flow tab has all of it)' : ''
    return `${node}: ${text.slice(0, SHOWN_OUTPUT_CHARS)}${cut}`
  })
  return [`"${name}" ${state} (run ${id}, ${totalTokens(usage)} tokens).`, failure ?? [], values].flat().join('\n')
}

/** `NAME`, then a JSON object, or plain text for the first field. The longest name that fits wins. */
function requestOf(flows: FlowStore, line: string): RunRequest {
  const [match] = flows
    .list()
    .flatMap(({ id, name }) => [name, id].map(spelling => ({ id, spelling })))
    .filter(({ spelling }) => `${line.toLowerCase().replace(/\s/g, ' ')} `.startsWith(`${spelling.toLowerCase()} `))
    .sort((a, b) => b.spelling.length - a.spelling.length)
  if (!match) throw new Error(`No flow is named like that.\n${describeFlows(flows)}`)
  const rest = line.slice(match.spelling.length).trim()
  if (rest.startsWith('{')) return { id: match.id, input: parseOrRefuse(FlowValue, JSON.parse(rest), 'The input') }
  const field = flows.get(match.id).definition.nodes.find(node => node.type === 'input')?.fields?.[0]
  const value = field?.type === 'number' ? Number(rest) : field?.type === 'list' ? rest.split('\n') : rest
  return { id: match.id, input: rest ? { [field?.name ?? 'text']: value } : {} }
}

/** Gives the functions that withdraw them. */
export function addToChat(ctx: Context, { flows, draft, runFlow }: ChatServices): (() => void)[] {
  const command = (ctx.get('commands') as Commands | undefined)?.register({
    name: 'flow',
    description: 'Run a flow in this session’s folder, or list the flows',
    input: { hint: '[name] [text or JSON input]' },
    async handler({ agent, rawInput }) {
      try {
        if (!rawInput.trim()) return { kind: 'success', text: describeFlows(flows) }
        // The run must outlive the command, whose request ends when the page is reloaded.
        const running = runFlow(
          { ...requestOf(flows, rawInput.trim()), sessionId: agent.id },
          new AbortController().signal,
        )
        const result = await Promise.race([running, sleep(COMMAND_WAIT_MS, undefined, { ref: false })])
        if (!result) return { kind: 'success', text: 'The flow is running. Follow it, or stop it, in the Flow tab.' }
        return { kind: result.status === 'failed' ? 'error' : 'success', text: describeResult(result) }
      } catch (error) {
        return { kind: 'error', text: messageOf(error) }
      }
    },
  })

  return [
    ...(command ? [command] : []),
    addAgentTool(ctx, {
      name: 'works_flow_list',
      description:
        "Lists the user's flows (saved agent workflows) and gives the flow format. With id, gives that flow.",
      parameters: z.object({ id: z.string().optional() }),
      run: ({ id }) => `${id ? JSON.stringify(fileOf(flows, id)) : describeFlows(flows)}\n\n${FORMAT}`,
    }),
    addAgentTool(ctx, {
      name: 'works_flow_draft',
      description:
        "Saves a flow (an agent workflow) and puts it on the user's canvas. Call works_flow_list first, for the format.",
      parameters: z.object({
        flow: z.looseObject({}).describe('The flow.'),
        id: z.string().optional().describe('A flow to replace. Its earlier versions are kept.'),
      }),
      async run({ flow, id }, { agent }) {
        const saved = await draft(parseOrRefuse(FlowBundle, { schemaVersion: 1, ...flow }, 'The flow'), id)
        if (agent) flows.setFocus(agent.id, saved.id)
        const done = `Saved "${saved.name}" as ${saved.id}. The user will find it on the canvas, in the Flow tab beside Chat.`
        if (saved.problems.length === 0) return done
        const advice = 'Mend them by calling again with this id. Only the user can authorise a command.'
        return `${done}\nIt has problems. ${advice}\n${listProblems(saved.problems)}`
      },
    }),
    addAgentTool(ctx, {
      name: 'works_flow_run',
      description: "Runs a saved flow in this session's folder, with this session's permission, and gives its outputs.",
      parameters: z.object({ id: z.string().describe('Its id or name.'), input: z.looseObject({}).optional() }),
      async run({ id, input }, { agent, signal }) {
        if (!agent) throw new Error('A flow can be run only from a session.')
        // Unattended, so that its sessions can neither ask for more permission nor start further flows.
        const request = {
          id,
          input: parseOrRefuse(FlowValue, input ?? {}, 'The input'),
          sessionId: agent.id,
          unattended: true,
        }
        return describeResult(await runFlow(request, signal))
      },
    }),
  ]
}
