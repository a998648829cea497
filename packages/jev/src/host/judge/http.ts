/** The `fetch` that the vendors' SDKs are given. */
import { proxyFetch } from '@dsh-works/kit/host/proxy-fetch'

export const judgeFetch = proxyFetch({ maxResponseSize: 8 * 1024 * 1024, keepAliveTimeout: 30_000, redirect: 'manual' })
