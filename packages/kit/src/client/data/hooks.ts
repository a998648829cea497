/** A plugin's API as React hooks. */
import { type QueryKey, useMutation, useQuery } from '@tanstack/react-query'
import { createContext, useContext } from 'react'
import type { Api, Client, RequestOf, ResultOf } from '../../api/method.ts'

export const CallContext = createContext<unknown>(undefined)

/** For each endpoint whose answer can change, the `watch` topic that says so. */
type Topics<A extends Api> = { [Endpoint in keyof A]?: (request: RequestOf<A, Endpoint>) => string }

export interface ApiQuery<Result> {
  queryKey: QueryKey
  queryFn(context: { signal: AbortSignal }): Promise<Result>
}

export function apiHooks<A extends Api>(topics: Topics<A>) {
  type Name = keyof A & string

  const useCall = () => useContext(CallContext) as Client<A>

  /** Describes queries without starting them, for a component that decides how many it needs. */
  function useQueryOf() {
    const call = useCall()
    return <Endpoint extends Name>(
      endpoint: Endpoint,
      request: RequestOf<A, Endpoint>,
    ): ApiQuery<ResultOf<A, Endpoint>> => ({
      queryKey: [topics[endpoint]?.(request) ?? null, endpoint, request],
      queryFn: ({ signal }) => call(endpoint, request, signal),
    })
  }

  function useApi<Endpoint extends Name>(endpoint: Endpoint, request: RequestOf<A, Endpoint>) {
    return useQuery(useQueryOf()(endpoint, request))
  }

  function useAction<Endpoint extends Name>(endpoint: Endpoint, onSuccess?: (result: ResultOf<A, Endpoint>) => void) {
    const call = useCall()
    // A request may hold a key or a whole file, so it is not kept once its component has gone.
    return useMutation({
      mutationFn: (request: RequestOf<A, Endpoint>) => call(endpoint, request),
      onSuccess,
      gcTime: 0,
    })
  }

  return { useCall, useQueryOf, useApi, useAction }
}
