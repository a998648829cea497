/** The panel of the flow itself. */
import type { FlowDefinition } from '@dsh-works/core'
import { Button, Confirm, IconButton, TextArea } from '@dsh-works/kit/client'
import { useState } from 'react'
import { withDefinition } from '../../domain/edits.ts'
import { ModelField, ParsedField, useCodecs } from '../fields.tsx'
import { useAction } from '../hooks.ts'
import { ImportButton } from '../library/ImportButton.tsx'
import type { Editor } from '../studio/editor.ts'
import { useText } from '../text/common.ts'
import { useStudioText } from '../text/studio.ts'

interface FlowSettingsProps {
  editor: Editor
  flow: FlowDefinition
  onClose(): void
  onDeleted(): void
}

export function FlowSettings({ editor, flow, onClose, onDeleted }: FlowSettingsProps) {
  const t = useStudioText()
  const common = useText()
  const codecs = useCodecs()
  const [isDeleting, setDeleting] = useState(false)
  const deletion = useAction('flow/delete', () => (editor.discard(), onDeleted()))
  const set = (change: Partial<FlowDefinition>) =>
    editor.edit(now => withDefinition(now, change), Object.keys(change).join())
  function readName(text: string): string {
    if (text.trim()) return text.trim().slice(0, 200)
    throw new Error(t.nameNeeded)
  }
  return (
    <aside className="dwf-side" aria-label={t.flowSettings}>
      <header>
        <h3 className="dw-grow">{t.flowSettings}</h3>
        <IconButton icon="close" label={common.close} onClick={onClose} />
      </header>
      <div className="dwf-side-body">
        <ParsedField
          label={t.flowName}
          codec={{ write: String, read: readName }}
          value={flow.name}
          onChange={name => set({ name })}
        />
        <TextArea
          label={t.description}
          hint={t.descriptionHint}
          value={flow.description ?? ''}
          onChange={description => set({ description: description || undefined })}
        />
        <ModelField
          label={t.runModel}
          fallback={t.defaultModel}
          value={flow.model}
          onChange={model => set({ model })}
        />
        <ParsedField
          label={t.tokenCap}
          hint={t.tokenCapHint}
          codec={codecs.number(1, 1e12, true)}
          value={flow.tokenCap}
          onChange={tokenCap => set({ tokenCap })}
        />
        <ImportButton label={t.importOver} over={editor} />
        <Button small icon="trash" onClick={() => setDeleting(true)}>
          {t.deleteFlow}
        </Button>
      </div>
      {isDeleting && (
        <Confirm
          title={t.deleteFlow}
          verb={common.delete}
          action={deletion}
          onConfirm={() => deletion.mutate({ id: editor.id })}
          onClose={() => setDeleting(false)}
        >
          {t.deleteFlowDetail(flow.name)}
        </Confirm>
      )}
    </aside>
  )
}
