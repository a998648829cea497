/** From a request to a run that is ready to start, or to a refusal that names the cause. */
import { statSync } from 'node:fs'
import { isAbsolute } from 'node:path'
import { type FlowBundle, isFlowRunOver, NO_USAGE, WorksError } from '@dsh-works/core'
import { type Context, createRedactor } from '@dsh-works/kit/host'
import type { Problem, RunRequest } from '../api.ts'
import { problemText } from '../domain/check.ts'
import { Graph } from '../domain/graph.ts'
import { fitInput } from '../domain/nodes/input.ts'
import { staleNodes } from '../domain/stale.ts'
import { type FlowStore, newId } from './flow-store.ts'
import { bundleOf, readFlowFile } from './library.ts'
import { placeOf } from './place.ts'
import { defaultModel, problemsOf } from './problems.ts'
import type { RunRecord, RunStore, StoredPlan } from './run-store.ts'
import type { NewRun } from './runner.ts'

const SHOWN_PROBLEMS = 10

export function listProblems(problems: Problem[]): string {
  const more = problems.length - SHOWN_PROBLEMS
  const lines = [...problems.slice(0, SHOWN_PROBLEMS).map(problemText), ...(more > 0 ? [`and ${more} more`] : [])]
  return lines.map(line => `- ${line}`).join('\n')
}

const refusal = (message: string) => new WorksError('invalid', message)

export class Planner {
  private readonly ctx: Context
  private readonly flows: FlowStore
  private readonly runs: RunStore

  constructor(ctx: Context, flows: FlowStore, runs: RunStore) {
    this.ctx = ctx
    this.flows = flows
    this.runs = runs
  }

  /** `authorised` is for the flow's own commands. A stored subflow has its own list, and one in a file has none. */
  problems(flow: FlowBundle, authorised: string[] | 'all', settings: Pick<RunRequest, 'model' | 'only'> = {}) {
    const stored = (key: string) => (Object.hasOwn(flow.subflows ?? {}, key) ? undefined : this.flows.find(key))
    return problemsOf(this.ctx, bundleOf(this.flows, flow), {
      only: settings.only,
      model: settings.model ?? flow.model ?? defaultModel(this.ctx),
      authorised: key => (key === undefined || authorised === 'all' ? authorised : (stored(key)?.authorised ?? [])),
    })
  }

  stale(record: RunRecord, now: Omit<StoredPlan, 'input'>): Set<string> {
    return staleNodes({ ...this.runs.plan(record), step: id => record.steps.find(id) }, now)
  }

  async plan(request: RunRequest): Promise<NewRun> {
    const { id, file, definition, sessionId, from, only } = request
    if ([id, file, definition].filter(Boolean).length > 1) throw refusal('Give only one of id, file and definition.')
    const earlier = from === undefined ? undefined : this.earlierRun(from, request)
    const before = earlier && this.runs.plan(earlier)
    const stored = id === undefined ? undefined : this.flows.get(id)
    const flow = stored?.definition ?? definition ?? (file ? await readFlowFile(file) : before?.bundle)
    if (!flow) throw refusal('Give the id of a flow, a file or a definition.')

    const isRepeat = flow === before?.bundle
    // A graph that has run before had its commands authorised then, but a run of one node only those that it needed.
    const wasAuthorised = isRepeat && [undefined, only].includes(earlier?.run.only)
    const authorised = request.allowCommands || wasAuthorised ? 'all' : (stored?.authorised ?? [])
    const inherited = flow.model === before?.bundle.model ? earlier?.run.model : undefined
    const model = request.model ?? inherited ?? flow.model ?? defaultModel(this.ctx)
    const problems = await this.problems(flow, authorised, { model, only })
    if (problems.length > 0) throw refusal(`"${flow.name}" cannot run:\n${listProblems(problems)}`)

    const input = before ? before.input : (request.input ?? {})
    const pins = request.pins ?? (isRepeat ? before.pins : {})
    const inputNode = flow.nodes.find(node => node.type === 'input')
    if (inputNode && !Object.hasOwn(pins, inputNode.id)) fitInput(inputNode.fields, input)
    const { cwd, permission } = earlier?.run ?? (await this.place(request, stored?.cwd))
    if (!isAbsolute(cwd) || !statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
      throw refusal(`The working directory must be the full path of a folder, and "${cwd}" is not.`)
    }

    const plan = (await createRedactor(this.ctx)).withoutKeys({ bundle: bundleOf(this.flows, flow), input, pins })
    const flowId = stored?.id ?? (isRepeat ? earlier?.run.flowId : undefined)
    if (sessionId && stored) this.flows.setFocus(sessionId, stored.id)
    return {
      plan,
      seed: earlier && (steps => steps.reuse(earlier.steps, this.reusable(earlier, plan, only))),
      run: {
        id: newId(),
        flowId,
        name: plan.bundle.name,
        status: 'running',
        cwd,
        permission,
        model,
        from,
        only,
        unattended: request.unattended ?? earlier?.run.unattended ?? false,
        tokenCap: request.tokenCap ?? (isRepeat ? earlier?.run.tokenCap : flow.tokenCap),
        usage: NO_USAGE,
        createdAt: new Date().toISOString(),
      },
    }
  }

  private earlierRun(id: string, request: RunRequest): RunRecord {
    const record = this.runs.get(id)
    if (!isFlowRunOver(record.run)) throw new WorksError('conflict', 'That run is not over. Stop it first.')
    if ([request.input, request.cwd, request.permission, request.sessionId].every(given => given === undefined))
      return record
    throw refusal('A run that continues another keeps its input, working directory and permission.')
  }

  private async place({ sessionId, cwd, permission }: RunRequest, ofFlow: string | undefined) {
    const place = await placeOf(this.ctx, sessionId)
    if (!sessionId) return { cwd: cwd ?? ofFlow ?? place.cwd, permission: permission ?? place.permission }
    if (cwd ?? permission) throw refusal("A run from a session has that session's working directory and permission.")
    return place
  }

  private reusable(earlier: RunRecord, plan: StoredPlan, only: string | undefined): string[] {
    const stale = this.stale(earlier, plan)
    const redone = new Graph(plan.bundle).withDownstream(only === undefined ? [] : [only])
    return plan.bundle.nodes.map(({ id }) => id).filter(id => !stale.has(id) && !redone.has(id))
  }
}
