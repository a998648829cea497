/** Connects the Model tester's methods to its store and its runner. */
import { modelName, WorksError } from '@dsh-works/core'
import { createRedactor, describeModel, type Handlers, type PluginHost, type RunningPlugin } from '@dsh-works/kit/host'
import { defaultModelOf } from '@dsh-works/kit/host/models/catalog'
import { listKnownProviders, onProvidersChange } from '@dsh-works/kit/host/models/inventory'
import type { ModelTesterApi, Provider, Row, View } from '../api.ts'
import { markHidden, modelsOf, narrow, sorted, STATUSES } from '../domain/listing.ts'
import { LIMITS } from '../domain/modes.ts'
import { exportResults } from './export.ts'
import { Runner } from './runner.ts'
import { readSettings, saveSettings } from './settings.ts'
import { TestStore } from './test-store.ts'

export { migrations } from './migrations.ts'

export function start(host: PluginHost): RunningPlugin<ModelTesterApi> {
  const { ctx, store } = host
  const tests = new TestStore(store)
  const runner = new Runner(host, tests)

  /** Kept between changes: rows are read while streams are being timed, and listing would delay those. */
  let listed: Provider[] | undefined
  const listProviders = async () => (listed = (await listKnownProviders(ctx)).map(markHidden))
  const stopListening = onProvidersChange(ctx, () => {
    listed = undefined
    store.transaction(() => store.touch('models', 'results'))
  })

  /** The view's models in its order, each with its provider and how it did last. */
  async function entriesOf(view: View) {
    const providers = narrow(listed ?? (await listProviders()), view)
    const standings = tests.standings(view.mode)
    const entries = providers.flatMap(group =>
      group.models.map(model => {
        const ref = { provider: group.id, model: model.id }
        return { group, model, ref, standing: standings.get(modelName(ref)) }
      }),
    )
    return view.sort ? sorted(entries, view.sort) : entries
  }

  const handlers: Handlers<ModelTesterApi> = {
    'modelTester/watch': ({ cursor }, signal) => store.watch(cursor, signal),
    'modelTester/models': async () => ({ providers: await listProviders(), defaultModel: defaultModelOf(ctx) }),

    'modelTester/start': async ({ mode, models: named, confirmed, ...changes }) => {
      const models = [...new Map(named.map(model => [modelName(model), model])).values()]
      if (models.length > LIMITS.unconfirmedModels && !confirmed) {
        throw new WorksError('invalid', `Testing ${models.length} models, which may cost money, needs a confirmation.`)
      }
      // A typing mistake is bad input. A listed model that DSH cannot call is a result, and must not hold up the others.
      const known = new Set(modelsOf(listed ?? (await listProviders())).map(modelName))
      for (const model of models) if (!known.has(modelName(model))) await describeModel(ctx, model)
      const { revision: _revision, ...saved } = readSettings(store, mode)
      const tuning = (await createRedactor(ctx)).withoutKeys({ ...saved, ...changes })
      return tests.run(runner.start({ mode, tuning }, models))
    },
    'modelTester/run': ({ id }) => tests.run(id),
    'modelTester/stop': async ({ id }) => {
      await runner.stop(id)
      return {}
    },
    'modelTester/progress': () => tests.progress(),

    'modelTester/rows': async ({ offset, limit, ...view }) => {
      const entries = await entriesOf(view)
      const pending = tests.pendingStates(view.mode)
      // Each row is read from the store only if it is on the page.
      const rows = entries.flatMap(({ group, model, ref }): (() => Row)[] => {
        const row = (): Row => ({
          kind: 'model',
          ...model,
          provider: group.id,
          pending: pending.get(modelName(ref))?.state,
          latest: tests.history(view.mode, ref, 1)[0],
          history: tests.points(view.mode, ref),
        })
        return !view.sort && model === group.models[0] ? [() => ({ kind: 'provider', ...group }), row] : [row]
      })
      const counts = STATUSES.map(status => [
        status,
        entries.filter(({ standing }) => standing?.status === status).length,
      ])
      return {
        total: rows.length,
        items: rows.slice(offset, offset + limit).map(read => read()),
        statuses: Object.fromEntries(counts),
      }
    },
    'modelTester/history': ({ mode, ...model }) => tests.history(mode, model),
    'modelTester/export': async request => {
      const models = (await entriesOf(request)).map(({ ref }) => ref)
      return exportResults(tests, models, request, await createRedactor(ctx))
    },

    'modelTester/settings': ({ mode }) => readSettings(store, mode),
    'modelTester/saveSettings': async ({ mode, ...settings }) =>
      saveSettings(store, mode, (await createRedactor(ctx)).withoutKeys(settings)),
  }
  return {
    handlers,
    stop() {
      stopListening()
      return runner.close()
    },
  }
}
