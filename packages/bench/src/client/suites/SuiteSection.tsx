/** The choice of suite, and what can be done with the chosen one. */
import {
  Badge,
  Button,
  Confirm,
  Dialog,
  ExportMenu,
  Failure,
  Icon,
  PagedList,
  useStoredState,
} from '@dsh-works/kit/client'
import { useId, useState } from 'react'
import type { SuiteSummary } from '../../api.ts'
import { useAction, useCall, useQueryOf } from '../hooks.ts'
import { Section } from '../parts.tsx'
import { useText } from '../text/common.ts'
import { useEditorText } from '../text/editor.ts'
import { useSuiteText, useSuiteWords } from '../text/suites.ts'
import { CaseItem } from './CaseDetails.tsx'
import { SuiteEditor } from './editor/SuiteEditor.tsx'
import { FilePicker } from './FilePicker.tsx'
import { ImportDialog } from './ImportDialog.tsx'
import type { Picked } from './picked.ts'

function CasesDialog({ suite, onClose }: { suite: SuiteSummary; onClose(): void }) {
  const t = useText()
  const queryOf = useQueryOf()
  const { name } = useSuiteWords()(suite)
  return (
    <Dialog title={`${name} · ${t.cases(suite.cases)}`} size="large" onClose={onClose}>
      <div className="dwb-cases">
        <PagedList
          label={name}
          rowHeight={41}
          empty={null}
          page={range => queryOf('benchmark.suites/cases', { id: suite.id, ...range })}
        >
          {item => <CaseItem item={item} />}
        </PagedList>
      </div>
    </Dialog>
  )
}

function DeleteSuite({ suite, onClose }: { suite: SuiteSummary; onClose(): void }) {
  const t = useSuiteText()
  const common = useText()
  const action = useAction('benchmark.suites/delete', onClose)
  return (
    <Confirm
      title={t.deleteTitle}
      verb={common.delete}
      action={action}
      onConfirm={() => action.mutate({ id: suite.id })}
      onClose={onClose}
    >
      {t.deleteDetail(suite.name)}
    </Confirm>
  )
}

function SuiteActions({ suite, onEdit, onDuplicate }: { suite: SuiteSummary; onEdit(): void; onDuplicate(): void }) {
  const editor = useEditorText()
  const t = useSuiteText()
  const common = useText()
  const call = useCall()
  const [dialog, setDialog] = useState<'cases' | 'delete'>()
  const close = () => setDialog(undefined)
  return (
    <>
      <Button small icon="list" onClick={() => setDialog('cases')}>
        {t.viewCases}
      </Button>
      {!suite.builtIn && (
        <Button small icon="sliders" onClick={onEdit}>
          {editor.edit}
        </Button>
      )}
      <Button small icon="copy" onClick={onDuplicate}>
        {editor.copySuite}
      </Button>
      <ExportMenu
        formats={{ json: 'JSON', yaml: 'YAML' }}
        read={(format, cursor, signal) => call('benchmark.suites/export', { id: suite.id, format, cursor }, signal)}
      />
      {!suite.builtIn && (
        <Button small icon="trash" onClick={() => setDialog('delete')}>
          {common.delete}
        </Button>
      )}
      {dialog === 'cases' && <CasesDialog suite={suite} onClose={close} />}
      {dialog === 'delete' && <DeleteSuite suite={suite} onClose={close} />}
    </>
  )
}

interface SuiteSectionProps {
  suites: SuiteSummary[]
  chosen: SuiteSummary | undefined
  onChoose(id: string): void
}

export function SuiteSection({ suites, chosen, onChoose }: SuiteSectionProps) {
  const t = useSuiteText()
  const common = useText()
  const wordsOf = useSuiteWords()
  const editor = useEditorText()
  const group = useId()
  const [picked, setPicked] = useState<Picked>()
  const [editing, setEditing] = useStoredState<{ id?: string }>('dsh-works:bench:editing:1', {})
  const edited = suites.find(({ id }) => id === editing.id)
  const creating = useAction('benchmark.suites/create', ({ id }) => {
    onChoose(id)
    setEditing({ id })
  })
  const create = (request: Parameters<typeof creating.mutate>[0]) => creating.isPending || creating.mutate(request)
  const duplicate = (suite: SuiteSummary) => {
    const { name, description } = wordsOf(suite)
    create({ copyOf: suite.id, name: editor.copyName(name.slice(0, 190)), description })
  }
  const actions = chosen && (
    <SuiteActions
      key={chosen.id}
      suite={chosen}
      onEdit={() => setEditing({ id: chosen.id })}
      onDuplicate={() => duplicate(chosen)}
    />
  )
  return (
    <Section title={t.suite} aside={actions}>
      <div className="dwb-suites" role="radiogroup" aria-label={t.suite}>
        {suites.map(suite => {
          const { name, description } = wordsOf(suite)
          return (
            <label key={suite.id} className="dwb-suite dwb-card">
              <input type="radio" name={group} checked={suite === chosen} onChange={() => onChoose(suite.id)} />
              <span className="dw-row">
                <strong className="dw-ellipsis">{name}</strong>
                <Badge>{common.cases(suite.cases)}</Badge>
                {suite.agentCases > 0 && <Badge>{t.withTools(suite.agentCases)}</Badge>}
                {!suite.builtIn && suite.commandCases > 0 && <Badge tone="warning">{t.runsCommands}</Badge>}
              </span>
              <small title={description}>{description ?? t.imported}</small>
            </label>
          )
        })}
      </div>
      <FilePicker label={t.importFile} hint={t.importHint} onPick={setPicked}>
        <button type="button" className="dwb-drop" onClick={() => create({ name: editor.newSuite })}>
          <Icon name="plus" />
          {editor.newSuite}
        </button>
      </FilePicker>
      <Failure error={creating.error} />
      {picked && <ImportDialog picked={picked} onImported={onChoose} onClose={() => setPicked(undefined)} />}
      {edited && <SuiteEditor key={edited.id} suite={edited} onClose={() => setEditing({})} />}
    </Section>
  )
}
