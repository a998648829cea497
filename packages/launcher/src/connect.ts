/** Calls a running DSH's API from Node. */
import { randomUUID } from 'node:crypto'
import { messageOf, WorksError } from '@dsh-works/core'
import type { Transport } from '@dsh-works/kit'

async function send(url: URL, init: RequestInit): Promise<Response> {
  try {
    // A busy host may reset an idle connection just as it is used again, and a call that writes cannot be repeated.
    return await fetch(url, { ...init, headers: { ...init.headers, connection: 'close' }, redirect: 'manual' })
  } catch (error) {
    init.signal?.throwIfAborted()
    throw new WorksError(
      'unavailable',
      `No DSH answers at ${url.origin}: ${messageOf((error as Error).cause ?? error)}`,
    )
  }
}

/** Also shows that something answers there. Newer hosts print an address with a token, and give a cookie for it. */
async function logIn(url: URL): Promise<Record<string, string>> {
  const response = await send(url, {})
  await response.arrayBuffer()
  const cookies = response.headers.getSetCookie().map(cookie => cookie.split(';')[0])
  return cookies.length > 0 ? { cookie: cookies.join('; ') } : {}
}

function refusal(status: number, endpoint: string, origin: string): string {
  if (status === 401 || status === 403) {
    return `DSH at ${origin} refused the request. Give its whole address, as it printed it.`
  }
  if (status === 404) return `DSH at ${origin} does not serve ${endpoint}. Is that plugin installed there?`
  return `DSH at ${origin} answered ${endpoint} with HTTP ${status}.`
}

export async function connect(address: string): Promise<Transport> {
  const url = URL.parse(address)
  if (!url?.protocol.startsWith('http')) {
    throw new WorksError('invalid', `"${address}" is not an address such as http://127.0.0.1:3080.`)
  }
  const headers = { 'content-type': 'application/json', ...(await logIn(url)) }
  return async (endpoint, payload, signal) => {
    const body = JSON.stringify({ type: 'client-request', rpcId: randomUUID(), method: endpoint, payload })
    const response = await send(new URL(`/api/${endpoint}`, url), { method: 'POST', headers, body, signal })
    if (!response.ok) throw new WorksError('unavailable', refusal(response.status, endpoint, url.origin))
    return ((await response.json()) as { result: Awaited<ReturnType<Transport>> }).result
  }
}
