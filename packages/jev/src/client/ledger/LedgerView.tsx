/** The totals, and every judgment with what came of it. */
import { formatDuration } from '@dsh-works/core'
import { Button, Confirm, count, EmptyState, Notice, PagedList, SelectField, useLanguage } from '@dsh-works/kit/client'
import { useState } from 'react'
import type { Entry, Totals } from '../../api.ts'
import { FEATURE_IDS, type FeatureId } from '../../domain/catalog.ts'
import { useAction, useApi, useQueryOf } from '../hooks.ts'
import { useFeatureText } from '../text/features.ts'
import { useText } from '../text/views.ts'
import { EntryDialog } from './EntryDialog.tsx'
import { EntryRow } from './EntryRow.tsx'
import { formatBytes, formatTime } from './figures.ts'

function TotalTiles({ totals }: { totals: Totals }) {
  const t = useText()
  const { entries, acted, failed, requests, asked, latencyMs, tokens, savedBytes, observedBytes } = totals
  const tiles = [
    [t.judgments, count(entries), t.actedAndFailed(acted, failed)],
    [t.savedTotal, formatBytes(savedBytes), observedBytes > 0 ? t.wouldSave(formatBytes(observedBytes)) : t.savedHint],
    [t.meanLatency, asked > 0 ? formatDuration(latencyMs / asked) : '–', t.requests(requests)],
    [t.judgeTokens, count(tokens), t.tokensHint],
  ]
  return (
    <dl className="dwj-totals">
      {tiles.map(([label, value, detail]) => (
        <div key={label}>
          <dt className="dw-small">{label}</dt>
          <dd className="dwj-figure">{value}</dd>
          <dd className="dw-small">{detail}</dd>
        </div>
      ))}
    </dl>
  )
}

export function LedgerView({ onSetUp }: { onSetUp(): void }) {
  const t = useText()
  const language = useLanguage()
  const { features } = useFeatureText()
  const queryOf = useQueryOf()
  const [filter, setFilter] = useState<{ feature?: FeatureId; outcome?: Entry['outcome'] }>({})
  const [opened, setOpened] = useState<Entry>()
  const [isClearing, setClearing] = useState(false)
  const clear = useAction('jev.ledger/clear', () => setClearing(false))
  const totals = useApi('jev.ledger/totals', { feature: filter.feature }).data
  const settings = useApi('jev.settings/get', {}).data
  const isFiltered = Boolean(filter.feature ?? filter.outcome)
  const isAllOff = settings && FEATURE_IDS.every(id => settings.features[id].mode === 'off')

  const empty = isFiltered ? (
    <EmptyState icon="search" title={t.noMatch} />
  ) : (
    <EmptyState
      icon="list"
      title={isAllOff ? t.allOff : t.noEntries}
      detail={isAllOff ? t.allOffDetail : t.noEntriesDetail}
    >
      {isAllOff && (
        <Button variant="primary" onClick={onSetUp}>
          {t.setUp}
        </Button>
      )}
    </EmptyState>
  )
  const header = (
    <div className="dwj-entry dw-small">
      {t.columns.map(name => (
        <span key={name}>{name}</span>
      ))}
    </div>
  )

  return (
    <div className="dwj-ledger">
      {totals?.pausedUntil && <Notice tone="warning">{t.pausedUntil(formatTime(totals.pausedUntil, language))}</Notice>}
      {totals && (totals.entries > 0 || isFiltered) && <TotalTiles totals={totals} />}
      {(isFiltered || Boolean(totals?.entries)) && (
        <div className="dwj-filters">
          <SelectField
            label={t.feature}
            options={[{ id: '', name: t.all }, ...FEATURE_IDS.map(id => ({ id, name: features[id].name }))]}
            value={filter.feature ?? ''}
            onChange={id => setFilter({ ...filter, feature: (id || undefined) as FeatureId })}
          />
          <SelectField
            label={t.outcome}
            options={[{ id: '', name: t.all }, ...Object.entries(t.outcomes).map(([id, name]) => ({ id, name }))]}
            value={filter.outcome ?? ''}
            onChange={id => setFilter({ ...filter, outcome: (id || undefined) as Entry['outcome'] })}
          />
          <span className="dw-grow" />
          <Button variant="ghost" icon="trash" onClick={() => setClearing(true)}>
            {t.clear}
          </Button>
        </div>
      )}
      <PagedList
        label={t.ledger}
        page={range => queryOf('jev.ledger/list', { ...filter, ...range })}
        rowHeight={57}
        header={header}
        empty={empty}
      >
        {entry => <EntryRow entry={entry} onOpen={() => setOpened(entry)} />}
      </PagedList>
      {opened && <EntryDialog entry={opened} onClose={() => setOpened(undefined)} />}
      {isClearing && (
        <Confirm
          title={t.clearTitle}
          verb={t.clear}
          action={clear}
          onConfirm={() => clear.mutate({})}
          onClose={() => setClearing(false)}
        >
          {t.clearDetail}
        </Confirm>
      )}
    </div>
  )
}
