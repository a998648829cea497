/** The protocol over HTTP: what holds for every request, discovery, and the other routes. */
import { WorksError } from '@dsh-works/core'
import { Hono } from 'hono'
import manifest from '../../../package.json' with { type: 'json' }
import { Refusal } from '../../domain/errors.ts'
import { VERSION } from '../../domain/wire.ts'
import { hashOf } from '../stores/tokens.ts'
import { logged } from '../tasks/outcome.ts'
import { type App, type Call, discardBody, type Env, type Server } from './context.ts'
import { addFileRoutes } from './files.ts'
import { addHarnessRoutes } from './harnesses.ts'
import { addResponseRoutes } from './responses.ts'
import { addSessionRoutes } from './sessions.ts'
import { addSharingRoutes } from './sharing.ts'

/** The client of a token that was given in this variable. */
const GIVEN_CLIENT = 'UHP_TOKEN'

const CAPABILITIES =
  'streaming sessions cancellation files_input files_output session_listing harness_management session_sharing idempotency'

const DISCOVERY = {
  object: 'uhp.discovery',
  protocol: 'uhp',
  versions: [VERSION],
  default_version: VERSION,
  conformance_class: 'full',
  capabilities: Object.fromEntries(CAPABILITIES.split(' ').map(name => [name, true])),
  implementation: { name: 'DSH Works UHP', version: manifest.version },
}

async function refuse(call: Call, error: Error): Promise<Response> {
  let refusal: Refusal
  if (error instanceof Refusal) refusal = error
  else if (error instanceof WorksError && error.code === 'conflict')
    refusal = new Refusal('dshworks_conflict', error.message)
  else {
    const hasLeft = call.env.incoming.socket.destroyed
    refusal = new Refusal('dshworks_internal', "The server failed. The cause is in the host's log.", {
      detail: hasLeft ? null : logged(error),
    })
  }
  const { status, body } = refusal
  if (status === 413) await discardBody(call)
  if (status === 401) call.header('WWW-Authenticate', 'Bearer')
  // OpenAI's SDKs repeat a 409 or a 5xx with no idempotency key. Only a 503 is sure to have started nothing.
  if (status === 503) call.header('Retry-After', '2')
  else call.header('X-Should-Retry', 'false')
  return call.json({ error: body }, status)
}

/** `givenToken` is accepted beside the stored ones. */
export function createApp(server: Server, givenToken: string | undefined): App {
  const app = new Hono<Env>()
  const givenHash = givenToken && hashOf(givenToken)
  const clientOf = (hash: string) => (hash === givenHash ? GIVEN_CLIENT : server.tokens.clientOf(hash))

  app.onError((error, call) => refuse(call, error))
  app.notFound(call => refuse(call, new Refusal('dshworks_not_found', 'Nothing is served for that method and path.')))

  app.use((call, next) => {
    if ((call.req.header('UHP-Version') ?? VERSION) === VERSION) return next()
    const detail = { supported: [VERSION] }
    throw new Refusal('unsupported_protocol_version', `This server speaks UHP ${VERSION} only.`, { detail })
  })

  app.get('/v1/uhp', call => call.json(DISCOVERY))

  app.use('/v1/*', (call, next) => {
    const header = call.req.header('Authorization')
    if (!header) throw new Refusal('missing_credential', 'Send a token, as "Authorization: Bearer <token>".')
    const token = /^Bearer +(\S+)$/i.exec(header)?.[1] ?? ''
    const hash = hashOf(token)
    const client = clientOf(hash)
    if (!client) throw new Refusal('invalid_credential', 'That token is not known, or was revoked.')
    call.set('client', client)
    call.set('token', token)
    call.set('origin', new URL(call.req.url).origin)
    call.set('isAuthorised', () => clientOf(hash) !== undefined)
    return next()
  })

  for (const add of [addHarnessRoutes, addResponseRoutes, addSessionRoutes, addFileRoutes, addSharingRoutes])
    add(app, server)
  return app
}
