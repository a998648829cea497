/** One case in the editor: saving it, deleting it, and what happens when it was changed elsewhere. */
import { Button, Failure, Notice } from '@dsh-works/kit/client'
import { useMutation, useQueryClient } from '@tanstack/react-query'
import { useState } from 'react'
import type { StoredCase } from '../../../api.ts'
import { useAction, useCall, useQueryOf } from '../../hooks.ts'
import { Folded, Quote } from '../../parts.tsx'
import { useText } from '../../text/common.ts'
import { useEditorText } from '../../text/editor.ts'
import { CaseForm } from './CaseForm.tsx'
import { type CaseDraft, caseOf, draftOfCase } from './draft.ts'
import { type Edit, type Edits, keyOfCase, type SetEdits, withoutEdit } from './edits.ts'

interface CasePaneProps {
  suiteId: string
  editKey: string
  /** Null for a new case, and for one that was deleted elsewhere; there is then an edit. */
  stored: StoredCase | null
  edits: Edits
  setEdits: SetEdits
  onDuplicate(draft: CaseDraft): void
}

const referenceTo = ({ case: { id }, revision }: StoredCase) => ({ caseId: id, revision })

export function CasePane({ suiteId: id, editKey, stored, edits, setEdits, onDuplicate }: CasePaneProps) {
  const t = useEditorText()
  const common = useText()
  const [call, queryOf, queries] = [useCall(), useQueryOf(), useQueryClient()]
  const [isDeleting, setDeleting] = useState(false)
  const current = stored ? referenceTo(stored) : undefined
  const unsaved = edits.cases[editKey]
  const edit: Edit = unsaved ?? { draft: draftOfCase(stored!.case), replaces: current }
  const change = (next: Edit) =>
    setEdits(now => ({ ...now, selected: editKey, cases: { ...now.cases, [editKey]: next } }))
  const forget = (isGone: boolean) =>
    setEdits(now => ({ ...withoutEdit(now, editKey), ...(isGone && { selected: undefined }) }))

  const saving = useMutation({
    gcTime: 0,
    mutationFn: ({ draft, replaces }: Edit) =>
      call('benchmark.suites/saveCase', { id, case: caseOf(draft)!, replaces }),
    onSuccess(saved, sent) {
      const key = keyOfCase(saved.case.id)
      queries.setQueryData(queryOf('benchmark.suites/case', { id, caseId: saved.case.id }).queryKey, saved)
      setEdits(now => {
        const next = { ...withoutEdit(now, editKey), selected: now.selected === editKey ? key : now.selected }
        // What was typed while the save was under way is an edit of the saved case.
        const draft = now.cases[editKey]?.draft ?? sent.draft
        return draft === sent.draft
          ? next
          : { ...next, cases: { ...next.cases, [key]: { draft, replaces: referenceTo(saved) } } }
      })
    },
  })
  const deleting = useAction('benchmark.suites/deleteCase', () => forget(true))
  const isInConflict = !saving.isPending && edit.replaces?.revision !== current?.revision
  const isReadable = caseOf(edit.draft) !== undefined

  return (
    <section className="dwb-case-pane" aria-label={t.case}>
      <div className="dwb-case-fields">
        <CaseForm
          draft={edit.draft}
          answer={edits.answer}
          onChange={draft => change({ ...edit, draft })}
          onAnswer={answer => setEdits(now => ({ ...now, answer }))}
        />
      </div>
      {isInConflict ? (
        <Notice tone="warning">
          <p>{stored ? t.changedElsewhere : t.deletedElsewhere}</p>
          {stored && (
            <Folded summary={t.theirs}>
              <Quote code label={stored.case.id} text={JSON.stringify(stored.case, null, 2)} />
            </Folded>
          )}
        </Notice>
      ) : (
        <Failure error={(saving.variables?.draft === edit.draft && saving.error) || deleting.error} />
      )}
      <footer className="dw-row">
        {current && (
          <>
            <Button small icon="copy" onClick={() => onDuplicate(edit.draft)}>
              {t.duplicate}
            </Button>
            <Button
              small
              icon="trash"
              variant={isDeleting ? 'danger' : 'outline'}
              busy={deleting.isPending}
              onBlur={() => setDeleting(false)}
              onClick={() => (isDeleting ? deleting.mutate({ id, ...current }) : setDeleting(true))}
            >
              {isDeleting ? t.reallyDelete : common.delete}
            </Button>
          </>
        )}
        <output className="dw-grow dw-small dw-muted">
          {!isReadable ? t.mendFields : unsaved ? t.unsaved : t.saved}
        </output>
        <Button small disabled={!unsaved} onClick={() => forget(!stored)}>
          {t.discard}
        </Button>
        <Button
          small
          variant="primary"
          disabled={!unsaved || !isReadable}
          busy={saving.isPending}
          onClick={() => saving.mutate(isInConflict ? { ...edit, replaces: current } : edit)}
        >
          {isInConflict ? t.saveMine : t.saveCase}
        </Button>
      </footer>
    </section>
  )
}
