/** Makes and revokes tokens. A new one is shown once. */
import { Button, Confirm, Dialog, Failure, Loaded, Notice, TextField } from '@dsh-works/kit/client'
import { type FormEvent, useId, useState } from 'react'
import type { Token } from '../api.ts'
import { useAction, useApi } from './hooks.ts'
import { Copyable, Section, useTime } from './parts.tsx'
import { useText } from './text.ts'

function NewToken({ onClose }: { onClose(): void }) {
  const t = useText()
  const formId = useId()
  const [name, setName] = useState('')
  const create = useAction('uhp.tokens/create')
  function submit(event: FormEvent): void {
    event.preventDefault()
    if (!create.isPending) create.mutate({ name })
  }
  const action = (
    <Button type="submit" form={formId} variant="primary" busy={create.isPending}>
      {t.create}
    </Button>
  )
  return (
    <Dialog title={t.newToken} onClose={onClose} actions={!create.data && action}>
      {create.data ? (
        <div className="dw-stack">
          <p>{t.shownOnce}</p>
          <Copyable text={create.data.value} label={t.copyToken} />
        </div>
      ) : (
        <form id={formId} className="dw-stack" onSubmit={submit}>
          <TextField label={t.client} hint={t.clientHint} value={name} onChange={setName} maxLength={100} required />
          <Notice tone="warning">{t.tokenPower}</Notice>
          <Failure error={create.error} />
        </form>
      )}
    </Dialog>
  )
}

function TokenRow({ token }: { token: Token }) {
  const t = useText()
  const time = useTime()
  const [isAsking, setAsking] = useState(false)
  const revoke = useAction('uhp.tokens/revoke', () => setAsking(false))
  return (
    <li className="uhp-item">
      <div className="dw-grow">
        <p className="dw-ellipsis">{token.name}</p>
        <small>
          <code>uhp_…{token.hint}</code> · {token.usedAt ? t.lastUsed(time(token.usedAt)) : t.neverUsed}
        </small>
      </div>
      <Button small aria-label={`${t.revoke} ${token.name}`} onClick={() => setAsking(true)}>
        {t.revoke}
      </Button>
      {isAsking && (
        <Confirm
          title={t.revokeTitle}
          verb={t.revoke}
          action={revoke}
          onClose={() => setAsking(false)}
          onConfirm={() => revoke.mutate({ id: token.id })}
        >
          {t.revokeDetail(token.name)}
        </Confirm>
      )}
    </li>
  )
}

export function TokenSection() {
  const t = useText()
  const [isAdding, setAdding] = useState(false)
  const add = (
    <Button small icon="plus" onClick={() => setAdding(true)}>
      {t.newToken}
    </Button>
  )
  return (
    <Section title={t.tokens} aside={add}>
      <Loaded query={useApi('uhp.tokens/list', {})}>
        {tokens =>
          tokens.length === 0 ? (
            <p className="dw-muted">{t.noTokens}</p>
          ) : (
            <ul>
              {tokens.map(token => (
                <TokenRow key={token.id} token={token} />
              ))}
            </ul>
          )
        }
      </Loaded>
      {isAdding && <NewToken onClose={() => setAdding(false)} />}
    </Section>
  )
}
