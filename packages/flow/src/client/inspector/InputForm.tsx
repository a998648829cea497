/** The fields of an Input, from which the run form is made. */
import type { FlowField } from '@dsh-works/core'
import { Button, IconButton, TextField } from '@dsh-works/kit/client'
import { freeId } from '../../domain/edits.ts'
import { Check, Choice, ParsedField, useCodecs } from '../fields.tsx'
import { useInspectorText } from '../text/inspector.ts'
import type { FormProps } from './form.tsx'

export function InputForm({ node: { fields = [] }, set }: FormProps<'input'>) {
  const t = useInspectorText()
  const codecs = useCodecs()
  const add = () =>
    set({ fields: [...fields, { name: freeId('field', new Set(fields.map(({ name }) => name))), type: 'text' }] })
  return (
    <>
      {fields.length === 0 && <small>{t.noFields}</small>}
      {fields.map((field, index) => {
        const change = (part: Partial<FlowField>) => set({ fields: fields.with(index, { ...field, ...part }) })
        return (
          <div key={index} className="dwf-group">
            <div className="dwf-pair">
              <TextField label={t.fieldName} maxLength={200} value={field.name} onChange={name => change({ name })} />
              <Choice
                label={t.fieldType}
                names={t.fieldTypes}
                value={field.type}
                onChange={type => change({ type, default: undefined })}
              />
              <IconButton
                icon="trash"
                label={t.remove(field.name)}
                onClick={() => set({ fields: fields.toSpliced(index, 1) })}
              />
            </div>
            <ParsedField
              label={t.fieldDefault}
              multiline={field.type === 'list'}
              placeholder={field.type === 'files' ? 'src/**/*.ts' : undefined}
              codec={codecs.ofField[field.type]}
              value={field.default}
              onChange={value => change({ default: value })}
            />
            <Check label={t.fieldOptional} value={field.optional} onChange={optional => change({ optional })} />
          </div>
        )
      })}
      <Button small icon="plus" onClick={add}>
        {t.addField}
      </Button>
    </>
  )
}
