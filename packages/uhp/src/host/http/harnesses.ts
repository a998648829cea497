/** Routes for harnesses and models. A harness's source folder is the operator's: it is neither shown nor set here. */
import { once } from 'node:events'
import type { Catalog } from '@dsh-works/kit'
import { listCatalog } from '@dsh-works/kit/host'
import { invalid, parseRequest, Refusal } from '../../domain/errors.ts'
import { BASE, configFields, HarnessConfig } from '../../domain/harness.ts'
import { MAX_FEED_TASKS } from '../../domain/limits.ts'
import { defaultName, findOffer, offersOf } from '../../domain/models.ts'
import type { Harness } from '../stores/harnesses.ts'
import type { Task } from '../tasks/task.ts'
import { type App, type Call, readJson, type Server } from './context.ts'
import { streamEvents } from './events.ts'

function modelsOf(catalog: Catalog, chosen?: string) {
  const offers = offersOf(catalog)
  const name = defaultName(catalog, chosen)
  const usual = findOffer(offers, name)
  const models = offers.map(({ id, label, available, ref }) => {
    return { id, object: 'model', label, backend: BASE, owned_by: ref.provider, available, default: id === usual?.id }
  })
  return { default: usual?.id ?? name, models }
}

/** `known` is the base of the harness that is being replaced. */
async function readConfig(call: Call, known?: string): Promise<HarnessConfig> {
  const body = await readJson(call)
  // An empty body, as a failed export leaves, must not wipe a harness.
  const base = body.base ?? (Object.keys(body).length > 0 && known)
  if (typeof base !== 'string') throw invalid('base', `expected "${BASE}"`)
  if (base !== BASE) {
    throw new Refusal('unsupported_base', `The only base here is "${BASE}".`, {
      param: 'base',
      detail: { supported: [BASE] },
    })
  }
  return parseRequest(HarnessConfig, configFields(body))
}

export function addHarnessRoutes(app: App, { ctx, harnesses, runner }: Server): void {
  const visible = (call: Call) => harnesses.get(call.req.param('id'), call.var.client)

  function own(call: Call): Harness {
    const harness = visible(call)
    if (harness.client) return harness
    throw new Refusal(
      'insufficient_scope',
      'Every client shares that harness, so it is changed on the settings page only.',
    )
  }

  const wireHarness = (harness: Harness) => ({
    id: harness.id,
    object: 'harness',
    base: BASE,
    baseLabel: 'DeepSeek Harness',
    ...harness.config,
    defaultModel: harness.config.defaultModel || undefined,
    skills: harnesses.skills(harness),
    createdAt: harness.createdAt,
  })

  app.get('/v1/models', async call => {
    const backend = modelsOf(await listCatalog(ctx))
    // OpenAI's clients read `data`.
    return call.json({ backends: { [BASE]: backend }, object: 'list', data: backend.models })
  })

  app.get('/v1/harnesses', call => call.json({ harnesses: harnesses.list(call.var.client).map(wireHarness) }))

  app.post('/v1/harnesses', async call =>
    call.json(wireHarness(await harnesses.create(call.var.client, await readConfig(call)))),
  )

  app.get('/v1/harnesses/:id', call => call.json(wireHarness(visible(call))))

  app.put('/v1/harnesses/:id', async call => {
    own(call)
    const config = await readConfig(call, BASE)
    // Read again: a slow body must not undo what the settings page did in the meantime.
    const harness = own(call)
    return call.json(wireHarness(await harnesses.replace(harness, config, harness.source)))
  })

  app.delete('/v1/harnesses/:id', async call => {
    const harness = own(call)
    await harnesses.delete(harness)
    return call.json({ id: harness.id, object: 'harness', deleted: true })
  })

  app.get('/v1/harnesses/:id/models', async call => {
    const { id, config } = visible(call)
    return call.json({ harness_id: id, backend: BASE, ...modelsOf(await listCatalog(ctx), config.defaultModel) })
  })

  app.get('/v1/harnesses/:id/skills/:name/files', call => {
    const skill = harnesses.skills(visible(call)).find(({ name }) => name === call.req.param('name'))
    if (!skill) throw new Refusal('dshworks_not_found', 'That harness has no such skill.')
    return call.json({ files: skill.files })
  })

  // The caller's tasks on this harness, each from its start: those that run now, and those to come.
  app.get('/v1/harnesses/:id/events', call => {
    const { id } = visible(call)
    return streamEvents(call, 0, async (send, signal) => {
      let unsent = 0
      async function relay(task: Task): Promise<void> {
        const { session, head } = task
        if (session.harnessId !== id || session.client !== call.var.client) return
        if (!call.var.isAuthorised() || ++unsent > MAX_FEED_TASKS) return void call.env.outgoing.destroy()
        for await (const event of task.follow(0, signal))
          await send({ ...event, response_id: head.id, session_id: session.id })
        unsent--
      }
      // It fails only when the client has gone.
      const onTask = (task: Task) => void relay(task).catch(() => {})
      runner.tasks.forEach(onTask)
      runner.starts.on('task', onTask)
      if (!signal.aborted) await once(signal, 'abort')
      runner.starts.off('task', onTask)
    })
  })
}
