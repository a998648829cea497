/** A loopback server that speaks OpenAI chat completions and Anthropic Messages, and answers by a script. */
import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import { anthropic } from './anthropic.ts'
import { openai } from './openai.ts'
import { sendJson, sendReply } from './reply.ts'
import type { Script, ScriptedRequest } from './types.ts'

export type { Reply, Script, ScriptedRequest, ToolCall } from './types.ts'

export interface ScriptedModel {
  /** Without a path. Any prefix may stand before `/chat/completions`, `/messages` and `/models`. */
  url: string
  /** May be replaced at any time. */
  script: Script
  /** In order of arrival. */
  requests: ScriptedRequest[]
  close(): Promise<void>
}

export interface ScriptedModelOptions {
  /** The ids that `GET /models` lists. Requests may name any model. */
  models?: string[]
  /** Switch off for a server that lives long or takes heavy load. */
  record?: boolean
}

const PROTOCOLS = { openai, anthropic }

async function readRequest(api: ScriptedRequest['api'], incoming: IncomingMessage): Promise<ScriptedRequest> {
  const body = (await json(incoming)) as Record<string, unknown>
  const { headers, url: path = '' } = incoming
  const { system, turns, tools } = PROTOCOLS[api].read(body)
  const said = (role: string) => turns.filter(turn => turn.role === role).map(turn => turn.text)
  const key = headers['x-api-key']?.toString() ?? headers.authorization?.replace(/^Bearer /, '')
  const conversation = { system, turns, tools, prompt: said('user').join('\n'), step: said('assistant').length }
  return { api, path, headers, body, key, model: String(body.model), ...conversation, state: 'open' }
}

export async function startScriptedModel(
  script: Script,
  { models = [], record = true }: ScriptedModelOptions = {},
): Promise<ScriptedModel> {
  async function handle(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const route = `${incoming.method} ${incoming.url?.split('?')[0]}`
    if (/^GET .*\/models$/.test(route)) {
      return sendJson(response, 200, { object: 'list', data: models.map(id => ({ id, object: 'model' })) })
    }
    if (!/^POST .*\/(?:chat\/completions|messages)$/.test(route)) {
      return sendJson(response, 404, openai.error(404, `Nothing is served at ${route}`))
    }
    const request = await readRequest(route.endsWith('/messages') ? 'anthropic' : 'openai', incoming)
    if (record) model.requests.push(request)
    response.once('close', () => (request.state = response.writableEnded ? 'answered' : 'aborted'))
    const reply = await model.script(request)
    await sendReply(response, PROTOCOLS[request.api], request, typeof reply === 'string' ? { text: reply } : reply)
  }

  const server = createServer((incoming, response) => {
    handle(incoming, response).catch((error: unknown) => {
      if (response.headersSent) response.destroy()
      else sendJson(response, 400, openai.error(400, `The script failed: ${String(error)}`))
    })
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const model: ScriptedModel = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    script,
    requests: [],
    async close() {
      const closed = once(server.close(), 'close')
      server.closeAllConnections()
      await closed
    },
  }
  return model
}
