/** The form that adds a provider to DSH. The key lives in this component's state and nowhere else in the browser. */
import { type FormEvent, useId, useState } from 'react'
import type { NewRoute } from '../../api/schemas.ts'
import { useKitText } from '../kit-text.ts'
import { Button } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { TextArea, TextField } from '../ui/Fields.tsx'
import { Failure } from '../ui/Status.tsx'
import { Tabs } from '../ui/Tabs.tsx'

const VENDORS = { deepseek: 'DeepSeek', openai: 'OpenAI', anthropic: 'Anthropic', google: 'Google' }

const blank = (kind: NewRoute['kind']) => ({ kind, id: '', baseURL: '', key: '', models: '' })

function routeOf({ kind, id, baseURL, key, models }: ReturnType<typeof blank>): NewRoute {
  if (kind !== 'custom') return { kind, key, baseURL: baseURL.trim() || undefined }
  return { kind, id, baseURL: baseURL.trim(), key: key.trim() || undefined, models: models.match(/[^\s,，]+/g) ?? [] }
}

interface AddRouteDialogProps {
  action: { mutate(route: NewRoute): void; isPending: boolean; error: Error | null }
  onClose(): void
}

export function AddRouteDialog({ action, onClose }: AddRouteDialogProps) {
  const t = useKitText()
  const formId = useId()
  const [form, setForm] = useState(blank('deepseek'))
  const isCustom = form.kind === 'custom'
  const bind = (field: Exclude<keyof typeof form, 'kind'>) => ({
    value: form[field],
    onChange: (value: string) => setForm({ ...form, [field]: value }),
  })
  const kinds = Object.entries({ ...VENDORS, custom: t.custom }) as [NewRoute['kind'], string][]

  function submit(event: FormEvent): void {
    event.preventDefault()
    action.mutate(routeOf(form))
  }

  const add = (
    <Button type="submit" form={formId} variant="primary" busy={action.isPending}>
      {t.add}
    </Button>
  )
  return (
    <Dialog title={t.addProvider} onClose={onClose} actions={add}>
      <Tabs
        label={t.provider}
        tabs={kinds.map(([id, content]) => ({ id, content }))}
        value={form.kind}
        // A key typed for one provider must not be sent to another.
        onChange={kind => kind !== form.kind && setForm(blank(kind))}
      />
      <form id={formId} className="dw-stack" onSubmit={submit}>
        {isCustom && <p className="dw-muted">{t.customHint}</p>}
        {isCustom && (
          <TextField label={t.routeId} hint={t.routeIdHint} required pattern="[a-z][a-z0-9\-]{0,49}" {...bind('id')} />
        )}
        <TextField
          label={t.apiKey}
          hint={t.apiKeyHint}
          type="password"
          autoComplete="new-password"
          required={!isCustom}
          placeholder={isCustom ? t.optional : undefined}
          {...bind('key')}
        />
        <TextField
          label={t.baseUrl}
          hint={isCustom ? undefined : t.baseUrlHint}
          type="url"
          required={isCustom}
          placeholder={isCustom ? 'http://localhost:11434/v1' : t.optional}
          {...bind('baseURL')}
        />
        {isCustom && <TextArea label={t.modelIds} hint={t.modelIdsHint} {...bind('models')} />}
      </form>
      <Failure error={action.error} />
    </Dialog>
  )
}
