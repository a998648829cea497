/** The editor's controls: a field for each kind of value, and lists of files and of turns. */
import { Button, Checkbox, IconButton, SelectField, TextArea, TextField } from '@dsh-works/kit/client'
import { useEditorText } from '../../text/editor.ts'
import { isReadable, isRepeated, type Kind, type Pair, type Typed } from './draft.ts'

export const replaced = <Item,>(items: Item[], index: number, ...next: Item[]): Item[] => [
  ...items.slice(0, index),
  ...next,
  ...items.slice(index + 1),
]

interface TypedFieldsProps {
  fields: Record<string, Kind>
  /** Labels in place of the usual ones. */
  labels?: Record<string, string | undefined>
  typed: Typed
  onChange(typed: Typed): void
}

/** Long fields take a line each, short ones share one, and check boxes come last. */
export function TypedFields({ fields, labels, typed, onChange }: TypedFieldsProps) {
  const t = useEditorText()
  const controls = Object.entries(fields).map(([name, kind]) => {
    const [label, value] = [labels?.[name] ?? t.fields[name]!, typed[name] ?? '']
    const change = (text: string) => onChange({ ...typed, [name]: text })
    if (kind === 'flag')
      return <Checkbox key={name} label={label} checked={value !== ''} onChange={on => change(on ? 'true' : '')} />
    const problem = !isReadable(kind, value) && (kind === 'number' ? t.notNumber : t.notJson)
    const field = { label, value, problem, onChange: change }
    if (typeof kind !== 'string')
      return <SelectField key={name} {...field} options={['', ...kind].map(id => ({ id, name: t.scopes[id]! }))} />
    return kind === 'text' || kind === 'number' ? (
      <TextField key={name} {...field} />
    ) : (
      <TextArea key={name} {...field} />
    )
  })
  const flags = controls.filter(({ type }) => type === Checkbox)
  return (
    <div className="dwb-typed">
      {controls.filter(({ type }) => type !== Checkbox)}
      {flags.length > 0 && <div className="dwb-flags">{flags}</div>}
    </div>
  )
}

interface PairsProps {
  title: string
  holds: 'files' | 'turns'
  pairs: Pair[]
  onChange(pairs: Pair[]): void
}

export function Pairs({ title, holds, pairs, onChange }: PairsProps) {
  const t = useEditorText()
  const isFiles = holds === 'files'
  const next = isFiles ? '' : pairs.at(-1)?.[0] === 'user' ? 'assistant' : 'user'
  return (
    <fieldset className="dwb-group" data-code={isFiles}>
      <legend>{title}</legend>
      {pairs.map(([name, text], index) => {
        const change = (...pair: Pair[]) => onChange(replaced(pairs, index, ...pair))
        const first = { value: name, onChange: (value: string) => change([value, text]) }
        return (
          <div key={index} className="dwb-card dw-stack">
            <div className="dwb-item-head">
              {isFiles ? (
                <TextField label={t.fields.path!} problem={isRepeated(pairs, index) && t.samePath} {...first} />
              ) : (
                <SelectField
                  label={t.speaker}
                  options={Object.entries(t.roles).map(([id, role]) => ({ id, name: role }))}
                  {...first}
                />
              )}
              <IconButton icon="trash" label={t.remove} onClick={() => change()} />
            </div>
            <TextArea label={t.text} value={text} onChange={value => change([name, value])} />
          </div>
        )
      })}
      <Button small icon="plus" onClick={() => onChange([...pairs, [next, '']])}>
        {isFiles ? t.addFile : t.addTurn}
      </Button>
    </fieldset>
  )
}
