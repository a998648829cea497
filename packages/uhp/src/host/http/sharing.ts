/** Read-only links to a session. Whoever has one sees what was asked and answered, redacted; no tool output and no file. */
import { createRedactor } from '@dsh-works/kit/host'
import { accepts } from 'hono/accepts'
import { html } from 'hono/html'
import * as z from 'zod'
import { parseRequest, Refusal } from '../../domain/errors.ts'
import { newId } from '../../domain/wire.ts'
import { type App, type Call, readJson, type Server } from './context.ts'
import { ownSession, turnsOf } from './sessions.ts'

const Wish = z.object({ enabled: z.boolean().default(true) })

interface View {
  title: string
  turns: { input: string; output_text: string; status: string; model: string }[]
}

const page = ({ title, turns }: View) =>
  html`<!doctype html>
    <meta charset="utf-8" />
    <meta name="viewport" content="width=device-width" />
    <meta name="color-scheme" content="light dark" />
    <title>${title}</title>
    <style>
      body {
        max-width: 46rem;
        margin: 2rem auto;
        padding: 0 1rem;
        font: 15px/1.6 system-ui;
      }
      h1 {
        font-size: 1.2rem;
      }
      p {
        white-space: pre-wrap;
        overflow-wrap: anywhere;
      }
      .asked {
        margin-top: 2rem;
        padding: 0.6rem 1rem;
        border-radius: 12px;
        background: #8882;
      }
      small {
        opacity: 0.7;
      }
    </style>
    <h1>${title}</h1>
    ${turns.map(
      turn =>
        html`<p class="asked">${turn.input}</p>
          <p>${turn.output_text}</p>
          <small>${turn.model} · ${turn.status}</small>`,
    )}`

export function addSharingRoutes(app: App, server: Server): void {
  const { ctx, sessions } = server

  function answer(call: Call) {
    const { id, shareId } = ownSession(server, call)
    const url = shareId && `${call.var.origin}/share/${shareId}`
    return call.json({ id: shareId, object: 'session.share', session_id: id, enabled: shareId !== null, url })
  }

  app.get('/v1/sessions/:id/share', call => {
    if (!ownSession(server, call).shareId) throw new Refusal('dshworks_not_found', 'That session is not shared.')
    return answer(call)
  })

  app.post('/v1/sessions/:id/share', async call => {
    const { enabled } = parseRequest(Wish, await readJson(call))
    const { id, shareId } = ownSession(server, call)
    sessions.setShare(id, enabled ? (shareId ?? newId('share_')) : null)
    return answer(call)
  })

  app.delete('/v1/sessions/:id/share', call => {
    sessions.setShare(ownSession(server, call).id, null)
    return answer(call)
  })

  app.get('/share/:id', async call => {
    const session = sessions.shared(call.req.param('id'))
    const turns = (await turnsOf(server, session)).map(({ input, output_text, status, model, created_at }) => {
      return { input, output_text, status, model, created_at }
    })
    const view = (await createRedactor(ctx)).value({ object: 'session.view', title: session.title, turns })
    const json = 'application/json'
    const wanted = accepts(call, { header: 'Accept', supports: ['text/html', json], default: json })
    return wanted === json ? call.json(view) : call.html(page(view))
  })
}
