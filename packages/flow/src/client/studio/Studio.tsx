/** One flow on the canvas, with the palette, the inspector and its latest run around it. */
import { type FlowNode, isFlowRunOver, WorksError } from '@dsh-works/core'
import { Button, EmptyState, Loaded, useToast } from '@dsh-works/kit/client'
import { useMutation } from '@tanstack/react-query'
import { ReactFlowProvider } from '@xyflow/react'
import { type DragEvent, useEffect, useRef, useState, useSyncExternalStore } from 'react'
import { Canvas, type Selection } from '../canvas/Canvas.tsx'
import { useApi, useCall } from '../hooks.ts'
import { FlowSettings } from '../inspector/FlowSettings.tsx'
import { Inspector } from '../inspector/Inspector.tsx'
import { useStudioText } from '../text/studio.ts'
import { useActions } from './actions.ts'
import { HistoryDialog, ShortcutsDialog } from './dialogs.tsx'
import { type Editor, editorOf } from './editor.ts'
import { useFindings } from './findings.ts'
import { useKeyboard } from './keyboard.ts'
import { DRAGGED_TYPE, Palette } from './Palette.tsx'
import { RunBar } from './RunBar.tsx'
import { RunDialog } from './RunDialog.tsx'
import { SaveNotice, Toolbar } from './Toolbar.tsx'

interface StudioProps {
  id: string
  sessionId?: string
  onOpenFlow(id?: string): void
  onOpenRun(id: string): void
}

type Shown = 'history' | 'shortcuts' | { only?: string }

function Workbench({ editor, sessionId, onOpenFlow, onOpenRun }: Omit<StudioProps, 'id'> & { editor: Editor }) {
  const t = useStudioText()
  const toast = useToast()
  const call = useCall()
  const state = useSyncExternalStore(editor.subscribe, () => editor.state)
  const { document } = state
  const flow = document.definition
  const root = useRef<HTMLDivElement>(null)
  const stage = useRef<HTMLDivElement>(null)
  const [selection, select] = useState<Selection>(new Set())
  const [dialog, setDialog] = useState<Shown>()
  const [showsSettings, setShowsSettings] = useState(false)
  const actions = useActions(editor, select, stage)
  const { run, overlay, problems } = useFindings(editor.id, document)
  const node = selection.size === 1 ? flow.nodes.find(({ id }) => selection.has(id)) : undefined
  const close = () => setDialog(undefined)
  const openRunForm = () => setDialog({})
  useKeyboard(root, { editor, actions, selection, select, onRun: openRunForm, onHelp: () => setDialog('shortcuts') })
  const inspected = node?.id
  const [renamed, setRenamed] = useState<{ id: string; key?: string }>()
  const inspectorKey = renamed && renamed.id === inspected ? renamed.key : inspected
  // The control that opened this flow has gone, and shortcuts need the focus.
  useEffect(() => void (window.document.activeElement?.tagName === 'BODY' && stage.current!.focus()), [])
  useEffect(() => void (inspected && actions.reveal(inspected)), [inspected, actions])

  const carryOn = useMutation({
    async mutationFn(only: string | undefined) {
      await editor.flush()
      return call('flow/run', { id: editor.id, from: run!.id, only, pins: editor.state.document.pins })
    },
    onError: error => toast({ text: error.message, sticky: true }),
  })
  /** On the latest run's results, unless its input no longer fits or it worked elsewhere than this session does. */
  async function runNode(only: string): Promise<void> {
    const place = sessionId ? await call('flow/place', { sessionId }).catch(() => undefined) : run
    const isInputStale = flow.nodes.some(
      ({ id, type }) => type === 'input' && overlay.stale?.has(id) && !Object.hasOwn(document.pins, id),
    )
    const fits =
      run && isFlowRunOver(run) && !isInputStale && place?.cwd === run.cwd && place.permission === run.permission
    if (fits) carryOn.mutate(only)
    else setDialog({ only })
  }

  function drop(event: DragEvent): void {
    const type = event.dataTransfer.getData(DRAGGED_TYPE) as FlowNode['type'] | ''
    if (type) actions.addNode(type, { at: { x: event.clientX, y: event.clientY } })
  }

  return (
    <div ref={root} className="dwf-studio">
      <Toolbar
        editor={editor}
        state={state}
        problems={problems}
        actions={actions}
        onBack={() => onOpenFlow()}
        onSettings={() => (select(new Set()), setShowsSettings(!showsSettings || node !== undefined))}
        onDialog={setDialog}
        onRun={openRunForm}
      />
      <SaveNotice editor={editor} state={state} onOpenFlow={onOpenFlow} />
      {run && (
        <RunBar
          run={run}
          overlay={overlay}
          isContinuing={carryOn.isPending}
          onContinue={() => carryOn.mutate(undefined)}
          onOpen={() => onOpenRun(run.id)}
          onShow={actions.show}
        />
      )}
      <div className="dwf-split">
        <Palette flow={flow} onAdd={type => actions.addNode(type, { after: node })} />
        {/* oxlint-disable-next-line jsx-a11y/no-static-element-interactions -- the palette's buttons do the same by keyboard */}
        <div
          ref={stage}
          className="dwf-stage"
          tabIndex={-1}
          onDragOver={event => event.dataTransfer.types.includes(DRAGGED_TYPE) && event.preventDefault()}
          onDrop={drop}
          onPointerDownCapture={() => stage.current!.focus({ preventScroll: true })}
        >
          <Canvas
            flow={flow}
            overlay={overlay}
            selection={selection}
            onSelect={select}
            onMove={actions.move}
            onConnect={actions.connect}
          />
          {flow.nodes.length === 0 && <EmptyState icon="plus" title={t.emptyCanvas} detail={t.emptyCanvasDetail} />}
        </div>
        {node ? (
          <Inspector
            key={inspectorKey}
            node={node}
            editor={editor}
            document={document}
            actions={actions}
            overlay={overlay}
            runId={run?.id}
            onRun={() => void runNode(node.id)}
            onOpenFlow={onOpenFlow}
            onRenamed={id => {
              setRenamed({ id, key: inspectorKey })
              select(now => (now.has(node.id) ? new Set([id]) : now))
            }}
            onClose={() => (select(new Set()), stage.current!.focus())}
          />
        ) : (
          showsSettings && (
            <FlowSettings
              editor={editor}
              flow={flow}
              onClose={() => setShowsSettings(false)}
              onDeleted={() => onOpenFlow()}
            />
          )
        )}
      </div>
      {dialog === 'history' && (
        <HistoryDialog editor={editor} onClose={close} onRestored={() => requestAnimationFrame(actions.fit)} />
      )}
      {dialog === 'shortcuts' && <ShortcutsDialog onClose={close} />}
      {typeof dialog === 'object' && (
        <RunDialog editor={editor} only={dialog.only} sessionId={sessionId} lastRun={run} onClose={close} />
      )}
    </div>
  )
}

export function Studio({ id, ...props }: StudioProps) {
  const t = useStudioText()
  const query = useApi('flow/get', { id })
  const stored = query.data
  const isGone = query.error instanceof WorksError && query.error.code === 'not-found'
  const editor = editorOf(id, useCall(), isGone ? undefined : stored)
  useEffect(() => stored && editor?.follow(stored), [editor, stored])

  // Edits to a flow that was deleted elsewhere stay on screen, to be saved as a copy.
  if (isGone && (editor?.state.saving ?? 'saved') === 'saved') {
    return (
      <EmptyState icon="warning" title={t.gone}>
        <Button onClick={() => props.onOpenFlow()}>{t.allFlows}</Button>
      </EmptyState>
    )
  }
  if (!editor) return <Loaded query={query}>{() => null}</Loaded>
  return (
    <ReactFlowProvider>
      <Workbench editor={editor} {...props} />
    </ReactFlowProvider>
  )
}
