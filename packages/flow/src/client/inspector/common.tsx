/** The settings that every node has: its name, what happens when it fails, and its edges. */
import { FLOW_LIMITS, type FlowEdge, flowIdFault, type FlowNode } from '@dsh-works/core'
import { IconButton, isComposing, SelectField, TextField } from '@dsh-works/kit/client'
import { useMutation } from '@tanstack/react-query'
import { useState } from 'react'
import { edgeId, idsOf, type Part, remove } from '../../domain/edits.ts'
import { Graph } from '../../domain/graph.ts'
import { branchesOf } from '../../domain/ports.ts'
import { Choice } from '../fields.tsx'
import type { Actions } from '../studio/actions.ts'
import { useText } from '../text/common.ts'
import { useInspectorText } from '../text/inspector.ts'
import { type FormProps, More, useFields } from './form.tsx'

interface NameProps {
  node: FlowNode
  flow: Part
  actions: Actions
  onRenamed(id: string): void
}

/** The name changes on Enter or on leaving the field, so that nothing is rewritten to half a name. */
export function NameField({ node, flow, actions, onRenamed }: NameProps) {
  const t = useInspectorText()
  const [name, setName] = useState(node.id)
  const rename = useMutation({ mutationFn: () => actions.rename(node.id, name, onRenamed) })
  // A hyphen is allowed in a file, but an expression would read it as a minus.
  const fault = flowIdFault(name) ?? (name.includes('-') ? 'shape' : idsOf(flow).has(name) ? 'taken' : undefined)
  const isNew = name !== node.id
  const commit = () => isNew && !fault && !rename.isPending && rename.mutate()
  return (
    // oxlint-disable-next-line jsx-a11y/no-static-element-interactions -- the events are those of the field inside
    <div onBlur={commit} onKeyDown={event => event.key === 'Enter' && !isComposing(event) && commit()}>
      <TextField
        label={t.name}
        value={name}
        problem={isNew && (fault ? t.nameFaults[fault] : rename.error?.message)}
        onChange={setName}
      />
    </div>
  )
}

export function FailureFields(props: FormProps) {
  const { node, set } = props
  const t = useInspectorText()
  const { number } = useFields(props)
  const longest = node.type === 'command' ? FLOW_LIMITS.commandSeconds : 604_800
  return (
    <More title={t.onFailure} isUsed={node.timeoutSeconds ?? node.retries ?? node.onError}>
      <div className="dwf-pair">
        {number('timeoutSeconds', [1, longest], t.byDefault, false)}
        {number('retries', [0, FLOW_LIMITS.retries], '0')}
      </div>
      <Choice
        label={t.thenWhat}
        names={t.policies}
        value={node.onError ?? 'stop'}
        onChange={onError => set({ onError })}
      />
    </More>
  )
}

/** Also the way to connect nodes without a mouse. */
export function Connections({ node, document, editor, actions }: FormProps & { actions: Actions }) {
  const t = useInspectorText()
  const { branches } = useText()
  const flow = document.definition
  const own = flow.edges.filter(({ from, to }) => from === node.id || to === node.id)
  const source = ({ from, branch }: FlowEdge) => (branch ? `${from} (${branches[branch]})` : from)
  const later = new Graph(flow).withDownstream([node.id])
  const taken = new Set(own.map(edgeId))
  const offers = flow.nodes
    .filter(({ id, type }) => node.type !== 'input' && type !== 'output' && !later.has(id))
    .flatMap(from => branchesOf(from).map(branch => ({ from: from.id, to: node.id, branch })))
    .filter(edge => !taken.has(edgeId(edge)))
  return (
    <More title={t.connections(own.length)} isUsed={own.length === 0 && offers.length > 0}>
      <ul className="dwf-edges">
        {own.map((edge, index) => {
          const text = `${source(edge)} → ${edge.to}`
          return (
            <li key={index}>
              <code className="dw-grow dw-ellipsis">{text}</code>
              <IconButton
                icon="close"
                label={t.remove(text)}
                onClick={() => editor.edit(now => remove(now, new Set([edgeId(edge)])))}
              />
            </li>
          )
        })}
      </ul>
      {offers.length > 0 && (
        <SelectField
          label={t.connectFrom}
          options={[{ id: '', name: t.chooseNode }, ...offers.map(edge => ({ id: edgeId(edge), name: source(edge) }))]}
          value=""
          onChange={id => actions.connect(offers.find(edge => edgeId(edge) === id)!)}
        />
      )}
    </More>
  )
}
