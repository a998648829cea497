/** A list of named things that can each be switched off or removed: MCP servers, and skills. */
import { Checkbox, IconButton, TextField } from '@dsh-works/kit/client'
import type { ReactNode } from 'react'
import { useHarnessText } from './text.ts'

interface EntriesProps<Entry> {
  entries: Entry[]
  nameLabel: string
  onChange(entries: Entry[]): void
  /** The entry's other fields. */
  children(entry: Entry, change: (fields: Partial<Entry>) => void): ReactNode
}

export function Entries<Entry extends { name: string; enabled: boolean }>({
  entries,
  nameLabel,
  onChange,
  children,
}: EntriesProps<Entry>) {
  const t = useHarnessText()
  return entries.map((entry, index) => {
    const change = (fields: object) => onChange(entries.with(index, { ...entry, ...fields }))
    return (
      <div key={index} className="uhp-entry dw-stack">
        <div className="uhp-entry-head">
          <TextField
            label={nameLabel}
            required
            maxLength={100}
            value={entry.name}
            onChange={name => change({ name })}
          />
          <Checkbox label={t.enabled} checked={entry.enabled} onChange={enabled => change({ enabled })} />
          <IconButton
            icon="trash"
            label={`${t.remove} ${entry.name}`}
            onClick={() => onChange(entries.toSpliced(index, 1))}
          />
        </div>
        {children(entry, change)}
      </div>
    )
  })
}
