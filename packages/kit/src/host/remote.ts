/** Serves a table of methods through DSH's gateway, so that the host's own trust check and login apply. */
import type { Context } from '@deepseek-ai/cordis'
import { Remote, TypertRemoteService } from '@deepseek-ai/dsh-typert-protocol'
import { messageOf, parseOrRefuse, WorksError } from '@dsh-works/core'
import type * as z from 'zod'
import type { Api, Reply } from '../api/method.ts'

export type Handlers<A extends Api> = {
  [Endpoint in keyof A]: (
    request: z.output<A[Endpoint]['request']>,
    signal: AbortSignal,
  ) => z.input<A[Endpoint]['result']> | Promise<z.input<A[Endpoint]['result']>>
}

type Method = (request: unknown, signal: AbortSignal) => Promise<Reply>

/** The gateway takes one service for each namespace, whose prototype has the methods, marked by `@Remote`. */
function serveNamespace(ctx: Context, namespace: string, methods: Map<string, Method>): void {
  class Namespace extends TypertRemoteService {
    constructor() {
      super(ctx, `works_${namespace.replaceAll('.', '_')}`, { namespace })
    }
  }
  const instance = new Namespace()
  for (const [name, method] of methods) {
    Object.defineProperty(Namespace.prototype, name, { value: method })
    const addInitializer = (initialize: (this: object) => void) => initialize.call(instance)
    const decorating = { kind: 'method', name, static: false, private: false, addInitializer }
    Remote(method, decorating as ClassMethodDecoratorContext<object, Method>)
  }
}

export function serve<A extends Api>(ctx: Context, api: A, handlers: () => Promise<Handlers<A>>): void {
  const namespaces = new Map<string, Map<string, Method>>()
  for (const [endpoint, schemas] of Object.entries(api)) {
    // The gateway reads these two parameter names from the function's source.
    const method: Method = async (request, signal) => {
      try {
        const handle = (await handlers())[endpoint] as (request: unknown, signal: AbortSignal) => unknown
        const result = await handle(parseOrRefuse(schemas.request, request ?? {}, 'The request'), signal)
        // The gateway refuses a value with an undefined field.
        return { ok: true, value: JSON.parse(JSON.stringify(schemas.result.parse(result))) }
      } catch (error) {
        if (!(error instanceof WorksError)) console.error(`dsh-works: ${endpoint} failed:`, error)
        return {
          ok: false,
          error: { code: error instanceof WorksError ? error.code : 'internal', message: messageOf(error) },
        }
      }
    }
    const [namespace, name] = endpoint.split('/') as [string, string]
    namespaces.set(namespace, (namespaces.get(namespace) ?? new Map<string, Method>()).set(name, method))
  }
  for (const [namespace, methods] of namespaces) serveNamespace(ctx, namespace, methods)
}
