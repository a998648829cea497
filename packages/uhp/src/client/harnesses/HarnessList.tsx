/** Every harness, with the ways to add, edit and delete one. */
import { Badge, Button, Confirm, Failure, IconButton, Loaded } from '@dsh-works/kit/client'
import { useState } from 'react'
import type { HarnessDraft, HarnessRow } from '../../api.ts'
import { useAction, useApi } from '../hooks.ts'
import { HarnessDialog } from './HarnessDialog.tsx'
import { useHarnessText } from './text.ts'

const BLANK: HarnessDraft = {
  config: {
    name: '',
    defaultModel: '',
    systemPrompt: '',
    mcpServers: [],
    skills: [],
    disabledTools: [],
    maxStep: null,
    timeoutSeconds: null,
  },
}

function Row({
  harness: { id, name, client, isDefault, defaultModel, source },
  onEdit,
}: {
  harness: HarnessRow
  onEdit(): void
}) {
  const t = useHarnessText()
  const [isAsking, setAsking] = useState(false)
  const remove = useAction('uhp.harnesses/delete', () => setAsking(false))
  const facts = [
    client ? t.madeBy(client) : t.shared,
    defaultModel,
    source && [source.folder, source.ref].filter(Boolean).join(' @ '),
  ]
  return (
    <li className="uhp-item">
      <div className="dw-grow">
        <p className="dw-ellipsis">{name}</p>
        <p className="dw-small dw-ellipsis">{facts.filter(Boolean).join(' · ')}</p>
        <code className="dw-small uhp-id">{id}</code>
      </div>
      {isDefault && <Badge tone="info">{t.isDefault}</Badge>}
      {!isDefault && <IconButton icon="trash" label={`${t.delete} ${name}`} onClick={() => setAsking(true)} />}
      <Button small aria-label={`${t.edit} ${name}`} onClick={onEdit}>
        {t.edit}
      </Button>
      {isAsking && (
        <Confirm
          title={t.deleteTitle}
          verb={t.delete}
          action={remove}
          onClose={() => setAsking(false)}
          onConfirm={() => remove.mutate({ id })}
        >
          {t.deleteDetail(name)}
        </Confirm>
      )}
    </li>
  )
}

export function HarnessList() {
  const t = useHarnessText()
  const [editing, setEditing] = useState<HarnessDraft>()
  const read = useAction('uhp.harnesses/get', setEditing)
  return (
    <div className="dw-stack">
      <div className="dw-row">
        <p className="dw-grow dw-muted">{t.intro}</p>
        <Button small icon="plus" onClick={() => setEditing(BLANK)}>
          {t.add}
        </Button>
      </div>
      <Failure error={read.error} />
      <Loaded query={useApi('uhp.harnesses/list', {})}>
        {harnesses => (
          <ul>
            {harnesses.map(harness => (
              <Row key={harness.id} harness={harness} onEdit={() => read.mutate({ id: harness.id })} />
            ))}
          </ul>
        )}
      </Loaded>
      {editing && <HarnessDialog harness={editing} onClose={() => setEditing(undefined)} />}
    </div>
  )
}
