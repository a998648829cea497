/** `fetch` for our own outside requests. It honours HTTPS_PROXY, HTTP_PROXY and NO_PROXY. Load it with `import()`. */
import { EnvHttpProxyAgent, fetch } from 'undici'

export interface FetchRules extends Pick<EnvHttpProxyAgent.Options, 'bodyTimeout' | 'keepAliveTimeout'> {
  maxResponseSize: number
  /** None is followed: it would carry the headers and the body to an address that the user never named. */
  redirect: 'manual' | 'error'
}

export function proxyFetch({ redirect, ...limits }: FetchRules) {
  const dispatcher = new EnvHttpProxyAgent(limits)
  return async (input: string | URL | Request, init?: RequestInit): Promise<Response> => {
    // This copy of undici does not know Node's own Request class.
    const request = new Request(input, init)
    const response = await fetch(request.url, {
      method: request.method,
      headers: [...request.headers],
      body: request.body && (await request.arrayBuffer()),
      // The copy in `request` follows the caller's signal only until it is collected.
      signal: init?.signal ?? request.signal,
      redirect,
      dispatcher,
    })
    return response as Response
  }
}
