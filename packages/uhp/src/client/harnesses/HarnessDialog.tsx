/** Edits one harness. */
import { modelName } from '@dsh-works/core'
import { Button, Dialog, Failure, SelectField, TextArea, TextField } from '@dsh-works/kit/client'
import { type FormEvent, useId, useState } from 'react'
import type { HarnessDraft } from '../../api.ts'
import { DEFAULT_SECONDS, DEFAULT_STEPS } from '../../domain/limits.ts'
import { useAction, useApi } from '../hooks.ts'
import { McpFields } from './McpFields.tsx'
import { SkillFields } from './SkillFields.tsx'
import { useHarnessText } from './text.ts'

const WHOLE_NUMBER = { inputMode: 'numeric', pattern: '[1-9]\\d*' } as const

const reveal = (element: HTMLElement | null) => element?.scrollIntoView({ block: 'nearest' })

const textsOf = ({ config, source }: HarnessDraft) => ({
  name: config.name,
  defaultModel: config.defaultModel,
  systemPrompt: config.systemPrompt,
  disabledTools: config.disabledTools.join(', '),
  maxStep: String(config.maxStep ?? ''),
  timeoutSeconds: String(config.timeoutSeconds ?? ''),
  folder: source?.folder ?? '',
  ref: source?.ref ?? '',
})

export function HarnessDialog({ harness, onClose }: { harness: HarnessDraft; onClose(): void }) {
  const t = useHarnessText()
  const formId = useId()
  const [texts, setTexts] = useState(textsOf(harness))
  const [mcpServers, setServers] = useState(harness.config.mcpServers)
  const [skills, setSkills] = useState(harness.config.skills)
  const save = useAction('uhp.harnesses/save', onClose)
  const field = (name: keyof typeof texts) => ({
    value: texts[name],
    onChange: (value: string) => setTexts({ ...texts, [name]: value }),
  })

  const routes = useApi('uhp.models/list', {}).data?.routes ?? []
  const listed = routes.flatMap(({ id: provider, models }) =>
    models.map(({ id }) => modelName({ provider, model: id })),
  )
  const models = [...new Set(['', harness.config.defaultModel, ...listed])].map(id => ({ id, name: id || t.hostModel }))

  function submit(event: FormEvent): void {
    event.preventDefault()
    if (save.isPending) return
    const { folder, ref, disabledTools, maxStep, timeoutSeconds, ...plain } = texts
    save.mutate({
      id: harness.id,
      revision: harness.revision,
      config: {
        ...plain,
        mcpServers,
        skills,
        disabledTools: disabledTools.split(/[\s,，、]+/).filter(Boolean),
        maxStep: Number(maxStep) || null,
        timeoutSeconds: Number(timeoutSeconds) || null,
      },
      source: folder.trim() ? { folder, ref: ref.trim() || undefined } : undefined,
    })
  }

  const action = (
    <Button type="submit" form={formId} variant="primary" busy={save.isPending}>
      {t.save}
    </Button>
  )
  return (
    <Dialog title={harness.id ? t.editTitle : t.add} size="large" onClose={onClose} actions={action}>
      <form id={formId} className="uhp-form" onSubmit={submit}>
        <div className="uhp-columns">
          <TextField label={t.name} required maxLength={200} {...field('name')} />
          <SelectField label={t.model} options={models} {...field('defaultModel')} />
        </div>
        <TextArea label={t.systemPrompt} {...field('systemPrompt')} />
        <div className="uhp-columns">
          <TextField
            label={t.steps}
            hint={t.budgetHint}
            placeholder={String(DEFAULT_STEPS)}
            {...WHOLE_NUMBER}
            {...field('maxStep')}
          />
          <TextField
            label={t.seconds}
            placeholder={String(DEFAULT_SECONDS)}
            {...WHOLE_NUMBER}
            {...field('timeoutSeconds')}
          />
        </div>
        <TextField label={t.disabledTools} hint={t.disabledHint} {...field('disabledTools')} />
        <div className="uhp-columns">
          <TextField label={t.folder} hint={t.folderHint} required={texts.ref.trim() !== ''} {...field('folder')} />
          <TextField label={t.ref} hint={t.refHint} {...field('ref')} />
        </div>
        <McpFields servers={mcpServers} onChange={setServers} />
        <SkillFields skills={skills} onChange={setSkills} />
        {save.error && (
          <div key={save.submittedAt} ref={reveal}>
            <Failure error={save.error} />
          </div>
        )}
      </form>
    </Dialog>
  )
}
