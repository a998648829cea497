/** Routes for sessions. */
import * as z from 'zod'
import { parseRequest } from '../../domain/errors.ts'
import { answerOf, containerOf, seconds } from '../../domain/wire.ts'
import type { SessionRecord } from '../stores/sessions.ts'
import type { App, Call, Server } from './context.ts'

const Listing = z.object({
  limit: z.coerce.number().int().min(1).max(100).default(20),
  cursor: z
    .string()
    .regex(/^\d{0,15}$/, 'expected the next_cursor of an earlier page')
    .transform(Number)
    .optional(),
  harness: z.string().optional(),
})

export const ownSession = ({ sessions }: Server, call: Call): SessionRecord =>
  sessions.get(call.req.param('id')!, call.var.client)

const wireSession = ({ id, harnessId, title, status, createdAt, updatedAt }: SessionRecord) => ({
  id,
  object: 'session',
  harness_id: harnessId,
  container_id: containerOf(id),
  title,
  status,
  created_at: seconds(createdAt),
  updated_at: seconds(updatedAt),
})

export function turnsOf({ responses, runner }: Server, session: SessionRecord) {
  const turns = responses.turns(session.id).map(async ({ id, prompt }) => {
    const { status, model, created_at, output, usage, error } = await runner.read(id)
    return {
      id,
      response_id: id,
      status,
      model,
      created_at,
      input: prompt,
      output_text: answerOf(output),
      usage,
      error,
    }
  })
  return Promise.all(turns)
}

export function addSessionRoutes(app: App, server: Server): void {
  const { sessions, responses, runner } = server

  // A client that polls a session must see the end of a task whose host has died.
  app.get('/v1/sessions/*', (_call, next) => runner.recover().then(next))

  app.get('/v1/sessions', call => {
    const page = sessions.page(call.var.client, parseRequest(Listing, call.req.query()))
    return call.json({ sessions: page.sessions.map(wireSession), next_cursor: page.next?.toString() ?? null })
  })

  app.get('/v1/sessions/:id', call => call.json(wireSession(ownSession(server, call))))

  app.get('/v1/sessions/:id/turns', async call => call.json({ turns: await turnsOf(server, ownSession(server, call)) }))

  app.post('/v1/sessions/:id/cancel', async call => {
    const running = responses.runningIn(ownSession(server, call).id)
    if (running) await runner.cancel(running.id)
    return call.json(wireSession(ownSession(server, call)))
  })

  app.on('DELETE', ['/v1/sessions/:id', '/v1/traces/:id'], async call => {
    const session = ownSession(server, call)
    await runner.deleteSession(session)
    return call.json({ id: session.id, object: 'session', deleted: true })
  })
}
