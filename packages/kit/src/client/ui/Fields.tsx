/** Labelled form controls. Each holds text; reading it as a number or a choice is its owner's job. */
import { type InputHTMLAttributes, type ReactNode, useEffect, useId, useState } from 'react'
import { Icon } from './Icon.tsx'

interface FieldProps {
  label: string
  value: string
  onChange(value: string): void
  hint?: string
  /** Replaces the hint and marks the control as invalid. */
  problem?: string | false
}

function useField({ label, value, onChange, hint, problem }: FieldProps) {
  const id = useId()
  const note = problem || hint
  return {
    control: {
      id,
      value,
      className: 'dw-input',
      onChange: (event: { target: { value: string } }) => onChange(event.target.value),
      'aria-invalid': Boolean(problem),
      'aria-describedby': note ? `${id}note` : undefined,
    },
    frame: (control: ReactNode) => (
      <div className="dw-field">
        <label htmlFor={id}>{label}</label>
        {control}
        {note && <small id={`${id}note`}>{note}</small>}
      </div>
    ),
  }
}

type InputProps = Pick<
  InputHTMLAttributes<HTMLInputElement>,
  'type' | 'inputMode' | 'placeholder' | 'required' | 'pattern' | 'maxLength' | 'autoComplete'
>

export function TextField({ label, value, onChange, hint, problem, ...input }: FieldProps & InputProps) {
  const { control, frame } = useField({ label, value, onChange, hint, problem })
  return frame(<input autoComplete="off" spellCheck={false} {...input} {...control} />)
}

export function TextArea(props: FieldProps & { placeholder?: string }) {
  const { control, frame } = useField(props)
  return frame(<textarea rows={3} placeholder={props.placeholder} {...control} />)
}

export function SelectField(props: FieldProps & { options: readonly { id: string; name: string }[] }) {
  const { control, frame } = useField(props)
  return frame(
    <span className="dw-select">
      <select {...control}>
        {props.options.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </select>
      <Icon name="down" />
    </span>,
  )
}

interface CheckboxProps {
  label: string
  checked: boolean
  onChange(checked: boolean): void
}

export function Checkbox({ label, checked, onChange }: CheckboxProps) {
  return (
    <label className="dw-checkbox">
      <input type="checkbox" checked={checked} onChange={({ target }) => onChange(target.checked)} />
      {label}
    </label>
  )
}

const SEARCH_DELAY_MS = 200

/** Reports what was typed after a pause, and never the half-made text of an input method. */
export function SearchField({ label, onSearch }: { label: string; onSearch(text: string): void }) {
  const [text, setText] = useState('')
  const [composing, setComposing] = useState(false)
  useEffect(() => {
    if (composing) return
    const timer = setTimeout(() => onSearch(text.trim()), SEARCH_DELAY_MS)
    return () => clearTimeout(timer)
  }, [text, composing, onSearch])
  return (
    <span className="dw-search">
      <Icon name="search" />
      <input
        type="search"
        className="dw-input"
        aria-label={label}
        placeholder={label}
        maxLength={200}
        value={text}
        onChange={event => setText(event.target.value)}
        onCompositionStart={() => setComposing(true)}
        onCompositionEnd={() => setComposing(false)}
      />
    </span>
  )
}
