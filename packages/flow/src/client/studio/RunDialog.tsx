/** The form that starts a run, made from the Input's fields. It starts from what the latest run was given. */
import type { FlowPermission, FlowRun } from '@dsh-works/core'
import { Button, Dialog, Failure, Loaded, Notice, TextField } from '@dsh-works/kit/client'
import { useMutation, useQuery } from '@tanstack/react-query'
import { useId, useState } from 'react'
import { Choice, ModelField, ParsedField, useCodecs } from '../fields.tsx'
import { useCall } from '../hooks.ts'
import { useText } from '../text/common.ts'
import { useStudioText } from '../text/studio.ts'
import type { Editor } from './editor.ts'

interface RunDialogProps {
  editor: Editor
  only?: string
  sessionId?: string
  lastRun?: FlowRun
  onClose(): void
}

interface Settings {
  input: unknown
  cwd: string
  permission: FlowPermission
  model?: string
}

interface FormProps extends Pick<RunDialogProps, 'editor' | 'sessionId'> {
  id: string
  start: Settings
  onSubmit(settings: Settings): void
}

function Form({ id, editor, sessionId, start, onSubmit }: FormProps) {
  const t = useStudioText()
  const { permissions } = useText()
  const codecs = useCodecs()
  const { definition, pins } = editor.state.document
  const inputNode = definition.nodes.find(node => node.type === 'input')
  const fields = inputNode?.fields ?? []
  const [settings, setSettings] = useState(() => {
    const before = new Map(Object.entries(start.input ?? {}))
    const filled = fields.map(field => [field.name, before.get(field.name) ?? field.default])
    return fields.length > 0 ? { ...start, input: Object.fromEntries(filled) } : start
  })
  const [isValid, setValid] = useState<Record<string, boolean>>({})
  const set = (change: Partial<Settings>) => setSettings({ ...settings, ...change })
  const given = settings.input as Record<string, unknown>
  const pinned = Object.keys(pins)

  return (
    <form
      id={id}
      className="dw-stack"
      onSubmit={event => {
        event.preventDefault()
        if (Object.values(isValid).every(Boolean)) onSubmit(settings)
        else event.currentTarget.querySelector<HTMLElement>('[aria-invalid=true]')?.focus()
      }}
    >
      {fields.map(({ name, type, label, optional }) => (
        <ParsedField
          key={name}
          label={label || name}
          hint={[optional && t.optional, t.fieldHints[type]].filter(Boolean).join(' · ')}
          multiline={type !== 'number'}
          codec={codecs.ofField[type]}
          value={given[name]}
          onChange={value => set({ input: { ...given, [name]: value } })}
          onValidity={valid => setValid({ ...isValid, [name]: valid })}
        />
      ))}
      {inputNode && fields.length === 0 && (
        <ParsedField
          label={t.inputJson}
          placeholder='{ "text": "…" }'
          multiline
          codec={codecs.json}
          value={settings.input}
          onChange={input => set({ input })}
          onValidity={valid => setValid({ input: valid })}
        />
      )}
      {sessionId ? (
        <Notice>{t.sessionPlace(settings.cwd, permissions[settings.permission])}</Notice>
      ) : (
        <>
          <TextField label={t.cwd} required value={settings.cwd} onChange={cwd => set({ cwd })} />
          <Choice
            label={t.permission}
            names={permissions}
            value={settings.permission}
            onChange={permission => set({ permission })}
          />
        </>
      )}
      <ModelField
        label={t.runModel}
        fallback={definition.model ?? t.defaultModel}
        value={settings.model}
        onChange={model => set({ model })}
      />
      {pinned.length > 0 && <Notice tone="info">{t.pinsApply(pinned.join(', '))}</Notice>}
    </form>
  )
}

export function RunDialog({ editor, only, sessionId, lastRun, onClose }: RunDialogProps) {
  const t = useStudioText()
  const call = useCall()
  const formId = useId()
  const start = useQuery({
    queryKey: [null, 'run form', formId],
    gcTime: 0,
    staleTime: Infinity,
    async queryFn(): Promise<Settings> {
      const place = await call('flow/place', { sessionId })
      const input = lastRun && (await call('flow.runs/graph', { id: lastRun.id })).input
      if (sessionId) return { ...place, input }
      const cwd = lastRun?.cwd ?? (await call('flow/get', { id: editor.id })).cwd ?? place.cwd
      // Full access is chosen anew each time.
      return { cwd, input, permission: lastRun?.permission === 'read-only' ? 'read-only' : place.permission }
    },
  })
  const run = useMutation({
    async mutationFn({ input, model, cwd, permission }: Settings) {
      await editor.flush()
      const place = sessionId ? { sessionId } : { cwd: cwd.trim(), permission }
      return call('flow/run', { id: editor.id, input, model, only, pins: editor.state.document.pins, ...place })
    },
    onSuccess: onClose,
  })
  const submit = (
    <Button type="submit" form={formId} variant="primary" icon="play" busy={run.isPending} disabled={!start.data}>
      {t.start}
    </Button>
  )
  return (
    <Dialog title={t.runTitle(only ?? editor.state.document.definition.name)} actions={submit} onClose={onClose}>
      <div className="dw-stack dwf-lines">
        <Loaded query={start}>
          {settings => (
            <Form id={formId} editor={editor} sessionId={sessionId} start={settings} onSubmit={run.mutate} />
          )}
        </Loaded>
        <Failure error={run.error} />
      </div>
    </Dialog>
  )
}
