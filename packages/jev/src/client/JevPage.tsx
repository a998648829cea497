/** The page behind the sidebar's entry. */
import { Tabs, useStoredState } from '@dsh-works/kit/client'
import { LedgerView } from './ledger/LedgerView.tsx'
import { SettingsView } from './settings/SettingsView.tsx'
import { useText } from './text/views.ts'

export function JevPage() {
  const t = useText()
  const [{ tab }, go] = useStoredState<{ tab: 'ledger' | 'settings' }>('dsh-works:jev:location:1', { tab: 'ledger' })
  return (
    <>
      <header className="dw-header">
        <h1>Jev</h1>
        <Tabs
          label="Jev"
          look="line"
          tabs={[
            { id: 'ledger', content: t.ledger },
            { id: 'settings', content: t.settings },
          ]}
          value={tab}
          onChange={next => go({ tab: next })}
        />
      </header>
      <div role="tabpanel" aria-label={t[tab]} className="dwj-panel" data-tab={tab}>
        {tab === 'ledger' ? <LedgerView onSetUp={() => go({ tab: 'settings' })} /> : <SettingsView />}
      </div>
    </>
  )
}
