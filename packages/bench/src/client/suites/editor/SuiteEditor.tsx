/** Edits a suite: its name, a searchable list of its cases, and the chosen case. Each case is saved by itself. */
import {
  Badge,
  Button,
  Dialog,
  EmptyState,
  Failure,
  Loaded,
  PagedList,
  SearchField,
  TextField,
} from '@dsh-works/kit/client'
import { type ComponentProps, type ReactNode, useState } from 'react'
import type { SuiteSummary } from '../../../api.ts'
import { useAction, useApi, useQueryOf } from '../../hooks.ts'
import { useText } from '../../text/common.ts'
import { useEditorText } from '../../text/editor.ts'
import { useSuiteText } from '../../text/suites.ts'
import { CasePane } from './CasePane.tsx'
import { type CaseDraft, draftOfCase, NEW_CHECK } from './draft.ts'
import { caseIdOf, type Edits, keyOfCase, type SetEdits, useEdits } from './edits.ts'

function HeadingForm({
  suite,
  heading,
  setEdits,
}: {
  suite: SuiteSummary
  heading: Edits['heading']
  setEdits: SetEdits
}) {
  const t = useEditorText()
  const words = useSuiteText()
  const current = { name: suite.name, description: suite.description }
  const { typed = { name: suite.name, description: suite.description ?? '' }, was = current } = heading ?? {}
  const forget = () => setEdits(now => ({ ...now, heading: undefined }))
  const action = useAction('benchmark.suites/rename', forget)
  const change = (next: Partial<typeof typed>) =>
    setEdits(now => ({ ...now, heading: { typed: { ...typed, ...next }, was } }))
  const isInConflict = !action.isPending && (was.name !== current.name || was.description !== current.description)
  const request = { id: suite.id, name: typed.name, description: typed.description || undefined, was: current }
  return (
    <div className="dw-stack">
      <div className="dwb-editor-heading">
        <TextField
          label={words.name}
          maxLength={200}
          problem={isInConflict && t.renamedElsewhere(suite.name)}
          value={typed.name}
          onChange={name => change({ name })}
        />
        <TextField
          label={t.description}
          maxLength={5000}
          value={typed.description}
          onChange={description => change({ description })}
        />
        {heading && (
          <>
            <Button onClick={forget}>{t.discard}</Button>
            <Button
              variant="primary"
              disabled={!typed.name.trim()}
              busy={action.isPending}
              onClick={() => action.mutate(request)}
            >
              {isInConflict ? t.saveMine : t.saveName}
            </Button>
          </>
        )}
      </div>
      <Failure error={heading && action.error} />
    </div>
  )
}

function StoredPane({ caseId, ...pane }: Omit<ComponentProps<typeof CasePane>, 'stored'> & { caseId: string }) {
  const t = useEditorText()
  const query = useApi('benchmark.suites/case', { id: pane.suiteId, caseId })
  return (
    <Loaded query={query}>
      {stored =>
        stored || pane.edits.cases[pane.editKey] ? (
          <CasePane stored={stored} {...pane} />
        ) : (
          <EmptyState icon="list" title={t.chooseCase} />
        )
      }
    </Loaded>
  )
}

export function SuiteEditor({ suite, onClose }: { suite: SuiteSummary; onClose(): void }) {
  const t = useEditorText()
  const common = useText()
  const queryOf = useQueryOf()
  const [edits, setEdits] = useEdits(suite.id)
  const [search, setSearch] = useState('')
  const start = useApi('benchmark.suites/outline', { id: suite.id, limit: 1 })
  const first = start.data?.items[0]
  const selected = edits.selected ?? (first && keyOfCase(first.id))

  function add(from: CaseDraft = { ...draftOfCase({ id: '', prompt: '', checks: [] }), checks: [NEW_CHECK] }): void {
    const taken = new Set(Object.values(edits.cases).map(({ draft }) => draft.typed.id))
    let number = Number(start.data?.freeId ?? suite.cases + 1)
    while (taken.has(String(number)) || edits.cases[`new:${number}`]) number++
    const [key, draft] = [`new:${number}`, { ...from, typed: { ...from.typed, id: String(number) } }]
    setEdits(now => ({ ...now, selected: key, cases: { ...now.cases, [key]: { draft } } }))
  }

  const row = (key: string, id: string, title: string, badge?: ReactNode) => (
    <button
      type="button"
      className="dwb-case-link"
      aria-current={key === selected}
      onClick={() => setEdits(now => ({ ...now, selected: key }))}
    >
      <small className="dw-ellipsis">{id}</small>
      <span className="dw-grow dw-ellipsis">{title}</span>
      {badge}
    </button>
  )
  const unsaved = Object.entries(edits.cases)
  const pane = selected && { suiteId: suite.id, editKey: selected, edits, setEdits, onDuplicate: add }
  const caseId = selected && caseIdOf(selected)

  return (
    <Dialog title={`${t.editTitle} · ${common.cases(suite.cases)}`} size="large" onClose={onClose}>
      <div className="dwb-editor">
        <HeadingForm suite={suite} heading={edits.heading} setEdits={setEdits} />
        <nav aria-label={t.cases}>
          <SearchField label={t.search} onSearch={setSearch} />
          <PagedList
            label={t.cases}
            rowHeight={34}
            empty={<EmptyState icon="search" title={t.noMatch} />}
            page={range => queryOf('benchmark.suites/outline', { id: suite.id, search, ...range })}
          >
            {({ id, title, isSkipped }) =>
              row(keyOfCase(id), id, title, isSkipped && <Badge tone="warning">{t.skipped}</Badge>)
            }
          </PagedList>
          {unsaved.length > 0 && (
            <ul className="dwb-unsaved" aria-label={t.unsaved}>
              {unsaved.map(
                ([
                  key,
                  {
                    draft: { typed },
                  },
                ]) => (
                  <li key={key}>
                    {row(
                      key,
                      typed.id ?? '',
                      typed.title || typed.prompt?.slice(0, 200) || t.newCase,
                      <Badge tone="info">{t.unsaved}</Badge>,
                    )}
                  </li>
                ),
              )}
            </ul>
          )}
          <Button small icon="plus" onClick={() => add()}>
            {t.addCase}
          </Button>
        </nav>
        {pane &&
          (caseId ? (
            <StoredPane key={selected} caseId={caseId} {...pane} />
          ) : (
            <CasePane key={selected} stored={null} {...pane} />
          ))}
      </div>
    </Dialog>
  )
}
