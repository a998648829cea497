/** The settings of an Agent and of a Map Agent. */
import { FLOW_LIMITS, modelName, parseModelName } from '@dsh-works/core'
import { SelectField, usePresets } from '@dsh-works/kit/client'
import { Check, Choice, ModelField, ParsedField, useCodecs } from '../fields.tsx'
import { useApi } from '../hooks.ts'
import { useInspectorText } from '../text/inspector.ts'
import { type FormProps, More, useFields } from './form.tsx'

const SCHEMA_EXAMPLE = '{ "type": "object", "required": ["label"], "properties": { "label": { "type": "string" } } }'

/** `value` stays on offer even when this host lacks it, so that the form never shows something else. */
const withCurrent = (options: { id: string; name: string }[], value: string | undefined) =>
  value && !options.some(({ id }) => id === value) ? [...options, { id: value, name: value }] : options

function Effort({ model, value, onChange }: { model: string; value?: string; onChange(effort?: string): void }) {
  const t = useInspectorText()
  const efforts = withCurrent(useApi('flow/describeModel', parseModelName(model)).data?.efforts ?? [], value)
  if (efforts.length === 0) return null
  const options = [{ id: '', name: t.byDefault }, ...efforts]
  return (
    <SelectField label={t.effort} options={options} value={value ?? ''} onChange={id => onChange(id || undefined)} />
  )
}

export function AgentForm(props: FormProps<'agent' | 'map-agent'>) {
  const { node, set, document } = props
  const t = useInspectorText()
  const codecs = useCodecs()
  const { template, number, words } = useFields(props)
  const catalog = useApi('flow/catalog', {}).data ?? { routes: [], presets: [] }
  const presets = withCurrent(usePresets(catalog), node.preset)
  const model = node.model ?? document.definition.model ?? (catalog.defaultModel && modelName(catalog.defaultModel))
  return (
    <>
      {template('prompt', { rows: 6, isRequired: true })}
      <ModelField
        label={t.model}
        fallback={t.modelOfRun}
        value={node.model}
        onChange={chosen => set({ model: chosen, reasoningEffort: undefined })}
      />
      <SelectField
        label={t.tools}
        hint={node.preset ? t.sessionHint : undefined}
        options={[{ id: '', name: t.noTools }, ...presets]}
        value={node.preset ?? ''}
        onChange={preset => set(preset ? { preset } : { preset: undefined, readOnly: undefined })}
      />
      {node.preset && <Check label={t.readOnly} value={node.readOnly} onChange={readOnly => set({ readOnly })} />}
      <More title={t.structured} isUsed={node.schema}>
        <div className="dwf-mono">
          <ParsedField
            {...words('schema')}
            multiline
            placeholder={SCHEMA_EXAMPLE}
            codec={codecs.object}
            value={node.schema}
            onChange={schema => set({ schema })}
          />
        </div>
      </More>
      <More title={t.modelSettings} isUsed={node.system ?? node.reasoningEffort ?? node.temperature !== undefined}>
        {template('system', { rows: 3 })}
        {model && (
          <Effort model={model} value={node.reasoningEffort} onChange={reasoningEffort => set({ reasoningEffort })} />
        )}
        {number('temperature', [0, 2], t.byDefault, false)}
      </More>
    </>
  )
}

export function MapAgentForm(props: FormProps<'map-agent'>) {
  const { node, set } = props
  const t = useInspectorText()
  const { expression, number } = useFields(props)
  return (
    <>
      {expression('items', { placeholder: 'input.files', isRequired: true })}
      <AgentForm {...(props as FormProps<'agent' | 'map-agent'>)} />
      <More title={t.itemSettings} isUsed={node.concurrency ?? node.onItemError}>
        {number('concurrency', [1, FLOW_LIMITS.concurrency], node.preset && !node.readOnly ? '1' : '4')}
        <Choice
          label={t.onItemError}
          names={t.itemPolicies}
          value={node.onItemError ?? 'fail'}
          onChange={onItemError => set({ onItemError })}
        />
      </More>
    </>
  )
}
