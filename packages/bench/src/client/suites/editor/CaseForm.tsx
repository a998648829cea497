/** The fields of one case, and a sample answer to try its checks on. */
import { Checkbox, TextArea } from '@dsh-works/kit/client'
import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { useState } from 'react'
import { useCall, useSettled } from '../../hooks.ts'
import { Folded, Quote } from '../../parts.tsx'
import { useEditorText } from '../../text/editor.ts'
import { useSuiteText } from '../../text/suites.ts'
import { CheckList } from './CheckList.tsx'
import { AGENT_FIELDS, CASE_FIELDS, type CaseDraft, caseOf, MORE_CASE_FIELDS } from './draft.ts'
import { Pairs, TypedFields } from './Fields.tsx'

/** `checks` are of the case and answer on screen, never of an earlier one. */
function useTrial(draft: CaseDraft, answer: string) {
  const call = useCall()
  const written = caseOf(draft)
  const isWanted = written && (answer !== '' || /\{[{%]/.test(draft.typed.prompt ?? ''))
  const request = isWanted ? JSON.stringify({ case: written, answer }) : undefined
  const settled = useSettled(request)
  const query = useQuery({
    queryKey: [null, 'benchmark.suites/try', settled],
    queryFn: ({ signal }) => call('benchmark.suites/try', JSON.parse(settled!), signal),
    enabled: settled !== undefined,
    placeholderData: keepPreviousData,
    gcTime: 0,
  })
  const isCurrent = request !== undefined && request === settled && !query.isPlaceholderData
  return {
    prompt: request && query.data?.prompt,
    checks: isCurrent && answer ? query.data?.checks : undefined,
    error: isCurrent ? query.error : null,
  }
}

interface CaseFormProps {
  draft: CaseDraft
  answer: string
  onChange(draft: CaseDraft): void
  onAnswer(answer: string): void
}

export function CaseForm({ draft, answer, onChange, onAnswer }: CaseFormProps) {
  const t = useEditorText()
  const words = useSuiteText()
  const trial = useTrial(draft, answer)
  const set =
    <Name extends keyof CaseDraft>(name: Name) =>
    (value: CaseDraft[Name]) =>
      onChange({ ...draft, [name]: value })
  const fields = { typed: draft.typed, onChange: set('typed') }
  const [hadMore] = useState(() => Boolean(draft.typed.vars || draft.typed.system))
  const isTemplate = /\{[{%]/.test(draft.typed.prompt ?? '')
  return (
    <>
      <TypedFields fields={CASE_FIELDS} {...fields} />
      {isTemplate && trial.prompt && <Quote label={t.filledIn} text={trial.prompt} />}
      <Folded open={hadMore} summary={t.more}>
        <TypedFields fields={MORE_CASE_FIELDS} {...fields} />
        <Pairs title={words.history} holds="turns" pairs={draft.history} onChange={set('history')} />
      </Folded>
      <Folded summary={t.sessionAndFiles(draft.files.length + draft.checkerFiles.length)}>
        <Checkbox label={t.isSession} checked={draft.isSession} onChange={set('isSession')} />
        {draft.isSession && (
          <>
            <TypedFields fields={AGENT_FIELDS} {...fields} />
            <Pairs title={words.workspaceFiles} holds="files" pairs={draft.files} onChange={set('files')} />
          </>
        )}
        <Pairs title={words.checkerFiles} holds="files" pairs={draft.checkerFiles} onChange={set('checkerFiles')} />
      </Folded>
      <CheckList title={words.checks} checks={draft.checks} results={trial.checks} onChange={set('checks')} />
      <TextArea label={t.sample} hint={trial.error?.message ?? t.sampleHint} value={answer} onChange={onAnswer} />
    </>
  )
}
