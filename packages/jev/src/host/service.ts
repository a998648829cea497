/** Connects Jev's methods and DSH's hooks to the settings, the judge and the ledger. */
import { type Handlers, listCatalog, type PluginHost, type RunningPlugin } from '@dsh-works/kit/host'
import type { JevApi } from '../api.ts'
import { obstacleTo, SERVICE_IDS, type ServiceId } from '../domain/catalog.ts'
import { addCatalogTool } from './features/skills.ts'
import { Stages } from './features/stages.ts'
import { listen } from './hooks.ts'
import { Journals } from './journal.ts'
import { testConnection } from './judge/connection-test.ts'
import { Judge } from './judge/judge.ts'
import { findKey, storeKey } from './judge/keys.ts'
import { Ledger } from './ledger.ts'
import { createRecorder } from './recorder.ts'
import { SettingsStore } from './settings.ts'
import { Supervisor } from './supervisor.ts'

export { migrations } from './migrations.ts'

export function start({ ctx, store }: PluginHost): RunningPlugin<JevApi> {
  let removeCatalogTool: (() => void) | undefined
  const settings = new SettingsStore(store, ({ features, judge: { backEnd } }) => {
    // A tool is part of every request, so this one exists only while a shortlist can point to it.
    removeCatalogTool?.()
    removeCatalogTool =
      features.skills.mode === 'on' && !obstacleTo('skills', backEnd) ? addCatalogTool(ctx) : undefined
    if (Object.values(features).some(({ mode }) => mode !== 'off')) void judge.warmUp()
  })
  const ledger = new Ledger(store)
  const judge: Judge = new Judge(ctx, () => settings.get())
  const recorder = createRecorder(ctx, ledger, settings)
  const services = { ctx, settings, judge, recorder, journals: new Journals(ctx) }
  const supervisor = new Supervisor(services)
  const stages = new Stages(services, store)
  settings.get()
  const stopListening = listen(ctx, supervisor, services.journals)

  async function keySource(id: ServiceId) {
    const chosen = settings.get().judge
    return [id, (await findKey(ctx, id, chosen.backEnd === id ? chosen.endpoint : undefined)).source]
  }

  const handlers: Handlers<JevApi> = {
    'jev/watch': ({ cursor }, signal) => store.watch(cursor, signal),

    'jev.settings/get': () => settings.get(),
    'jev.settings/update': ({ revision, ...changes }) => {
      const updated = settings.update(revision, changes)
      if (changes.judge || changes.limits) judge.forgetFailures()
      ledger.trim(updated.limits.ledgerEntries)
      return updated
    },

    'jev.judge/models': () => listCatalog(ctx),
    'jev.judge/keys': async () => Object.fromEntries(await Promise.all(SERVICE_IDS.map(keySource))),
    'jev.judge/setKey': async ({ backEnd, key }) => {
      await storeKey(ctx, backEnd, key)
      judge.forgetFailures()
      store.touch('settings', 'ledger')
      await judge.warmUp()
      return {}
    },
    'jev.judge/test': (_request, signal) => testConnection(judge, signal).finally(() => store.touch('ledger')),

    'jev.ledger/list': async ({ offset, limit, ...filter }) => {
      await recorder.flush()
      return ledger.list(filter, offset, limit)
    },
    'jev.ledger/totals': async ({ feature }) => {
      await recorder.flush()
      return { ...ledger.totals(feature), pausedUntil: judge.pausedUntil }
    },
    'jev.ledger/clear': async () => {
      await recorder.flush()
      ledger.clear()
      return {}
    },

    'jev.stages/get': ({ sessionId }) => stages.map(sessionId),
    'jev.stages/steps': ({ sessionId, offset, limit }) => stages.steps(sessionId, offset, limit),
    'jev.stages/analyse': ({ sessionId }) => stages.analyse(sessionId).then(() => ({})),
    'jev.stages/cancel': ({ sessionId }) => stages.cancel([sessionId]).then(() => ({})),
  }

  async function stop(): Promise<void> {
    stopListening()
    removeCatalogTool?.()
    supervisor.stop()
    await stages.cancel()
    await recorder.close()
  }
  return { handlers, stop }
}
