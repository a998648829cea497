/** Picks one model from the catalog, by typing or with the arrow keys. */
/* oxlint-disable jsx-a11y/prefer-tag-over-role -- a native select cannot be searched */
import type { ModelRef } from '@dsh-works/core'
import { Fragment, type KeyboardEvent, useEffect, useId, useState } from 'react'
import type { Catalog } from '../../api/schemas.ts'
import { useKitText } from '../kit-text.ts'
import { Icon } from '../ui/Icon.tsx'
import { isComposing, stepByArrow } from '../ui/keys.ts'
import { Popover } from '../ui/Popover.tsx'
import { Badge } from '../ui/Status.tsx'
import { searchModels } from './search.ts'

interface ModelListProps {
  catalog: Catalog
  value?: ModelRef
  onChange(model: ModelRef): void
}

function ModelList({ catalog, value, onChange }: ModelListProps) {
  const t = useKitText()
  const id = useId()
  const [text, setText] = useState('')
  // Follows `text`, except while an input method is still composing it.
  const [search, setSearch] = useState('')
  const matches = searchModels(catalog, search)
  const chosen = matches.findIndex(({ route, model }) => route.id === value?.provider && model.id === value.model)
  const [active, setActive] = useState(Math.max(chosen, 0))
  useEffect(() => void document.getElementById(id + active)?.scrollIntoView({ block: 'nearest' }), [id, active, search])

  function searchFor(words: string): void {
    setSearch(words)
    setActive(0)
  }

  function choose(index: number): void {
    const match = matches[index]
    if (match) onChange({ provider: match.route.id, model: match.model.id })
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (isComposing(event)) return
    setActive(stepByArrow(event, 'vertical', active, matches.length) ?? active)
    if (event.key !== 'Enter') return
    // The focus returns to the picker's button, which this same key press would otherwise click.
    event.preventDefault()
    choose(active)
  }

  return (
    <div className="dw-models">
      <span className="dw-search">
        <Icon name="search" />
        <input
          className="dw-input"
          role="combobox"
          aria-label={t.searchModels}
          aria-expanded="true"
          aria-controls={id}
          aria-activedescendant={matches[active] && id + active}
          placeholder={t.searchModels}
          value={text}
          onChange={({ target, nativeEvent }) => {
            setText(target.value)
            if (!(nativeEvent as InputEvent).isComposing) searchFor(target.value)
          }}
          onCompositionEnd={event => searchFor(event.currentTarget.value)}
          onKeyDown={onKeyDown}
        />
      </span>
      <div id={id} role="listbox" tabIndex={-1} aria-label={t.chooseModel}>
        {matches.map(({ route, model }, index) => (
          <Fragment key={`${route.id}/${model.id}`}>
            {route !== matches[index - 1]?.route && (
              <div className="dw-models-route" aria-hidden="true">
                {route.name}
                {!route.hasKey && <Badge tone="warning">{t.noKey}</Badge>}
              </div>
            )}
            <button
              id={id + index}
              type="button"
              role="option"
              className="dw-option"
              tabIndex={-1}
              aria-label={`${route.id}/${model.id}${route.hasKey ? '' : ` (${t.noKey})`}`}
              aria-selected={index === active}
              onClick={() => choose(index)}
            >
              <span className="dw-ellipsis">{model.name}</span>
              {model.name !== model.id && <small className="dw-ellipsis">{model.id}</small>}
              {index === chosen && <Icon name="check" />}
            </button>
          </Fragment>
        ))}
      </div>
      {matches.length === 0 && <output>{t.noModels}</output>}
    </div>
  )
}

interface ModelPickerProps extends ModelListProps {
  /** Names the control, and is its text while no model is chosen. */
  label: string
  /** The host does not report new routes and keys, so this is the moment to load the catalog again. */
  onOpen?(): void
}

export function ModelPicker({ label, onOpen, onChange, catalog, value }: ModelPickerProps) {
  const t = useKitText()
  const valueId = useId()
  const route = catalog.routes.find(({ id }) => id === value?.provider)
  const model = route?.models.find(({ id }) => id === value?.model)
  return (
    <Popover
      trigger={ref => (
        <button
          ref={ref}
          type="button"
          className="dw-input dw-picker"
          aria-label={label}
          aria-describedby={value && valueId}
          aria-haspopup="listbox"
          data-empty={!value}
          onClick={onOpen}
        >
          {value ? (
            <span id={valueId}>
              <span className="dw-ellipsis">{model?.name ?? value.model}</span>
              <small className="dw-ellipsis">{route?.name ?? value.provider}</small>
              {!model && <Badge tone="warning">{t.notListed}</Badge>}
              {route?.hasKey === false && <Badge tone="warning">{t.noKey}</Badge>}
            </span>
          ) : (
            <span>
              <Icon name="plus" />
              {label}
            </span>
          )}
          <Icon name="down" />
        </button>
      )}
    >
      {close => (
        <ModelList
          catalog={catalog}
          value={value}
          onChange={picked => {
            close()
            onChange(picked)
          }}
        />
      )}
    </Popover>
  )
}
