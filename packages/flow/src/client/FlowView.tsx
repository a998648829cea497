/** Flow's two tabs, and the way between a flow and its runs. */
import { Tabs, useLanguage, useStoredState } from '@dsh-works/kit/client'
import { useEffect } from 'react'
import { useApi } from './hooks.ts'
import { Library } from './library/Library.tsx'
import { RunList } from './runs/RunList.tsx'
import { RunView } from './runs/RunView.tsx'
import { Studio } from './studio/Studio.tsx'
import { TITLE, useText } from './text/common.ts'

interface Location {
  tab: 'studio' | 'runs'
  flowId?: string
  runId?: string
  /** When the session last pointed at a flow that this view then opened. */
  followedAt?: number
}

function Places({ sessionId }: { sessionId?: string }) {
  const t = useText()
  const title = TITLE[useLanguage()]
  const [location, go] = useStoredState<Location>(`dsh-works:flow:location:1:${sessionId ?? ''}`, { tab: 'studio' })
  const { tab, flowId, runId } = location
  const openFlow = (id?: string) => go({ ...location, tab: 'studio', flowId: id })
  const openRun = (id?: string) => go({ ...location, tab: 'runs', runId: id })
  const isBesideChat = sessionId !== undefined

  const focus = useApi('flow/place', { sessionId }).data?.focus
  useEffect(() => {
    if (!focus) return
    go(now => (now.followedAt === focus.at ? now : { tab: 'studio', flowId: focus.flowId, followedAt: focus.at }))
  }, [focus, go])

  const studio = flowId ? (
    <Studio key={flowId} id={flowId} sessionId={sessionId} onOpenFlow={openFlow} onOpenRun={openRun} />
  ) : (
    <Library onOpen={openFlow} />
  )
  const runs = runId ? (
    <RunView key={runId} id={runId} onOpenRun={openRun} onOpenFlow={openFlow} />
  ) : (
    <RunList onOpen={openRun} onStudio={() => openFlow(flowId)} />
  )
  return (
    <>
      <header className="dw-header" data-beside-chat={isBesideChat}>
        {!isBesideChat && <h1>{title}</h1>}
        <Tabs
          label={title}
          look={isBesideChat ? 'pills' : 'line'}
          tabs={[
            { id: 'studio', content: t.studio },
            { id: 'runs', content: t.runs },
          ]}
          value={tab}
          // A press on the tab that is open leads back to its list.
          onChange={next => (next !== tab ? go({ ...location, tab: next }) : next === 'runs' ? openRun() : openFlow())}
        />
      </header>
      <div role="tabpanel" aria-label={t[tab]} className="dwf-panel">
        {tab === 'studio' ? studio : runs}
      </div>
    </>
  )
}

/** Each session keeps its own place. */
export const FlowView = ({ sessionId }: { sessionId?: string }) => <Places key={sessionId} sessionId={sessionId} />
