/** The panel of the selected node: its settings, and its result in the latest run. */
import type { FlowNode } from '@dsh-works/core'
import { Button, Icon, IconButton, Notice, Tabs, TextArea } from '@dsh-works/kit/client'
import { useState } from 'react'
import type { FlowDocument } from '../../api.ts'
import { changeNode, isCommandOff, pin } from '../../domain/edits.ts'
import type { Overlay } from '../canvas/NodeCard.tsx'
import { ParsedField, useCodecs } from '../fields.tsx'
import { NODE_TYPES } from '../nodes.ts'
import { StepDetails } from '../runs/StepDetails.tsx'
import type { Actions } from '../studio/actions.ts'
import type { Editor } from '../studio/editor.ts'
import { useText } from '../text/common.ts'
import { useInspectorText } from '../text/inspector.ts'
import { Connections, FailureFields, NameField } from './common.tsx'
import { type FormProps, More } from './form.tsx'
import { NodeForm } from './forms.tsx'

interface InspectorProps {
  node: FlowNode
  editor: Editor
  document: FlowDocument
  actions: Actions
  overlay: Overlay
  runId?: string
  onRun(): void
  onOpenFlow(id: string): void
  onRenamed(id: string): void
  onClose(): void
}

function Result({ node, editor, document, overlay, runId }: InspectorProps) {
  const t = useInspectorText()
  const codecs = useCodecs()
  const setPin = (value: unknown, field?: string) => editor.edit(now => pin(now, node.id, value), field)
  if (Object.hasOwn(document.pins, node.id)) {
    const value = document.pins[node.id]
    return (
      <>
        <Notice tone="info">{t.pinnedHint}</Notice>
        <div className="dwf-mono">
          <ParsedField
            label={t.pinnedValue}
            multiline
            codec={codecs.like(value)}
            value={value}
            onChange={next => setPin(next, `pin ${node.id}`)}
          />
        </div>
        <Button small onClick={() => setPin(undefined)}>
          {t.unpin}
        </Button>
      </>
    )
  }
  if (!runId || !overlay.steps.has(node.id)) {
    return (
      <>
        <small>{t.noResult}</small>
        <Button small onClick={() => setPin(node.type === 'agent' && !node.schema ? '' : null)}>
          {t.pinByHand}
        </Button>
      </>
    )
  }
  return (
    <>
      {overlay.stale?.has(node.id) && <Notice tone="warning">{t.staleHint}</Notice>}
      <StepDetails
        runId={runId}
        path={node.id}
        actions={step =>
          step.status === 'done' && (
            <Button small title={t.pinnedHint} onClick={() => setPin(step.value)}>
              {t.pin}
            </Button>
          )
        }
      />
    </>
  )
}

/** A person who is looking at results goes on doing so from node to node. */
let lastTab: 'settings' | 'result' = 'settings'
const rememberTab = (tab: typeof lastTab) => (lastTab = tab)

export function Inspector(props: InspectorProps) {
  const { node, editor, document, actions, overlay, onRun, onOpenFlow, onRenamed, onClose } = props
  const t = useInspectorText()
  const common = useText()
  // The form has its own notice for a command that is off, with the button that authorises it.
  const problems = (overlay.problems?.get(node.id) ?? []).slice(0, isCommandOff(document, node) ? -1 : undefined)
  const step = overlay.steps.get(node.id)
  const [tab, setTab] = useState(() => {
    if (!step || overlay.problems?.has(node.id)) return 'settings' as const
    return node.type === 'output' || step.status !== 'done' ? (step.status === 'skipped' ? lastTab : 'result') : lastTab
  })
  const set = (change: Partial<FlowNode>) =>
    editor.edit(now => changeNode(now, node.id, change), `${node.id} ${Object.keys(change).join()}`)
  const form: FormProps = { node, document, editor, set, onOpenFlow }

  return (
    <aside className="dwf-side" aria-label={t.inspector} data-type={node.type}>
      <header>
        <Icon path={NODE_TYPES[node.type].icon} />
        <h3 className="dw-grow dw-ellipsis">{common.types[node.type]}</h3>
        <IconButton icon="play" label={t.runNode} onClick={() => (onRun(), setTab('result'))} />
        <IconButton icon="copy" label={t.duplicate} onClick={() => actions.paste({ nodes: [node], edges: [] })} />
        <IconButton icon="trash" label={t.deleteNode} onClick={() => actions.remove(new Set([node.id]))} />
        <IconButton icon="close" label={common.close} onClick={onClose} />
      </header>
      <Tabs
        label={t.inspector}
        tabs={[
          { id: 'settings', content: t.settings },
          { id: 'result', content: t.result },
        ]}
        value={tab}
        onChange={next => setTab(rememberTab(next))}
      />
      <div className="dwf-side-body">
        {tab === 'result' ? (
          <Result {...props} />
        ) : (
          <>
            <NameField node={node} flow={document.definition} actions={actions} onRenamed={onRenamed} />
            <NodeForm {...form} />
            {node.type !== 'merge' && <FailureFields {...form} />}
            <Connections {...form} actions={actions} />
            <More title={t.note} isUsed={node.note}>
              <TextArea
                label={t.noteLabel}
                value={node.note ?? ''}
                onChange={note => set({ note: note || undefined })}
              />
            </More>
          </>
        )}
      </div>
      {problems.length > 0 && (
        <footer>
          {problems.map(problem => (
            <Notice key={problem} tone="error">
              {problem}
            </Notice>
          ))}
        </footer>
      )}
    </aside>
  )
}
