/** Which judge to ask, its key, and the connection test. */
import { formatDuration, type ModelRef } from '@dsh-works/core'
import type { ResultOf } from '@dsh-works/kit'
import { Button, Failure, Loaded, ModelPicker, Notice, SelectField, TextField, useToast } from '@dsh-works/kit/client'
import { useMutation } from '@tanstack/react-query'
import { useState } from 'react'
import type { JevApi, JudgeSettings } from '../../api.ts'
import { type BackEndId, SERVICE_IDS, type ServiceId, SERVICES } from '../../domain/catalog.ts'
import { useAction, useApi, useCall, useSave } from '../hooks.ts'
import { useNoteText } from '../text/notes.ts'
import { useText } from '../text/views.ts'

const BACK_ENDS: BackEndId[] = ['none', ...SERVICE_IDS, 'chat']

function ChatModelField({ value, onChange }: { value?: ModelRef; onChange(model: ModelRef): void }) {
  const t = useText()
  const models = useApi('jev.judge/models', {})
  return (
    <div className="dw-field">
      <span className="dwj-label">{t.model}</span>
      <Loaded query={models}>
        {catalog => (
          <ModelPicker
            label={t.model}
            catalog={catalog}
            value={value ?? catalog.defaultModel}
            onChange={onChange}
            onOpen={() => void models.refetch()}
          />
        )}
      </Loaded>
      <small>{t.chatHint}</small>
    </div>
  )
}

const useKeySource = (backEnd: ServiceId) => useApi('jev.judge/keys', {}).data?.[backEnd] ?? 'none'

function KeyField({ backEnd, value, onChange }: { backEnd: ServiceId; value: string; onChange(key: string): void }) {
  const t = useText()
  const source = useKeySource(backEnd)
  return (
    <TextField
      label={t.key}
      type="password"
      autoComplete="new-password"
      placeholder={source === 'none' ? '' : '••••••••'}
      hint={source === 'shared' ? t.sharedKey(`${SERVICES[backEnd].vendor}_API_KEY`) : t.keys[source]}
      value={value}
      onChange={onChange}
    />
  )
}

function RemoveKey({ backEnd }: { backEnd: ServiceId }) {
  const t = useText()
  const remove = useAction('jev.judge/setKey')
  if (useKeySource(backEnd) !== 'stored') return null
  return (
    <>
      <span className="dw-grow" />
      <Button
        variant="ghost"
        icon="trash"
        busy={remove.isPending}
        onClick={() => remove.mutate({ backEnd, key: null })}
      >
        {t.removeKey}
      </Button>
      <Failure error={remove.error} />
    </>
  )
}

function TestResult({ result }: { result: ResultOf<JevApi, 'jev.judge/test'> }) {
  const t = useText()
  const { failures } = useNoteText()
  const { failure, judge, latencyMs, sensible, withinDeadline } = result
  if (failure) return <Notice tone="error">{`${failures[failure.kind]} ${failure.message}`}</Notice>
  const doubts = [!sensible && t.notSensible, !withinDeadline && t.pastDeadline].filter(Boolean)
  return (
    <Notice tone={doubts.length > 0 ? 'warning' : 'success'}>
      {[t.answered(judge, formatDuration(latencyMs)), ...doubts].join(' ')}
    </Notice>
  )
}

export function JudgeForm({ saved }: { saved: JudgeSettings }) {
  const t = useText()
  const call = useCall()
  const toast = useToast()
  const save = useSave()
  const [draft, setDraft] = useState<JudgeSettings>()
  const [key, setKey] = useState('')
  const judge = draft ?? saved
  const service = SERVICE_IDS.find(id => id === judge.backEnd)

  const submit = useMutation({
    async mutationFn(then: 'save' | 'test') {
      // The endpoint first, so that a new key never goes to the old one.
      if (draft) await save.mutateAsync({ judge: draft })
      if (service && key.trim()) await call('jev.judge/setKey', { backEnd: service, key })
      setKey('')
      setDraft(now => (now === draft ? undefined : now))
      return then === 'test' ? call('jev.judge/test', {}) : void toast({ text: t.saved })
    },
  })

  function change(next: JudgeSettings): void {
    // A key that was typed for one vendor must not go to another.
    if (next.backEnd !== judge.backEnd) setKey('')
    setDraft(next)
    submit.reset()
  }

  const isChanged = draft !== undefined || key.trim() !== ''
  const isBusy = (action: string) => submit.isPending && submit.variables === action
  return (
    <form
      className="dw-stack"
      onSubmit={event => {
        event.preventDefault()
        submit.mutate('save')
      }}
    >
      <div className="dwj-judge">
        <SelectField
          label={t.backEnd}
          options={BACK_ENDS.map(id => ({ id, name: t.backEnds[id] }))}
          hint={judge.backEnd === 'none' ? t.noJudgeHint : undefined}
          value={judge.backEnd}
          onChange={backEnd => change(backEnd === saved.backEnd ? saved : ({ backEnd } as JudgeSettings))}
        />
        {judge.backEnd === 'chat' ? (
          <ChatModelField value={judge.model} onChange={model => change({ ...judge, model })} />
        ) : (
          judge.backEnd !== 'none' && (
            <>
              {(['model', 'endpoint'] as const).map(field => (
                <TextField
                  key={field}
                  label={t[field]}
                  placeholder={SERVICES[judge.backEnd][field]}
                  value={judge[field] ?? ''}
                  onChange={text => change({ ...judge, [field]: text.trim() || undefined })}
                />
              ))}
              <KeyField backEnd={judge.backEnd} value={key} onChange={setKey} />
            </>
          )
        )}
      </div>
      <div className="dw-row">
        <Button type="submit" variant="primary" disabled={!isChanged} busy={isBusy('save')}>
          {t.save}
        </Button>
        {judge.backEnd !== 'none' && (
          <Button busy={isBusy('test')} onClick={() => submit.mutate('test')}>
            {isChanged ? t.saveAndTest : t.test}
          </Button>
        )}
        {service && <RemoveKey backEnd={service} />}
      </div>
      <Failure error={submit.error} />
      {submit.data && <TestResult result={submit.data} />}
    </form>
  )
}
