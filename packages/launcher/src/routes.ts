/** Provider routes that last as long as one host, without touching the user's settings. */
import * as z from 'zod'

export const Route = z.strictObject({
  name: z.string().min(1).optional(),
  baseURL: z.url({ protocol: /^https?$/ }),
  api: z.enum(['openai-completions', 'openai-responses', 'anthropic-messages']).default('openai-completions'),
  /** The name of the environment variable that holds the key. */
  apiKeyEnv: z.string().regex(/^[A-Za-z_]\w*$/, 'expected the name of an environment variable, not a key'),
  models: z.array(z.string().min(1)).default([]),
})
export type Route = z.infer<typeof Route>

/** By route id. */
export type Routes = Record<string, Route>

/** The Loader patch row that declares `routes` on DSH's multi-provider adapter. */
export function routesRow(routes: Routes): object {
  const providers = Object.entries(routes).map(([id, { name, models, ...route }]) => [
    id,
    { ...route, displayName: name, models: models.map(model => ({ id: model })) },
  ])
  return { id: 'llm-pi-ai', config: { providers: Object.fromEntries(providers) } }
}
