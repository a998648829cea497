/** The whole panel: what to test, how, and the results. */
import { type ModelRef, modelName } from '@dsh-works/core'
import {
  Button,
  Dialog,
  EmptyState,
  Failure,
  IconButton,
  Loaded,
  Progress,
  SearchField,
  Tabs,
  useStoredState,
} from '@dsh-works/kit/client'
import { useId, useState } from 'react'
import type { Provider, View } from '../api.ts'
import { modelsOf, narrow } from '../domain/listing.ts'
import { LIMITS, type Mode, MODES } from '../domain/modes.ts'
import { Footer } from './Footer.tsx'
import { useAction, useApi } from './hooks.ts'
import { ModelList } from './ModelList.tsx'
import { SettingsDialog } from './SettingsDialog.tsx'
import { useText } from './text.ts'

function ConfirmMany(props: { models: number; mode: Mode; onConfirm(): void; onClose(): void }) {
  const { models, mode, onConfirm, onClose } = props
  const t = useText()
  const settings = useApi('modelTester/settings', { mode })
  const confirm = (
    <Button variant="primary" onClick={onConfirm}>
      {t.test}
    </Button>
  )
  return (
    <Dialog size="small" title={t.confirmTitle(models)} actions={confirm} onClose={onClose}>
      <Loaded query={settings}>
        {({ repeats }) => <p>{t.confirmText(models * { quick: 1, throughput: repeats, agent: 2 }[mode])}</p>}
      </Loaded>
    </Dialog>
  )
}

function Tester({ providers }: { providers: Provider[] }) {
  const t = useText()
  const [kept, setKept] = useStoredState<Omit<View, 'search'>>('dsh-works.model-tester.view.1', {
    mode: 'quick',
    showHidden: false,
  })
  const [search, setSearch] = useState('')
  const [selected, setSelected] = useState<ReadonlySet<string>>(new Set())
  const [unconfirmed, setUnconfirmed] = useState<ModelRef[]>()
  const [isTuning, setTuning] = useState(false)
  const progress = useApi('modelTester/progress', {})
  // Waiting for the progress keeps the button busy until it has become Stop.
  const start = useAction('modelTester/start', () => progress.refetch())
  const stop = useAction('modelTester/stop', () => progress.refetch())

  const view = { ...kept, search }
  const { mode } = view
  const shown = narrow(providers, view)
  const hasModels = narrow(providers, { ...view, search: '' }).length > 0
  // A selection outlasts the filter, so that one can be gathered by several searches.
  const chosen = modelsOf(providers).filter(model => selected.has(modelName(model)))
  const targets = chosen.length > 0 ? chosen : modelsOf(shown)
  const { done = 0, total = 0 } = progress.data ?? {}

  function test(models: ModelRef[], confirmed = false): void {
    const mustAsk = models.length > LIMITS.unconfirmedModels && !confirmed
    setUnconfirmed(mustAsk ? models : undefined)
    if (!mustAsk) start.mutate({ mode, models, confirmed })
  }

  return (
    <>
      {hasModels ? (
        <>
          <div className="dw-row">
            <Tabs
              label={t.mode}
              tabs={MODES.map(id => ({ id, content: t.modes[id] }))}
              value={mode}
              onChange={id => setKept({ ...kept, mode: id })}
            />
            <IconButton icon="sliders" label={t.settings} onClick={() => setTuning(true)} />
            {/* One takes the other's place, so the second half of a double click must count for neither. */}
            {total > 0 ? (
              <Button icon="stop" busy={stop.isPending} onClick={event => event.detail < 2 && stop.mutate({})}>
                {t.stop}
              </Button>
            ) : (
              <Button
                variant="primary"
                icon="play"
                busy={start.isPending}
                disabled={targets.length === 0}
                onClick={event => event.detail < 2 && test(targets)}
              >
                {(chosen.length > 0 ? t.testSelected : search ? t.testShown : t.testAll)(targets.length)}
              </Button>
            )}
          </div>
          <div className="mt-about">
            {total > 0 && <Progress label={t.running} done={done} total={total} />}
            <output className="dw-small">{total > 0 ? t.progress(done, total) : t.about[mode]}</output>
          </div>
          <Failure error={start.error ?? stop.error} />
          <SearchField label={t.filter} onSearch={setSearch} />
          <ModelList
            view={view}
            shown={shown}
            selected={selected}
            onSelect={setSelected}
            onSort={sort => setKept({ ...kept, sort })}
            onTest={test}
          />
        </>
      ) : (
        <EmptyState icon="list" title={t.noModels} detail={t.noModelsDetail} />
      )}
      <Footer providers={providers} view={view} onReveal={showHidden => setKept({ ...kept, showHidden })} />
      {isTuning && <SettingsDialog mode={mode} onClose={() => setTuning(false)} />}
      {unconfirmed && (
        <ConfirmMany
          models={unconfirmed.length}
          mode={mode}
          onConfirm={() => test(unconfirmed, true)}
          onClose={() => setUnconfirmed(undefined)}
        />
      )}
    </>
  )
}

export function Panel() {
  const t = useText()
  const titleId = useId()
  const models = useApi('modelTester/models', {})
  return (
    <section className="mt-panel dw-stack" aria-labelledby={titleId}>
      <h2 id={titleId}>{t.title}</h2>
      <Loaded query={models}>{({ providers }) => <Tester providers={providers} />}</Loaded>
    </section>
  )
}
