/** Switches the listener on and off, and says where it listens. */
import { Badge, Button, Failure, Loaded, Notice, TextField } from '@dsh-works/kit/client'
import { type FormEvent, useState } from 'react'
import type { ListenerState } from '../api.ts'
import { useAction, useApi } from './hooks.ts'
import { Section } from './parts.tsx'
import { useText } from './text.ts'

function ListenerForm({ settings, url, problem }: ListenerState) {
  const t = useText()
  const saved = {
    host: settings.host,
    port: String(settings.port),
    cert: settings.tls?.cert ?? '',
    key: settings.tls?.key ?? '',
  }
  const [edits, setEdits] = useState<Partial<typeof saved>>({})
  const draft = { ...saved, ...edits }
  const save = useAction('uhp.listener/set')
  const field = (name: keyof typeof saved) => ({
    value: draft[name],
    onChange: (value: string) => setEdits({ ...edits, [name]: value }),
  })
  const isEdited = JSON.stringify(draft) !== JSON.stringify(saved)

  function start(event: FormEvent): void {
    event.preventDefault()
    const { host, port, cert, key } = draft
    save.mutate({ enabled: true, host, port: Number(port), tls: cert || key ? { cert, key } : undefined })
  }

  const status = (
    <Badge tone={url ? 'success' : problem ? 'error' : 'neutral'}>{url ? t.listeningAt(`${url}/v1`) : t.off}</Badge>
  )
  return (
    <Section title={t.listener} aside={status}>
      <form className="dw-stack" onSubmit={start}>
        <div className="uhp-columns">
          <TextField label={t.address} hint={t.addressHint} required {...field('host')} />
          <TextField label={t.port} inputMode="numeric" pattern="\d{1,5}" required {...field('port')} />
        </div>
        {(draft.host !== '127.0.0.1' || draft.cert || draft.key || saved.cert) && (
          <div className="uhp-columns">
            <TextField label={t.cert} hint={t.pemHint} required={draft.key !== ''} {...field('cert')} />
            <TextField label={t.key} hint={t.pemHint} required={draft.cert !== ''} {...field('key')} />
          </div>
        )}
        {problem && !save.error && <Notice tone="error">{problem}</Notice>}
        <Failure error={save.error} />
        <div className="dw-row">
          {(!url || isEdited) && (
            <Button type="submit" variant="primary" busy={save.isPending}>
              {url ? t.apply : t.turnOn}
            </Button>
          )}
          {settings.enabled && (
            <Button onClick={() => save.mutate({ ...settings, enabled: false })}>{t.turnOff}</Button>
          )}
        </div>
      </form>
    </Section>
  )
}

export function ListenerSection() {
  return <Loaded query={useApi('uhp.listener/get', {})}>{state => <ListenerForm {...state} />}</Loaded>
}
