/** Which column of a file holds what. */
import { Checkbox, SelectField, TextArea } from '@dsh-works/kit/client'
import type { FieldMapping, ImportPreview } from '../../api.ts'
import { useSuiteText } from '../text/suites.ts'

/** Stands for the template among the columns, none of which has this name. */
const TEMPLATE = '\0'

interface MappingFieldsProps {
  table: NonNullable<ImportPreview['table']>
  mapping: FieldMapping
  onChange(mapping: FieldMapping): void
}

export function MappingFields({ table: { columns, holdsTests }, mapping, onChange }: MappingFieldsProps) {
  const t = useSuiteText()
  const none = { id: '', name: t.none }
  const options = columns.filter(Boolean).map(column => ({ id: column, name: column }))
  const source = mapping.template === undefined ? (mapping.prompt ?? '') : TEMPLATE
  const starter = mapping.prompt === undefined ? '' : `{{ ${mapping.prompt} }}`
  const prompt = (
    <SelectField
      label={t.fields.prompt}
      options={[...(source ? [] : [none]), ...options, { id: TEMPLATE, name: t.fromTemplate }]}
      value={source}
      onChange={id =>
        onChange({
          ...mapping,
          ...(id === TEMPLATE ? { prompt: undefined, template: starter } : { prompt: id, template: undefined }),
        })
      }
    />
  )
  const template = mapping.template !== undefined && (
    <TextArea
      label={t.fields.template}
      hint={columns
        .slice(0, 20)
        .map(column => `{{ ${column} }}`)
        .join(', ')}
      value={mapping.template}
      onChange={text => onChange({ ...mapping, template: text })}
    />
  )
  if (!source || holdsTests)
    return (
      <>
        {prompt}
        {template}
      </>
    )

  const optional = (
    field: Exclude<keyof FieldMapping, 'prompt' | 'template' | 'choices'>,
    offered = [none, ...options],
  ) => (
    <SelectField
      label={t.fields[field]}
      options={offered}
      value={mapping[field] ?? ''}
      onChange={value => onChange({ ...mapping, [field]: value || undefined })}
    />
  )
  const automaticOr = (names: Record<string, string>) =>
    Object.entries({ '': t.automatic, ...names }).map(([id, name]) => ({ id, name }))
  const choices = mapping.choices ?? []

  function toggleChoice(column: string): void {
    const next = choices.includes(column) ? choices.filter(other => other !== column) : [...choices, column]
    onChange({ ...mapping, choices: next.length > 0 ? next : undefined })
  }

  return (
    <>
      {prompt}
      {optional('expected')}
      {optional('check', automaticOr(t.checkKinds))}
      {choices.length > 0 && optional('answerAs', automaticOr(t.answerForms))}
      {(mapping.check ?? 'number') === 'number' &&
        choices.length === 0 &&
        optional('decimalMark', automaticOr({ '.': '1,234.5', ',': '1.234,5' }))}
      {optional('id')}
      {optional('system')}
      {optional('context')}
      <fieldset className="dwb-choices">
        <legend>{t.fields.choices}</legend>
        {options.map(({ id }) => (
          <Checkbox key={id} label={id} checked={choices.includes(id)} onChange={() => toggleChoice(id)} />
        ))}
      </fieldset>
      {template}
    </>
  )
}
