/** A row of tabs: underlined like a conversation's, or as pills within a page. */
import type { ReactNode } from 'react'
import { focusSibling } from './keys.ts'

interface TabsProps<Id> {
  label: string
  tabs: readonly { id: Id; content: ReactNode }[]
  value: Id
  onChange: (id: NoInfer<Id>) => void
  look?: 'line' | 'pills'
}

export function Tabs<Id extends string | number>({ label, tabs, value, onChange, look = 'pills' }: TabsProps<Id>) {
  return (
    <div role="tablist" aria-label={label} className="dw-tabs" data-look={look}>
      {tabs.map(({ id, content }) => (
        <button
          key={id}
          type="button"
          role="tab"
          aria-selected={id === value}
          tabIndex={id === value ? 0 : -1}
          onClick={() => onChange(id)}
          onKeyDown={event => focusSibling(event, 'horizontal')?.click()}
        >
          {content}
        </button>
      ))}
    </div>
  )
}
