/** Controls for values that are not plain text. Each keeps what is half typed, and reports only what is whole. */
import { messageOf, modelName, parseModelName } from '@dsh-works/core'
import { IconButton, ModelPicker, SelectField, TextArea, TextField } from '@dsh-works/kit/client'
import { useState } from 'react'
import { useApi } from './hooks.ts'
import { useText } from './text/common.ts'

export interface Codec<Value> {
  write(value: Value): string
  /** Throws with the reason when the text is no such value. */
  read(text: string): Value
}

interface ParsedFieldProps<Value> {
  label: string
  hint?: string
  placeholder?: string
  multiline?: boolean
  codec: Codec<Value>
  value: Value
  onChange(value: Value): void
  /** For a form that must not be sent while this field is wrong. */
  onValidity?(isValid: boolean): void
}

export function ParsedField<Value>({
  codec,
  value,
  onChange,
  onValidity,
  multiline,
  ...field
}: ParsedFieldProps<Value>) {
  const written = codec.write(value)
  // A draft counts only while the value is the one that it gave, so that undo and restore show through.
  const [draft, setDraft] = useState<{ text: string; of: string; problem?: string }>()
  const shown = draft?.of === written ? draft : { text: written, problem: undefined }
  function type(text: string): void {
    try {
      const next = codec.read(text)
      setDraft({ text, of: codec.write(next) })
      onChange(next)
      onValidity?.(true)
    } catch (error) {
      setDraft({ text, of: written, problem: messageOf(error) })
      onValidity?.(false)
    }
  }
  const Control = multiline ? TextArea : TextField
  return <Control {...field} value={shown.text} problem={shown.problem} onChange={type} />
}

export function useCodecs() {
  const t = useText()
  const refuse = (reason: string): never => {
    throw new Error(reason)
  }
  const json: Codec<unknown> = {
    write: value => (value === undefined ? '' : JSON.stringify(value, null, 2)),
    read(text) {
      try {
        return text.trim() ? JSON.parse(text) : undefined
      } catch (error) {
        return refuse(t.notJson(messageOf(error)))
      }
    },
  }
  const text: Codec<unknown> = { write: value => String(value ?? ''), read: typed => typed || undefined }
  const number = (min = -Infinity, max = Infinity, isWhole = false): Codec<number | undefined> => ({
    write: text.write,
    read(typed) {
      const value = Number(typed)
      if (!typed.trim()) return undefined
      if (Number.isFinite(value) && value >= min && value <= max && (!isWhole || Number.isInteger(value))) return value
      return refuse(max === Infinity ? t.notNumber : t.notInRange(min, max, isWhole))
    },
  })
  const linesOf = (typed: string) => typed.split('\n').filter(line => line.trim())
  const list: Codec<unknown> = {
    write(value) {
      const items = [value ?? []].flat()
      return items.every(item => typeof item === 'string' && /^[^[\n].*$/.test(item))
        ? items.join('\n')
        : json.write(items)
    },
    read: typed =>
      !typed.trim() ? undefined : /^\s*\[\s*(?:["[\]{]|[\d.-]+\s*,)/.test(typed) ? json.read(typed) : linesOf(typed),
  }
  const object: Codec<Record<string, unknown> | undefined> = {
    write: json.write,
    read(typed) {
      const value = json.read(typed) as Record<string, unknown> | undefined
      return value === undefined || typed.trim().startsWith('{') ? value : refuse(t.notObject)
    },
  }
  /** Text stays text, and anything else is edited as JSON. */
  const like = (value: unknown): Codec<unknown> =>
    typeof value === 'string'
      ? { write: String, read: typed => typed }
      : { ...json, read: typed => json.read(typed) ?? null }
  return { json, object, number, like, ofField: { text, number: number() as Codec<unknown>, list, files: list } }
}

interface ModelFieldProps {
  label: string
  /** What serves while none is chosen. */
  fallback: string
  value: string | undefined
  onChange(model: string | undefined): void
}

export function ModelField({ label, fallback, value, onChange }: ModelFieldProps) {
  const t = useText()
  const catalog = useApi('flow/catalog', {})
  return (
    <fieldset className="dw-field dwf-model">
      <legend>{label}</legend>
      <ModelPicker
        label={value ? label : fallback}
        catalog={catalog.data ?? { routes: [], presets: [] }}
        value={value ? parseModelName(value) : undefined}
        onOpen={() => void catalog.refetch()}
        onChange={model => onChange(modelName(model))}
      />
      {value && <IconButton icon="close" label={t.clearModel} onClick={() => onChange(undefined)} />}
    </fieldset>
  )
}

interface ChoiceProps<Id extends string> {
  label: string
  hint?: string
  names: Record<Id, string>
  value: NoInfer<Id>
  onChange(id: Id): void
}

export function Choice<Id extends string>({ names, onChange, ...field }: ChoiceProps<Id>) {
  const options = Object.entries<string>(names).map(([id, name]) => ({ id, name }))
  return <SelectField {...field} options={options} onChange={id => onChange(id as Id)} />
}

export function Check({
  label,
  value,
  onChange,
}: {
  label: string
  value?: boolean
  onChange(value: true | undefined): void
}) {
  return (
    <label className="dwf-check">
      <input
        type="checkbox"
        checked={value ?? false}
        onChange={({ target }) => onChange(target.checked || undefined)}
      />
      {label}
    </label>
  )
}
