/** Bench's two tabs, and the way between setting up a run and reading one. */
import { Tabs, useLanguage, useStoredState } from '@dsh-works/kit/client'
import { RunList } from './run/RunList.tsx'
import { RunView } from './run/RunView.tsx'
import { draftOfRun, NEW_DRAFT } from './setup/draft.ts'
import { Setup } from './setup/Setup.tsx'
import { TITLE, useText } from './text/common.ts'

interface Location {
  tab: 'bench' | 'runs'
  runId?: string
}

export function BenchView({ sessionId }: { sessionId?: string }) {
  const t = useText()
  const title = TITLE[useLanguage()]
  const [{ tab, runId }, go] = useStoredState<Location>('dsh-works:bench:location:1', { tab: 'bench' })
  const [draft, setDraft] = useStoredState('dsh-works:bench:draft:1', NEW_DRAFT)
  const openRun = (id?: string) => go({ tab: 'runs', runId: id })
  const openSetup = () => go({ tab: 'bench', runId })
  const isBesideChat = sessionId !== undefined

  return (
    <>
      <header className="dw-header" data-beside-chat={isBesideChat}>
        {!isBesideChat && <h1>{title}</h1>}
        <Tabs
          label={title}
          look={isBesideChat ? 'pills' : 'line'}
          tabs={[
            { id: 'bench', content: title },
            { id: 'runs', content: t.runs },
          ]}
          value={tab}
          // A press on Runs while a run is open leads back to the list.
          onChange={next => go({ tab: next, runId: tab === next && next === 'runs' ? undefined : runId })}
        />
      </header>
      <div role="tabpanel" aria-label={tab === 'bench' ? title : t.runs} className="dwb-panel">
        {tab === 'bench' ? (
          <Setup draft={draft} onChange={change => setDraft(now => ({ ...now, ...change }))} onStarted={openRun} />
        ) : runId === undefined ? (
          <RunList onOpen={openRun} onNew={openSetup} />
        ) : (
          <RunView
            key={runId}
            id={runId}
            onOpen={openRun}
            onBack={() => openRun()}
            onRunAgain={run => {
              setDraft(draftOfRun(run))
              openSetup()
            }}
          />
        )}
      </div>
    </>
  )
}
