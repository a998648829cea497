/** The cards that a task waits for, chosen by searching. */
import { Button, Icon, IconButton, Loaded, SearchField } from '@dsh-works/kit/client'
import { useState } from 'react'
import { useApi } from '../hooks.ts'
import { useText } from '../text/common.ts'
import { useFormText } from '../text/form.ts'

const SUGGESTIONS = 6

interface FieldProps {
  ids: string[]
  /** The card that is being edited. */
  self?: string
  onChange(ids: string[]): void
}

function Chosen({ id, onRemove }: { id: string; onRemove(): void }) {
  const t = useFormText()
  const deleted = useText().prerequisiteStates.deleted
  const { data, error } = useApi('taskBoard/get', { id })
  return (
    <li className="dwt-chip">
      <span className="dw-ellipsis">
        #{id} {data?.title ?? (error && `(${deleted})`)}
      </span>
      <IconButton icon="close" label={t.remove(`#${id}`)} onClick={onRemove} />
    </li>
  )
}

function Suggestions({ ids, self, onChange }: FieldProps) {
  const t = useFormText()
  const [search, setSearch] = useState('')
  const limit = Math.min(500, SUGGESTIONS + ids.length + 1)
  const unstarted = useApi('taskBoard/column', { status: 'initialized', search, limit })
  const found = useApi('taskBoard/list', { search, limit })
  return (
    <div className="dwt-suggestions">
      <SearchField label={t.findCard} onSearch={setSearch} />
      <Loaded query={found}>
        {({ items }) => {
          const titles = new Map([...(unstarted.data?.items ?? []), ...items].map(({ id, title }) => [id, title]))
          const cards = [...titles].filter(([id]) => id !== self && !ids.includes(id)).slice(0, SUGGESTIONS)
          if (cards.length === 0) return <small>{t.noCard}</small>
          return cards.map(([id, title]) => (
            <button key={id} type="button" className="dw-option" onClick={() => onChange([...ids, id])}>
              <span className="dw-ellipsis">
                #{id} {title}
              </span>
              <Icon name="plus" />
            </button>
          ))
        }}
      </Loaded>
    </div>
  )
}

export function PrerequisiteField(props: FieldProps) {
  const t = useFormText()
  const { ids, onChange } = props
  const [isOpen, setOpen] = useState(false)
  return (
    <fieldset className="dw-field">
      <legend>{useText().prerequisites}</legend>
      <ul className="dw-row">
        {ids.map(id => (
          <Chosen key={id} id={id} onRemove={() => onChange(ids.filter(each => each !== id))} />
        ))}
        <li>
          <Button small icon="plus" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
            {t.addPrerequisite}
          </Button>
        </li>
      </ul>
      {isOpen && <Suggestions {...props} />}
      {ids.length > 0 && <small>{t.prerequisiteHint}</small>}
    </fieldset>
  )
}
