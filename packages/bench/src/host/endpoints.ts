/** Two hosts on one profile may know a route by the same name and send it to different servers. */
import { createHash } from 'node:crypto'
import { calledModels } from '@dsh-works/core'
import type { Context } from '@dsh-works/kit/host'
import { DEEPSEEK_ROUTE, routeSettings } from '@dsh-works/kit/host/models/routes'
import { modelsOf, type RunPlan } from '../domain/plan.ts'

/** A hash of where this host would send a run's calls, since an address may hold a secret. Workers have their own. */
export function endpointsOf(ctx: Context, run: RunPlan['run']): string {
  const settings = routeSettings(ctx)
  const addresses = (run.redis ? [] : modelsOf(calledModels(run))).map(({ provider }) => {
    const { baseURL } = (settings.get(provider)?.values ?? {}) as { baseURL?: string }
    return baseURL ?? (provider === DEEPSEEK_ROUTE ? process.env.DEEPSEEK_BASE_URL : undefined)
  })
  return createHash('sha256').update(JSON.stringify(addresses)).digest('hex')
}
