/** Which column of a file holds what. */
import { SelectField } from '@dsh-works/kit/client'
import type { FieldMapping } from '../../api.ts'
import { useSuiteText } from '../text/suites.ts'

interface MappingFieldsProps {
  columns: string[]
  /** Absent when no column could be guessed to be the prompt. */
  mapping: FieldMapping | undefined
  onChange(mapping: FieldMapping): void
}

export function MappingFields({ columns, mapping, onChange }: MappingFieldsProps) {
  const t = useSuiteText()
  const none = { id: '', name: t.none }
  const options = columns.filter(Boolean).map(column => ({ id: column, name: column }))
  const prompt = (
    <SelectField
      label={t.fields.prompt}
      options={mapping ? options : [none, ...options]}
      value={mapping?.prompt ?? ''}
      onChange={column => onChange({ ...mapping, prompt: column })}
    />
  )
  if (!mapping) return <>{prompt}</>

  const optional = (field: 'expected' | 'check' | 'id' | 'system' | 'context', offered = [none, ...options]) => (
    <SelectField
      label={t.fields[field]}
      options={offered}
      value={mapping[field] ?? ''}
      onChange={value => onChange({ ...mapping, [field]: value || undefined })}
    />
  )
  const checks = Object.entries(t.checkKinds).map(([id, name]) => ({ id, name }))
  const choices = mapping.choices ?? []

  function toggleChoice(column: string): void {
    const next = choices.includes(column) ? choices.filter(other => other !== column) : [...choices, column]
    onChange({ ...mapping!, choices: next.length > 0 ? next : undefined })
  }

  return (
    <>
      {prompt}
      {optional('expected')}
      {optional('check', [{ id: '', name: t.automatic }, ...checks])}
      {optional('id')}
      {optional('system')}
      {optional('context')}
      <fieldset className="dwb-choices">
        <legend>{t.fields.choices}</legend>
        {options.map(({ id }) => (
          <label key={id}>
            <input type="checkbox" checked={choices.includes(id)} onChange={() => toggleChoice(id)} />
            {id}
          </label>
        ))}
      </fieldset>
    </>
  )
}
