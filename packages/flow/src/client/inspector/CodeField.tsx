/** A prompt or an expression, with completion of the variables that it can use. */
/* oxlint-disable jsx-a11y/prefer-tag-over-role -- a datalist cannot complete in the middle of a text */
import { isComposing, stepByArrow } from '@dsh-works/kit/client'
import { type KeyboardEvent, useId, useLayoutEffect, useRef, useState } from 'react'
import { suggest, type Suggestion } from '../../domain/completion.ts'

interface CodeFieldProps {
  label: string
  hint?: string
  placeholder?: string
  isTemplate: boolean
  rows?: number
  variables(): string[]
  value: string
  onChange(value: string): void
}

export function CodeField({
  label,
  hint,
  placeholder,
  isTemplate,
  rows = 1,
  variables,
  value,
  onChange,
}: CodeFieldProps) {
  const id = useId()
  const area = useRef<HTMLTextAreaElement>(null)
  const caretAfterRender = useRef<number>()
  const [options, setOptions] = useState<Suggestion[]>([])
  const [active, setActive] = useState(0)
  useLayoutEffect(() => {
    const caret = caretAfterRender.current
    if (caret !== undefined) area.current!.setSelectionRange(caret, caret)
    caretAfterRender.current = undefined
  })

  function offer({ value: text, selectionStart }: HTMLTextAreaElement): void {
    setOptions(suggest(text, selectionStart, variables(), isTemplate))
    setActive(0)
  }

  function take({ text, caret }: Suggestion): void {
    caretAfterRender.current = caret
    onChange(text)
    setOptions([])
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (options.length === 0 || isComposing(event)) return
    setActive(stepByArrow(event, 'vertical', active, options.length) ?? active)
    if (/^(?:Escape|ArrowLeft|ArrowRight|Home|End)$/.test(event.key)) setOptions([])
    // Tab in an empty field goes on to the next one.
    if (event.key === 'Enter' || (event.key === 'Tab' && value && !event.shiftKey)) {
      event.preventDefault()
      take(options[active]!)
    }
  }

  return (
    <div className="dw-field dwf-code" data-template={isTemplate}>
      <label htmlFor={id}>{label}</label>
      <textarea
        ref={area}
        id={id}
        className="dw-input"
        style={{ minHeight: rows * 20 + 14 }}
        rows={rows}
        spellCheck={false}
        placeholder={placeholder}
        value={value}
        aria-autocomplete="list"
        aria-controls={`${id}options`}
        aria-activedescendant={options.length > 0 ? id + active : undefined}
        aria-describedby={hint && `${id}hint`}
        onChange={({ target }) => (onChange(target.value), offer(target))}
        onFocus={({ target }) => value === '' && offer(target)}
        onClick={({ currentTarget }) => offer(currentTarget)}
        onBlur={() => setOptions([])}
        onKeyDown={onKeyDown}
      />
      <div id={`${id}options`} role="listbox" aria-label={label} hidden={options.length === 0}>
        {options.map((option, index) => (
          <div
            key={option.variable}
            id={id + index}
            role="option"
            tabIndex={-1}
            aria-selected={index === active}
            onMouseDown={event => (event.preventDefault(), take(option))}
          >
            {option.variable}
          </div>
        ))}
      </div>
      {hint && <small id={`${id}hint`}>{hint}</small>}
    </div>
  )
}
