/** Numbers that are saved on Enter or on leaving the field. An empty field means the default. */
import { count, Failure, TextField } from '@dsh-works/kit/client'
import { useState } from 'react'
import type { SettingsChanges } from '../../api.ts'
import type { Range } from '../../domain/catalog.ts'
import { useSave } from '../hooks.ts'
import { useText } from '../text/views.ts'

interface FieldProps {
  label: string
  range: Range
  value: number
  onSave(value: number): Promise<unknown>
}

function NumberField({ label, range, value, onSave }: FieldProps) {
  const t = useText()
  const [draft, setDraft] = useState<string>()
  const typed = draft?.trim() ? Number(draft.normalize('NFKC')) : range.default
  const isValid = typed >= range.min && typed <= range.max && (!range.isWhole || Number.isInteger(typed))

  function commit(): void {
    if (draft === undefined || !isValid) return
    const forget = () => setDraft(now => (now === draft ? undefined : now))
    if (typed === value) forget()
    else onSave(typed).then(forget, () => {})
  }

  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- the event comes from the field inside
    <form
      onBlur={commit}
      onSubmit={event => {
        event.preventDefault()
        commit()
      }}
    >
      <TextField
        label={label}
        inputMode={range.isWhole ? 'numeric' : 'decimal'}
        placeholder={String(range.default)}
        value={draft ?? String(value)}
        onChange={setDraft}
        problem={!isValid && t.range(range.isWhole, count(range.min), count(range.max))}
      />
    </form>
  )
}

interface NumberFieldsProps {
  ranges: Record<string, Range>
  labels: Record<string, string>
  values: object
  toChanges(values: Record<string, number>): SettingsChanges
}

export function NumberFields({ ranges, labels, values, toChanges }: NumberFieldsProps) {
  const save = useSave()
  return (
    <>
      <div className="dwj-fields">
        {Object.entries(ranges).map(([name, range]) => (
          <NumberField
            key={name}
            label={labels[name]!}
            range={range}
            value={(values as Record<string, number>)[name]!}
            onSave={value => save.mutateAsync(toChanges({ [name]: value }))}
          />
        ))}
      </div>
      <Failure error={save.error} />
    </>
  )
}
