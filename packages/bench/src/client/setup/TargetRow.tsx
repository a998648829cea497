/** One model in the form, with the settings that fold out under it. */
import { modelName } from '@dsh-works/core'
import type { Catalog } from '@dsh-works/kit'
import { Badge, IconButton, ModelPicker, SelectField, TextArea, TextField, usePresets } from '@dsh-works/kit/client'
import { type ReactNode, useState } from 'react'
import { useApi } from '../hooks.ts'
import { useSetupText } from '../text/setup.ts'
import { RATES, readTarget, type TargetDraft } from './draft.ts'

interface TargetRowProps {
  picker: { label: string; catalog: Catalog; onOpen(): void }
  draft: TargetDraft
  /** A judge has no label, preset or system prompt of its own. */
  isJudge?: boolean
  chip?: ReactNode
  onChange(draft: TargetDraft): void
  onRemove(): void
  /** More buttons. */
  children?: ReactNode
}

function TargetSettings({ picker, draft, isJudge, onChange }: TargetRowProps) {
  const t = useSetupText()
  const details = useApi('benchmark.models/describe', { provider: draft.provider, model: draft.model })
  const presets = usePresets(picker.catalog)
  const efforts = details.data?.efforts ?? []
  const { invalid } = readTarget(draft)
  const bind = (field: Exclude<keyof TargetDraft, 'key' | 'flowId'>) => ({
    value: draft[field],
    onChange: (value: string) => onChange({ ...draft, [field]: value }),
  })
  // A flow's nodes have settings of their own.
  const isModel = draft.flowId === undefined
  const standard = { id: '', name: t.standard }
  return (
    <div className="dwb-settings dw-stack">
      <div className="dwb-fields">
        {!isJudge && <TextField label={t.label} placeholder={modelName(draft)} maxLength={500} {...bind('label')} />}
        {isModel && (
          <>
            <SelectField
              label={t.effort}
              options={[standard, ...efforts]}
              hint={details.data && efforts.length === 0 ? t.noEfforts : undefined}
              problem={details.error?.message}
              {...bind('reasoningEffort')}
            />
            <TextField
              label={t.temperature}
              inputMode="decimal"
              placeholder={t.standard}
              problem={invalid.includes('temperature') && t.badTemperature}
              {...bind('temperature')}
            />
          </>
        )}
        {isModel && !isJudge && (
          <SelectField label={t.preset} hint={t.presetHint} options={[standard, ...presets]} {...bind('preset')} />
        )}
      </div>
      {isModel && !isJudge && <TextArea label={t.systemPrompt} {...bind('systemPrompt')} />}
      <div className="dwb-fields">
        {RATES.map(rate => (
          <TextField
            key={rate}
            label={t.rates[rate]}
            inputMode="decimal"
            problem={invalid.includes(rate) && t.badRate}
            {...bind(rate)}
          />
        ))}
        <TextField
          label={t.currency}
          maxLength={3}
          problem={invalid.includes('currency') && t.badCurrency}
          {...bind('currency')}
        />
      </div>
      <small>{t.priceHint}</small>
    </div>
  )
}

function FlowField({ flowId, onChange }: { flowId: string; onChange(flowId: string): void }) {
  const t = useSetupText()
  const { data, isPending } = useApi('benchmark.models/flows', {})
  const flows = data ?? []
  const isListed = flows.some(({ id }) => id === flowId)
  return (
    <div className="dwb-flow-field">
      <SelectField
        label={t.flow}
        hint={t.flowHint}
        problem={!isListed && !isPending && t.flowGone}
        options={isListed ? flows : [{ id: flowId, name: flowId }, ...flows]}
        value={flowId}
        onChange={onChange}
      />
    </div>
  )
}

/** What sets a folded row apart from its neighbours. */
function SettingBadges({ draft }: { draft: TargetDraft }) {
  const t = useSetupText()
  const { target, invalid } = readTarget(draft)
  const texts = [
    target.label,
    target.reasoningEffort && `${t.effort} ${target.reasoningEffort}`,
    target.temperature !== undefined && `${t.temperature} ${target.temperature}`,
    target.preset && `${t.preset} ${target.preset}`,
    target.systemPrompt && t.systemPrompt,
    target.price && `${t.price} ${RATES.map(rate => target.price?.[rate]).join(' / ')} ${target.price.currency}`,
  ]
  return (
    <div className="dwb-setting-badges dw-row">
      {texts.map((text, index) => text && <Badge key={index}>{text}</Badge>)}
      {invalid.length > 0 && <Badge tone="error">{t.checkSettings}</Badge>}
    </div>
  )
}

export function TargetRow(props: TargetRowProps) {
  const { picker, draft, chip, onChange, onRemove, children } = props
  const t = useSetupText()
  const [isOpen, setOpen] = useState(false)
  return (
    <>
      <div className="dwb-target-row">
        {chip}
        <ModelPicker
          {...picker}
          value={draft}
          onChange={model => {
            // An effort and a price belong to one model; carried over, they would be refused or mislead.
            const cleared = { reasoningEffort: '', input: '', output: '', cacheRead: '' }
            if (modelName(model) !== modelName(draft)) onChange({ ...draft, ...model, ...cleared })
          }}
        />
        <IconButton icon="sliders" label={t.modelSettings} aria-expanded={isOpen} onClick={() => setOpen(!isOpen)} />
        {children}
        <IconButton icon="close" label={t.remove} onClick={onRemove} />
      </div>
      {draft.flowId !== undefined && (
        <FlowField flowId={draft.flowId} onChange={flowId => onChange({ ...draft, flowId })} />
      )}
      {isOpen ? <TargetSettings {...props} /> : <SettingBadges draft={draft} />}
    </>
  )
}
