/** Routes for tasks. */
import * as z from 'zod'
import { invalid, parseRequest } from '../../domain/errors.ts'
import { readTaskRequest } from '../../domain/task-request.ts'
import { type App, type Call, readJson, type Server, untilClosed } from './context.ts'
import { streamEvents } from './events.ts'
import { rejoinOrStart } from './resends.ts'

const MAX_KEY_CHARS = 255

const Following = z.object({
  stream: z.stringbool().default(false),
  starting_after: z.coerce.number().int().min(-1).default(-1),
})

export function addResponseRoutes(app: App, { runner, responses }: Server): void {
  function ownId(call: Call): string {
    const id = call.req.param('id')!
    responses.sessionOf(id, call.var.client)
    return id
  }

  const stream = (call: Call, id: string, from: number) =>
    streamEvents(call, from, async (send, signal) => {
      for await (const event of runner.follow(id, from, signal)) await send(event)
    })

  /** Apart from the wait for the result, which then holds none of the body. */
  async function start(call: Call) {
    const key = call.req.header('Idempotency-Key') || undefined
    if (key && key.length > MAX_KEY_CHARS) throw invalid('Idempotency-Key', `the limit is ${MAX_KEY_CHARS} characters`)
    const body = await readJson(call)
    const request = readTaskRequest(body)
    const begin = () => runner.start(call.var, request, key)
    return {
      id: await (key ? begin() : rejoinOrStart(call, body, begin)),
      isStreamed: request.stream,
      isBackground: request.background,
    }
  }

  app.post('/v1/responses', async call => {
    const { id, isStreamed, isBackground } = await start(call)
    // A repeated key may lead to a response that has been deleted, which must be said before a stream opens.
    if (!runner.tasks.has(id)) await runner.read(id)
    if (isStreamed) return stream(call, id, 0)
    return call.json(await (isBackground ? runner.read(id) : runner.result(id, untilClosed(call))))
  })

  app.get('/v1/responses/:id', async call => {
    const id = ownId(call)
    const query = parseRequest(Following, { starting_after: call.req.header('Last-Event-ID'), ...call.req.query() })
    return query.stream ? stream(call, id, query.starting_after + 1) : call.json(await runner.read(id))
  })

  app.get('/v1/responses/:id/input_items', call => {
    return call.json({ object: 'list', data: responses.inputItems(ownId(call)), has_more: false })
  })

  app.post('/v1/responses/:id/cancel', async call => call.json(await runner.cancel(ownId(call))))

  app.delete('/v1/responses/:id', call => {
    const id = ownId(call)
    responses.delete(id)
    return call.json({ id, object: 'response', deleted: true })
  })
}
