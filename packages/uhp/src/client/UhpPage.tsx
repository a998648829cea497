/** The settings page: the server and its tokens, the harnesses, and recent tasks. */
import { Tabs } from '@dsh-works/kit/client'
import { type KeyboardEvent, useState } from 'react'
import { Example } from './Example.tsx'
import { HarnessList } from './harnesses/HarnessList.tsx'
import { ListenerSection } from './ListenerSection.tsx'
import { TaskList } from './TaskList.tsx'
import { useText } from './text.ts'
import { TokenSection } from './TokenSection.tsx'

const TABS = ['server', 'harnesses', 'tasks'] as const

/** DSH closes Settings on any Escape, also on one that was meant for a dialog above it. */
function keepEscapeInDialog(event: KeyboardEvent): void {
  if (event.key === 'Escape' && (event.target as Element).closest('dialog')) event.stopPropagation()
}

export function UhpPage({ close }: { close?(): void }) {
  const t = useText()
  const [tab, setTab] = useState<(typeof TABS)[number]>('server')
  return (
    <div className="uhp-page" role="presentation" onKeyDown={keepEscapeInDialog}>
      <header>
        <h2>{t.title}</h2>
        <p className="dw-muted">{t.intro}</p>
      </header>
      <Tabs
        label={t.title}
        look="line"
        value={tab}
        onChange={setTab}
        tabs={TABS.map(id => ({ id, content: t.tabs[id] }))}
      />
      {tab === 'server' && (
        <>
          <ListenerSection />
          <TokenSection />
          <Example />
        </>
      )}
      {tab === 'harnesses' && <HarnessList />}
      {tab === 'tasks' && <TaskList onOpened={close} />}
    </div>
  )
}
