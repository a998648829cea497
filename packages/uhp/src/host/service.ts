/** Connects the settings page's and the CLI's methods to the stores, the runner and the listeners. */
import { WorksError } from '@dsh-works/core'
import { type Handlers, listCatalog, type PluginHost, type RunningPlugin } from '@dsh-works/kit/host'
import type { UhpApi } from '../api.ts'
import { Refusal } from '../domain/errors.ts'
import { Listeners } from './listeners.ts'
import { withStores } from './stores/index.ts'
import { Runner } from './tasks/runner.ts'
import { assertSource } from './tasks/source.ts'

export { migrations } from './migrations.ts'

/** The stores refuse in the protocol's terms, and these methods in kit's. */
async function inKitTerms<Result>(work: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await work()
  } catch (error) {
    throw error instanceof Refusal
      ? new WorksError(error.status === 404 ? 'not-found' : 'invalid', error.message)
      : error
  }
}

export function start(plugin: PluginHost): RunningPlugin<UhpApi> {
  const host = withStores(plugin)
  const { ctx, store, tokens, harnesses, responses } = host
  const runner = new Runner(host)
  const listeners = new Listeners({ ...host, runner })
  if (!plugin.passive) listeners.start()
  const done = (work: () => unknown) => inKitTerms(work).then(() => ({}))

  const handlers: Handlers<UhpApi> = {
    'uhp/watch': ({ cursor }, signal) => store.watch(cursor, signal),
    'uhp.models/list': () => listCatalog(ctx),

    'uhp.listener/get': () => listeners.state(),
    'uhp.listener/set': settings => listeners.set(settings).then(() => listeners.state()),
    'uhp.listener/lease': ({ token, ...address }) => listeners.lease(address, token),
    'uhp.listener/renew': ({ id }) => done(() => listeners.renew(id)),
    'uhp.listener/release': ({ id }) =>
      done(async () => {
        // A passive host ends with its command, and a client that waits for a task must hear how that ended.
        if (plugin.passive) await runner.stop()
        await listeners.release(id)
      }),

    'uhp.tokens/list': () => tokens.list(),
    'uhp.tokens/create': ({ name }) => tokens.create(name),
    'uhp.tokens/revoke': ({ id }) => done(() => tokens.revoke(id)),

    'uhp.harnesses/list': () =>
      harnesses.list().map(({ config: { name, defaultModel }, ...rest }) => ({ ...rest, name, defaultModel })),
    'uhp.harnesses/get': ({ id }) =>
      inKitTerms(() => {
        const harness = harnesses.get(id)
        return { ...harness, config: { ...harness.config, skills: harnesses.skills(harness) } }
      }),
    'uhp.harnesses/save': ({ id, revision = 0, config, source }) =>
      inKitTerms(async () => {
        if (source) await assertSource(ctx, source)
        return id
          ? harnesses.replace({ ...harnesses.get(id), revision }, config, source)
          : harnesses.create(null, config, source)
      }),
    'uhp.harnesses/delete': ({ id }) => done(() => harnesses.delete(harnesses.get(id))),

    'uhp.tasks/list': ({ offset, limit }) => runner.recover().then(() => responses.recent(offset, limit)),
    'uhp.tasks/cancel': ({ id }) => done(() => runner.cancel(id)),
  }
  // Tasks end first, so that a client that waits for one is told.
  return { handlers, stop: () => runner.stop().finally(() => listeners.stop()) }
}
