/** A plugin's browser half: its styles, its connection to the host, and the root that each of its views stands in. */
import { QueryClient, QueryClientProvider } from '@tanstack/react-query'
import { type ComponentType, type ReactNode, useEffect, useSyncExternalStore } from 'react'
import { type Api, type Client, createClient } from '../../api/method.ts'
import type { watchMethod } from '../../api/schemas.ts'
import { CallContext } from '../data/hooks.ts'
import { createLiveUpdates } from '../data/live.ts'
import { useKitText } from '../kit-text.ts'
import { KIT_CSS } from '../styles/index.ts'
import { type Dictionary, LanguageContext, languageOf } from '../text.ts'
import { ErrorBoundary } from '../ui/ErrorBoundary.tsx'
import { ErrorState } from '../ui/States.tsx'
import { ToastArea } from '../ui/Toast.tsx'
import { HostServices } from './navigation.ts'
import { type HostContext, REQUIRED_SERVICES } from './services.ts'

export interface Plugin {
  ctx: HostContext
  /** For use outside a view, where the hooks are not available. Cast it to the plugin's own API. */
  call: Client<Api>
  /** Wraps whatever the plugin puts in a slot. Live updates run while one is mounted. */
  Root: ComponentType<{ children: ReactNode }>
}

/** What DSH needs to list a view among its own. */
export interface Place {
  id: string
  order: number
  title: Dictionary<string>
}

export const labelOf = (ctx: HostContext, title: Dictionary<string>) => (): string =>
  title[languageOf(ctx.locale.getSnapshot().active)]

interface PluginOptions {
  /** The package's name. */
  name: string
  css: string
  /** The endpoint of the plugin's long-poll. */
  watch: `${string}/watch`
  /** Adds the views, with `addPage` and `addChatView`. */
  setup(plugin: Plugin): void
}

/** Kit's rules go first, so that the copy in a plugin that loads later cannot override this plugin's own rules. */
function addStyles(name: string, css: string) {
  const sheet = (text: string) => {
    const style = document.createElement('style')
    style.dataset.plugin = name
    style.textContent = text
    return style
  }
  const sheets = [sheet(KIT_CSS), sheet(css)] as const
  document.head.prepend(sheets[0])
  document.head.append(sheets[1])
  return () => sheets.forEach(style => style.remove())
}

function Reconnecting() {
  return <output className="dw-reconnecting">{useKitText().reconnecting}</output>
}

/** Gives the `inject` and `apply` that a browser module exports. */
export function definePlugin({ name, css, watch, setup }: PluginOptions) {
  function apply(ctx: HostContext): void {
    const call: Client<Api> = createClient((...request) => ctx.connection.rpc.call('/api', ...request))
    const queries = new QueryClient({
      // The host is on loopback, so it answers even when the browser counts itself offline.
      defaultOptions: { queries: { networkMode: 'always', retry: false }, mutations: { networkMode: 'always' } },
    })
    const callWatch = call as Client<Record<string, typeof watchMethod>>
    const live = createLiveUpdates(queries, (cursor, signal) => callWatch(watch, { cursor }, signal))
    const onLocale = (listener: () => void) => ctx.locale.subscribe(listener)
    let failure: unknown

    function Root({ children }: { children: ReactNode }) {
      const language = useSyncExternalStore(onLocale, () => languageOf(ctx.locale.getSnapshot().active))
      const isLost = useSyncExternalStore(live.isLost.subscribe, live.isLost.get)
      useEffect(() => live.hold(), [])
      return (
        <LanguageContext.Provider value={language}>
          <HostServices.Provider value={ctx}>
            <CallContext.Provider value={call}>
              <QueryClientProvider client={queries}>
                <div className="dw-root" data-plugin-view={name}>
                  {isLost && <Reconnecting />}
                  <ToastArea>
                    {failure === undefined ? <ErrorBoundary>{children}</ErrorBoundary> : <ErrorState error={failure} />}
                  </ToastArea>
                </div>
              </QueryClientProvider>
            </CallContext.Provider>
          </HostServices.Provider>
        </LanguageContext.Provider>
      )
    }

    // A throw from here would replace the whole of DSH with an error page.
    try {
      ctx.effect(() => addStyles(name, css))
      ctx.effect(() => () => queries.clear())
      setup({ ctx, call, Root })
    } catch (error) {
      failure = error
      console.error(`${name} could not start:`, error)
    }
  }

  return { inject: REQUIRED_SERVICES, apply }
}
