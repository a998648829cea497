/** Decides whether a request becomes a task, and stores it before any work starts. */
import type { SessionId } from '@deepseek-ai/dsh-session'
import { modelName, Redactor } from '@dsh-works/core'
import { type Context, createRedactor } from '@dsh-works/kit/host'
import { listModels, listPresets } from '@dsh-works/kit/host/models/catalog'
import { budgetsOf } from '../../domain/budgets.ts'
import { Refusal } from '../../domain/errors.ts'
import { chooseModel, defaultName } from '../../domain/models.ts'
import type { TaskRequest } from '../../domain/task-request.ts'
import { newId, type ResponseHead, seconds } from '../../domain/wire.ts'
import type { Host } from '../stores/index.ts'
import { secretsOf, unmask } from '../stores/mcp-secrets.ts'
import { resolveInputs } from './inputs.ts'
import { Task } from './task.ts'
import type { Plan } from './work.ts'

export interface Caller {
  client: string
  token: string
  /** This server, as the caller reached it. */
  origin: string
}

const TITLE_CHARS = 80
/** The user's own default preset may lack skills, or run tools outside the sandbox. */
const PRESET = 'standard'
/** What the server says in `metadata` must not be confused with a client's field of the same name. */
const RESERVED_METADATA = /^(?:warnings|usage_partial|reasoning_effort_dropped|requested_model|model_fallback.*)$/

const titleOf = (prompt: string): string =>
  prompt
    .trimStart()
    .slice(0, 10 * TITLE_CHARS)
    .replace(/\s+/g, ' ')
    .slice(0, TITLE_CHARS)
    .trim()
    .toWellFormed() || 'Files'

/** It comes with DSH, so once it is found it stays. Listing the presets parses every one of them. */
let foundPreset: string | undefined
const presetOf = async (ctx: Context) => (foundPreset ??= (await listPresets(ctx)).find(({ id }) => id === PRESET)?.id)

function continued({ responses, sessions }: Host, { client }: Caller, request: TaskRequest) {
  if (!request.previous_response_id) return undefined
  return sessions.get(responses.sessionOf(request.previous_response_id, client, 'previous_response_id'), client)
}

/** Checks all that takes time to check. It gives the step that stores the task, to be run in a transaction. */
export async function admit(
  host: Host,
  caller: Caller,
  request: TaskRequest,
): Promise<() => { task: Task; plan: Plan }> {
  const { ctx, harnesses, responses, sessions } = host
  const earlier = continued(host, caller, request)
  const harness = harnesses.get(request.metadata?.harness_id || earlier?.harnessId, caller.client)
  if (earlier && earlier.harnessId !== harness.id) {
    throw new Refusal('harness_mismatch', 'That session belongs to another harness.', { param: 'metadata.harness_id' })
  }
  const { config } = harness
  const skills = harnesses.skills(harness)
  const enabled = config.mcpServers.filter(server => server.enabled)
  const [catalog, preset, redactor, servers] = await Promise.all([
    listModels(ctx),
    presetOf(ctx),
    createRedactor(ctx),
    unmask(ctx, enabled, harness.secretsRef),
  ])
  const model = request.model || defaultName(catalog, config.defaultModel)
  const ref = chooseModel(catalog, model)
  const { warnings, ...budgets } = budgetsOf(request, harness)
  const plan: Plan = {
    harness,
    skills,
    servers,
    redactor,
    target: { ...ref, preset },
    prompt: request.prompt,
    instructions: request.instructions,
    inputs: await resolveInputs(host, caller.client, request.attachments, ref),
    ...budgets,
    maxOutputTokens: request.max_output_tokens ?? undefined,
  }
  const scrub = scrubberOf(redactor, [caller.token, ...secretsOf(servers)])

  return () => {
    const prompt = scrub(request.prompt)
    const title = titleOf(prompt)
    // Looked up again: it may have been deleted in the meantime.
    const session = continued(host, caller, request) ?? sessions.create(caller.client, harness.id, title)
    if (responses.runningIn(session.id) || ctx.get('agents')?.get(session.dshId as SessionId)?.status === 'running') {
      throw new Refusal('session_busy', 'A task is already running in that session.')
    }
    const own = Object.entries(scrub(request.metadata ?? {})).filter(([name]) => !RESERVED_METADATA.test(name))
    const head: ResponseHead = {
      id: newId('resp_'),
      object: 'response',
      created_at: seconds(Date.now()),
      status: 'in_progress',
      error: null,
      incomplete_details: null,
      previous_response_id: request.previous_response_id || null,
      model,
      store: request.store ?? true,
      background: request.background ?? false,
      usage: null,
      metadata: {
        ...Object.fromEntries(own),
        session_id: session.id,
        harness_id: harness.id,
        dsh_model: modelName(ref),
        warnings: warnings.length > 0 ? warnings : undefined,
        ignored_fields: request.ignoredFields.length > 0 ? scrub(request.ignoredFields) : undefined,
      },
    }
    responses.add(head, host.owner.id, { title, prompt, items: scrub(request.items) })
    return { task: new Task(head, session, scrub), plan }
  }
}

/** Apart from `admit`, so that a running task does not keep the whole request alive through this function. */
function scrubberOf(redactor: Redactor, secrets: string[]) {
  const own = new Redactor({ secrets })
  return <Value>(value: Value): Value => own.withoutKeys(redactor.withoutKeys(value))
}
