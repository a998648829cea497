/** One line for each model, under its provider or ranked by a column. */
import { type ModelRef, modelName } from '@dsh-works/core'
import { Badge, Button, EmptyState, Icon, PagedList } from '@dsh-works/kit/client'
import { useState } from 'react'
import type { ModelRow, Provider, Row, View } from '../api.ts'
import { modelsOf } from '../domain/listing.ts'
import { formatFigures } from '../domain/words.ts'
import { HistoryDialog } from './HistoryDialog.tsx'
import { useQueryOf } from './hooks.ts'
import { Remarks, Sparkline, StatusBadge } from './parts.tsx'
import { useText } from './text.ts'

const SORTABLE = ['status', 'tokensPerSecond', 'firstTokenMs', 'totalMs'] as const

interface ListProps {
  view: View
  /** The providers and models that the view has. */
  shown: Provider[]
  /** Model names. */
  selected: ReadonlySet<string>
  onSelect(selected: ReadonlySet<string>): void
  onSort(sort: View['sort']): void
  onTest(models: ModelRef[]): void
}

function Selector({ label, models, list }: { label: string; models: ModelRef[]; list: ListProps }) {
  const names = new Set(models.map(modelName))
  const ticked = [...names].filter(name => list.selected.has(name)).length
  const isAll = ticked === names.size
  return (
    <input
      ref={box => void (box && (box.indeterminate = ticked > 0 && !isAll))}
      type="checkbox"
      aria-label={label}
      checked={isAll}
      onChange={() =>
        list.onSelect(
          new Set(isAll ? [...list.selected].filter(name => !names.has(name)) : [...list.selected, ...names]),
        )
      }
    />
  )
}

function Header({ list }: { list: ListProps }) {
  const t = useText()
  const { sort } = list.view
  return (
    <div className="mt-line mt-head">
      <Selector label={t.selectShown} models={modelsOf(list.shown)} list={list} />
      <button type="button" title={t.byProvider} aria-pressed={!sort} onClick={() => list.onSort(undefined)}>
        {t.columns.model}
      </button>
      {SORTABLE.map(by => {
        const own = sort?.by === by ? sort : undefined
        return (
          <button
            key={by}
            type="button"
            className={by === 'status' ? undefined : 'mt-figure'}
            title={t.sortBy(t.columns[by])}
            aria-pressed={own !== undefined}
            data-ascending={own && own.worstFirst === (by === 'tokensPerSecond')}
            onClick={() => list.onSort(own?.worstFirst ? undefined : { by, worstFirst: own !== undefined })}
          >
            {t.columns[by]}
            {own && <Icon name="down" size={12} />}
          </button>
        )
      })}
      <span className="mt-trend">{t.history}</span>
    </div>
  )
}

function ProviderLine({ row, list }: { row: Row; list: ListProps }) {
  const t = useText()
  const models = modelsOf(list.shown.filter(({ id }) => id === row.id))
  return (
    <div className="mt-provider">
      <Selector label={t.select(row.name)} models={models} list={list} />
      <h3 className="dw-ellipsis" title={row.id}>
        {row.name}
      </h3>
      {row.hidden && <Badge>{t.hidden[row.hidden]}</Badge>}
      <Button
        small
        variant="ghost"
        aria-label={`${t.testChannel}: ${row.name}`}
        onClick={event => event.detail < 2 && list.onTest(models)}
      >
        {t.testChannel}
      </Button>
    </div>
  )
}

function ModelLine({ row, list, onHistory }: { row: ModelRow; list: ListProps; onHistory(model: ModelRef): void }) {
  const t = useText()
  const { latest, pending } = row
  const model = { provider: row.provider, model: row.id }
  const name = modelName(model)
  const [speed, firstToken, , total] = latest ? formatFigures(latest) : []
  const verb = latest ? t.retest : t.test
  return (
    <div className="mt-line" data-model={name} data-pending={pending}>
      <Selector label={t.select(name)} models={[model]} list={list} />
      <span className="mt-name" title={name}>
        {row.name}
        {list.view.sort && <small>{row.provider}</small>}
        {row.hidden === 'vision' && <Badge>{t.hidden.vision}</Badge>}
      </span>
      <span>
        {pending ? (
          <Badge tone={pending === 'running' ? 'info' : 'neutral'}>{t[pending]}</Badge>
        ) : (
          latest && <StatusBadge status={latest.status} />
        )}
      </span>
      <span className="mt-figure">{speed}</span>
      <span className="mt-figure">{firstToken}</span>
      <span className="mt-figure">{total}</span>
      <button
        type="button"
        className="mt-trend"
        aria-label={t.historyOf(name)}
        title={t.history}
        onClick={() => onHistory(model)}
      >
        <Sparkline points={row.history} />
      </button>
      <Button
        small
        aria-label={`${verb} ${name}`}
        busy={pending !== undefined}
        onClick={event => event.detail < 2 && list.onTest([model])}
      >
        {!pending && verb}
      </Button>
      {latest && <Remarks result={latest} />}
    </div>
  )
}

export function ModelList(list: ListProps) {
  const t = useText()
  const queryOf = useQueryOf()
  const [opened, setOpened] = useState<ModelRef>()
  return (
    <>
      <PagedList
        label={t.models}
        page={range => queryOf('modelTester/rows', { ...list.view, ...range })}
        rowHeight={41}
        header={<Header list={list} />}
        empty={<EmptyState icon="search" title={t.noMatch} />}
      >
        {row =>
          row.kind === 'provider' ? (
            <ProviderLine row={row} list={list} />
          ) : (
            <ModelLine row={row} list={list} onHistory={setOpened} />
          )
        }
      </PagedList>
      {opened && <HistoryDialog model={opened} mode={list.view.mode} onClose={() => setOpened(undefined)} />}
    </>
  )
}
