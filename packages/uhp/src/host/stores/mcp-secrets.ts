/** The tokens and headers of a harness's MCP servers. They are kept among DSH's credentials, and masked everywhere else. */
import { type Context, service } from '@dsh-works/kit/host'
import { invalid } from '../../domain/errors.ts'
import { MASK, type McpServer } from '../../domain/harness.ts'
import { newId } from '../../domain/wire.ts'

type Reference = Parameters<Context['credentials']['resolve']>[0]
type Secrets = Record<string, Pick<McpServer, 'auth' | 'headers'>>

const mapHeaders = (headers: McpServer['headers'], change: (value: string, name: string) => string) =>
  headers && Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, change(value, name)]))

/** A secret stays with its address, so that an edit cannot send it elsewhere. */
const placeOf = ({ name, url }: McpServer): string => `${name} ${url}`

/** Puts the secrets stored under `reference` in place of each mask. */
export async function unmask(ctx: Context, servers: McpServer[], reference: string | null): Promise<McpServer[]> {
  const stored = reference && (await service(ctx, 'credentials').resolve(reference as Reference))?.value
  const secrets = (stored ? JSON.parse(stored) : {}) as Secrets
  return servers.map(server => {
    const known = secrets[placeOf(server)]
    const reveal = (value: string, secret: string | undefined) => {
      if (value !== MASK) return value
      if (secret !== undefined) return secret
      throw invalid(
        'mcp_servers',
        `give the credentials of "${server.name}" again: none is stored for that name and URL`,
      )
    }
    const headers = mapHeaders(server.headers, (value, name) => reveal(value, known?.headers?.[name]))
    return { ...server, headers, auth: server.auth && reveal(server.auth, known?.auth) }
  })
}

/** Stores the secrets under a new reference, if there are any, and gives the servers without them. */
export async function mask(ctx: Context, servers: McpServer[]) {
  const holders = servers.filter(({ auth, headers = {} }) => auth || Object.keys(headers).length > 0)
  if (holders.length === 0) return { servers, reference: null }
  const reference = newId('uhp_mcp_')
  const secrets = holders.map(server => [placeOf(server), { auth: server.auth, headers: server.headers }])
  await service(ctx, 'credentials').set(reference as Reference, JSON.stringify(Object.fromEntries(secrets)))
  const hide = (server: McpServer) => ({
    ...server,
    auth: server.auth && MASK,
    headers: mapHeaders(server.headers, () => MASK),
  })
  return { servers: servers.map(hide), reference }
}

export async function forget(ctx: Context, reference: string | null | undefined): Promise<void> {
  if (reference) await service(ctx, 'credentials').unset(reference as Reference)
}

/** What a task's output must not repeat. A header such as `Accept` holds ordinary text. */
export const secretsOf = (servers: readonly McpServer[]): string[] =>
  servers
    .flatMap(({ auth = '', headers = {} }) => Object.entries({ ...headers, auth }))
    .filter(([name]) => /auth|key|token|secret|password|cookie/i.test(name))
    .map(([, value]) => value.replace(/^(?:Bearer|Basic) +/i, ''))
