/** The form of each type of node. The short ones are here. */
import { FLOW_LIMITS, type FlowNode } from '@dsh-works/core'
import { Button, SelectField } from '@dsh-works/kit/client'
import type { ComponentType } from 'react'
import { useApi } from '../hooks.ts'
import { useInspectorText } from '../text/inspector.ts'
import { AgentForm, MapAgentForm } from './AgentForm.tsx'
import { CommandForm } from './CommandForm.tsx'
import { type FormProps, useFields } from './form.tsx'
import { InputForm } from './InputForm.tsx'

function ConditionForm(props: FormProps<'condition'>) {
  return useFields(props).expression('when', { rows: 2, placeholder: 'tests.exitCode == 0', isRequired: true })
}

function MergeForm() {
  return <small>{useInspectorText().mergeHint}</small>
}

function OutputForm(props: FormProps<'output'>) {
  return useFields(props).expression('value')
}

function ApprovalForm(props: FormProps<'approval'>) {
  const { template, expression } = useFields(props)
  return (
    <>
      {template('message', { rows: 3 })}
      {expression('value')}
    </>
  )
}

function SubflowForm(props: FormProps<'subflow'>) {
  const { node, editor, set, onOpenFlow } = props
  const t = useInspectorText()
  const { expression, number } = useFields(props)
  const others = (useApi('flow/list', {}).data ?? []).filter(({ id }) => id !== editor.id)
  const isListed = others.some(({ id }) => id === node.flow)
  const options = isListed ? others : [{ id: node.flow, name: node.flow || t.chooseFlow }, ...others]
  return (
    <>
      <SelectField label={t.flow} options={options} value={node.flow} onChange={flow => set({ flow })} />
      {isListed && (
        <Button small onClick={() => onOpenFlow(node.flow)}>
          {t.openFlow}
        </Button>
      )}
      {expression('input', { placeholder: "{'text': input.text}" })}
      {expression('until', { placeholder: 'has(last.passed)' })}
      {number('maxRounds', [1, FLOW_LIMITS.rounds], node.until ? '3' : '1')}
    </>
  )
}

const FORMS: { [Type in FlowNode['type']]: ComponentType<FormProps<Type>> } = {
  input: InputForm,
  agent: AgentForm as ComponentType<FormProps<'agent'>>,
  'map-agent': MapAgentForm,
  condition: ConditionForm,
  merge: MergeForm,
  output: OutputForm,
  approval: ApprovalForm,
  command: CommandForm,
  subflow: SubflowForm,
}

export function NodeForm(props: FormProps) {
  const Form = FORMS[props.node.type] as ComponentType<FormProps>
  return <Form {...props} />
}
