/** The `fetch` that the vendors' SDKs are given. It honours HTTPS_PROXY, HTTP_PROXY and NO_PROXY. */
import { EnvHttpProxyAgent, fetch as undiciFetch } from 'undici'

const dispatcher = new EnvHttpProxyAgent({ maxResponseSize: 8 * 1024 * 1024, keepAliveTimeout: 30_000 })

export async function judgeFetch(input: string | URL | Request, init?: RequestInit): Promise<Response> {
  // This copy of undici does not know Node's own Request class.
  const request = new Request(input, init)
  const response = await undiciFetch(request.url, {
    method: request.method,
    headers: [...request.headers],
    body: await request.arrayBuffer(),
    // The copy in `request` follows the caller's signal only until it is collected.
    signal: init?.signal ?? request.signal,
    // A redirect would carry the session's text to an address that the user never named.
    redirect: 'manual',
    dispatcher,
  })
  return response as Response
}
