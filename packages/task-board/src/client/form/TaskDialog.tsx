/** The form for a new task, and for editing one. */
import { TASK_LIMITS, type TaskCard } from '@dsh-works/core'
import { Button, Dialog, Failure, Notice, Tabs, TextArea, TextField, useStoredState } from '@dsh-works/kit/client'
import {
  type ClipboardEvent,
  type Dispatch,
  type DragEvent,
  type SetStateAction,
  useEffect,
  useRef,
  useState,
} from 'react'
import { useAction, useApi } from '../hooks.ts'
import { RepositoryDialog } from '../settings/RepositoryDialog.tsx'
import { useText } from '../text/common.ts'
import { useFormText } from '../text/form.ts'
import { BLANK, type Draft, draftOf, fieldsOf, NEW_DRAFT } from './draft.ts'
import { FolderFields, ModelFields } from './HowFields.tsx'
import { ImageField } from './ImageField.tsx'
import { useImageUpload } from './images.ts'
import { PrerequisiteField } from './PrerequisiteField.tsx'

interface FormProps {
  title: string
  draft: Draft
  setDraft: Dispatch<SetStateAction<Draft>>
  card?: TaskCard
  warning?: string | false
  action: { isPending: boolean; error: Error | null }
  /** The last one is the main one. */
  buttons: { label: string; submit(): void }[]
  onClose(): void
}

function TaskForm({ title, draft, setDraft, card, warning, action, buttons, onClose }: FormProps) {
  const t = useText()
  const words = useFormText()
  const form = useRef<HTMLDivElement>(null)
  const [wasSubmitted, setSubmitted] = useState(false)
  const [settingsOf, setSettingsOf] = useState<string>()
  const onChange = (change: Partial<Draft>) => setDraft(now => ({ ...now, ...change }))
  const upload = useImageUpload(image =>
    setDraft(now => ({ ...now, images: [...now.images.filter(({ id }) => id !== image.id), image] })),
  )
  useEffect(() => form.current!.querySelector('input')!.focus(), [])

  /** Stops here: DSH's own page would take the files for its chat. */
  function takeFiles(event: ClipboardEvent | DragEvent, { files }: DataTransfer): void {
    if (files.length === 0) return
    event.preventDefault()
    event.stopPropagation()
    upload.mutate(Array.from(files))
  }
  function allowDrop(event: DragEvent): void {
    event.preventDefault()
    event.stopPropagation()
  }

  const isAgent = draft.kind === 'agent'
  const lacksTitle = !draft.title.trim()
  const lacksFolder = isAgent && !draft.cwd?.trim()
  const how = { draft, onChange, isFixed: Boolean(card?.sessionId ?? card?.branch) }
  const actions = buttons.map(({ label, submit }, index) => (
    <Button
      key={label}
      variant={index === buttons.length - 1 ? 'primary' : 'outline'}
      busy={action.isPending || upload.isPending}
      onClick={() => (lacksTitle || lacksFolder ? setSubmitted(true) : submit())}
    >
      {label}
    </Button>
  ))
  return (
    <div
      role="presentation"
      ref={form}
      onPaste={event => takeFiles(event, event.clipboardData)}
      onDrop={event => takeFiles(event, event.dataTransfer)}
      onDragEnter={allowDrop}
      onDragOver={allowDrop}
    >
      <Dialog size="large" title={title} onClose={onClose} actions={actions}>
        {warning && <Notice tone="warning">{warning}</Notice>}
        <Failure error={action.error} />
        <div className="dwt-form">
          <section className="dw-stack">
            <h3>{words.what}</h3>
            <TextField
              label={words.title}
              value={draft.title}
              maxLength={TASK_LIMITS.titleLength}
              problem={wasSubmitted && lacksTitle && words.needsTitle}
              onChange={text => onChange({ title: text })}
            />
            <div className="dwt-tall">
              <TextArea label={t.requirements} value={draft.prompt} onChange={prompt => onChange({ prompt })} />
            </div>
            <TextArea
              label={t.criteria}
              hint={words.criteriaHint}
              value={draft.criteria}
              onChange={criteria => onChange({ criteria })}
            />
            <ImageField images={draft.images} upload={upload} onChange={images => onChange({ images })} />
            <PrerequisiteField ids={draft.dependsOn} self={card?.id} onChange={dependsOn => onChange({ dependsOn })} />
          </section>
          <section className="dw-stack">
            <h3>{words.how}</h3>
            {!how.isFixed && (
              <Tabs
                label={words.kind}
                tabs={(['agent', 'manual'] as const).map(id => ({ id, content: t.kinds[id] }))}
                value={draft.kind}
                onChange={kind => onChange({ kind })}
              />
            )}
            {!isAgent && <small>{words.manualHint}</small>}
            <FolderFields {...how} onSettings={setSettingsOf} />
            {wasSubmitted && lacksFolder && <Notice tone="error">{words.needsFolder}</Notice>}
            {isAgent && <ModelFields {...how} />}
          </section>
        </div>
      </Dialog>
      {settingsOf && <RepositoryDialog cwd={settingsOf} onClose={() => setSettingsOf(undefined)} />}
    </div>
  )
}

/** What was typed outlives closing the dialog and a reload. */
export function NewTaskDialog({ onClose }: { onClose(): void }) {
  const t = useText()
  const words = useFormText()
  const [stored, setDraft] = useStoredState('dsh-works:task-board:draft:1', NEW_DRAFT)
  const folders = useApi('taskBoard/folders', {}).data
  const draft = {
    ...stored,
    cwd: stored.cwd ?? (stored.kind === 'agent' ? (folders?.workspaces[0] ?? folders?.used[0]) : undefined),
  }
  const creation = useAction('taskBoard/create', () => setDraft(now => ({ ...now, ...BLANK })))
  // Closed a render later, so that the cleared draft is stored first.
  const isDone = creation.isSuccess && stored.title === ''
  useEffect(() => void (isDone && onClose()), [isDone, onClose])
  const create = (start: boolean) => () => creation.mutate({ ...fieldsOf(draft), start })
  const buttons = [
    { label: words.createOnly, submit: create(false) },
    { label: words.createAndStart, submit: create(true) },
  ]
  return (
    <TaskForm
      title={t.newTask}
      draft={draft}
      setDraft={setDraft}
      action={creation}
      buttons={buttons}
      onClose={onClose}
    />
  )
}

export function EditTaskDialog({ card, onClose }: { card: TaskCard; onClose(): void }) {
  const t = useText()
  const words = useFormText()
  const [draft, setDraft] = useState(() => draftOf(card))
  const [opened] = useState(card.revision)
  const edit = useAction('taskBoard/edit', onClose)
  const isStale = card.revision !== opened && !edit.isPending
  const submit = () => edit.mutate({ ...fieldsOf(draft), id: card.id, revision: card.revision })
  return (
    <TaskForm
      title={`${t.edit} #${card.id}`}
      draft={draft}
      setDraft={setDraft}
      card={card}
      warning={isStale && words.editedElsewhere}
      action={edit}
      buttons={[{ label: isStale ? words.replace : t.save, submit }]}
      onClose={onClose}
    />
  )
}
