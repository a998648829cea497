/** The row above the canvas, and the notice of a save that needs a person. */
import { Button, ExportMenu, Failure, IconButton, Notice } from '@dsh-works/kit/client'
import { useMutation } from '@tanstack/react-query'
import { useRef } from 'react'
import type { Problem } from '../../api.ts'
import { useCall } from '../hooks.ts'
import { ICONS } from '../nodes.ts'
import { useStudioText } from '../text/studio.ts'
import type { Actions } from './actions.ts'
import type { Editor, EditorState } from './editor.ts'

interface ToolbarProps {
  editor: Editor
  state: EditorState
  problems: Problem[]
  actions: Actions
  onBack(): void
  onSettings(): void
  onDialog(dialog: 'history' | 'shortcuts'): void
  onRun(): void
}

export function Toolbar({ editor, state, problems, actions, onBack, onSettings, onDialog, onRun }: ToolbarProps) {
  const t = useStudioText()
  const call = useCall()
  const troubled = [...new Set(problems.flatMap(({ node }) => node ?? []))]
  const visits = useRef(0)
  return (
    <div className="dwf-toolbar">
      <IconButton icon="back" label={t.allFlows} onClick={onBack} />
      <button type="button" className="dwf-title dw-ellipsis" title={t.flowSettings} onClick={onSettings}>
        {state.document.definition.name}
      </button>
      <output className="dw-small dwf-saving" data-saving={state.saving}>
        {t.saving[state.saving]}
      </output>
      <span className="dw-grow" />
      {troubled.length > 0 && (
        <button
          type="button"
          className="dw-badge"
          data-tone="error"
          title={t.nextProblem}
          onClick={() => actions.show(troubled[visits.current++ % troubled.length]!)}
        >
          {t.problems(problems.length)}
        </button>
      )}
      <span className="dwf-tools">
        <IconButton icon={ICONS.undo} label={t.undo} disabled={state.past.length === 0} onClick={() => editor.undo()} />
        <IconButton
          icon={ICONS.redo}
          label={t.redo}
          disabled={state.future.length === 0}
          onClick={() => editor.redo()}
        />
        <IconButton icon={ICONS.arrange} label={t.tidy} onClick={actions.tidy} />
        <IconButton icon={ICONS.history} label={t.history} onClick={() => onDialog('history')} />
        <IconButton icon={ICONS.keyboard} label={t.shortcuts} onClick={() => onDialog('shortcuts')} />
        <IconButton icon="sliders" label={t.flowSettings} onClick={onSettings} />
      </span>
      <ExportMenu
        formats={{ json: 'JSON', yaml: 'YAML' }}
        read={(format, _cursor, signal) =>
          editor.flush().then(() => call('flow/export', { id: editor.id, format }, signal))
        }
      />
      <Button small variant="primary" icon="play" onClick={onRun}>
        {t.run}
      </Button>
    </div>
  )
}

export function SaveNotice({
  editor,
  state,
  onOpenFlow,
}: Pick<ToolbarProps, 'editor' | 'state'> & { onOpenFlow(id: string): void }) {
  const t = useStudioText()
  const call = useCall()
  const resolve = useMutation({
    async mutationFn(how: 'take' | 'overrule' | 'copy') {
      if (how !== 'copy') return editor[how](await call('flow/get', { id: editor.id }))
      const { document } = editor.state
      const definition = { ...document.definition, name: t.copyOf(document.definition.name.slice(0, 180)) }
      const { id } = await call('flow/put', { ...document, definition })
      editor.discard()
      onOpenFlow(id)
    },
  })
  if (state.saving !== 'conflict' && state.saving !== 'failed') return null
  return (
    <div className="dwf-notices">
      {state.saving === 'failed' ? (
        <Notice tone="error">{t.saveFailed(state.failure ?? '')}</Notice>
      ) : (
        <Notice tone="warning">
          <div className="dw-row">
            <span className="dw-grow">{t.conflict}</span>
            {(['take', 'overrule', 'copy'] as const).map(how => (
              <Button key={how} small onClick={() => resolve.mutate(how)}>
                {t.resolutions[how]}
              </Button>
            ))}
          </div>
        </Notice>
      )}
      <Failure error={resolve.error} />
    </div>
  )
}
