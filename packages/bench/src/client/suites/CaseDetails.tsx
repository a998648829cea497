/** A case as its author wrote it. */
import { Badge } from '@dsh-works/kit/client'
import type { RenderedCase } from '../../api.ts'
import { Folded, Quote } from '../parts.tsx'
import { useCheckText } from '../text/checks.ts'
import { useSuiteText } from '../text/suites.ts'

function Files({ label, files = {} }: { label: string; files?: Record<string, string> }) {
  const entries = Object.entries(files)
  if (entries.length === 0) return null
  return (
    <Folded summary={`${label} (${entries.length})`}>
      {entries.map(([path, text]) => (
        <Quote key={path} code label={path} text={text} />
      ))}
    </Folded>
  )
}

/** What the model, the judge and the checker are given. */
export function CaseInputs({ item }: { item: RenderedCase }) {
  const t = useSuiteText()
  return (
    <div className="dw-stack">
      {item.system && <Quote label={t.system} text={item.system} />}
      {item.history?.map(({ role, content }, index) => (
        <Quote key={index} label={t.earlier[role]} text={content} />
      ))}
      <Quote label={t.prompt} text={item.prompt} />
      {item.rubric && <Quote label={t.rubric} text={item.rubric} />}
      {item.reference && <Quote label={t.reference} text={item.reference} />}
      <Files label={t.workspaceFiles} files={item.agent?.files} />
      <Files label={t.checkerFiles} files={item.checkerFiles} />
    </div>
  )
}

/** Gives a case's checks in words, one to a line. */
export function useExpectations() {
  const t = useSuiteText()
  const describe = useCheckText()
  return (item: RenderedCase) => item.checks.map(check => check.label ?? describe(check)).join('\n') || t.judgeOnly
}

/** One line in a list of cases, which folds out. */
export function CaseItem({ item }: { item: RenderedCase }) {
  const t = useSuiteText()
  const expected = useExpectations()
  const summary = (
    <>
      <span className="dw-grow dw-ellipsis">{item.title ?? item.prompt.slice(0, 300)}</span>
      {item.safety && <Badge>{t.safety}</Badge>}
      {item.agent && <Badge>{t.session}</Badge>}
      <small className="dw-ellipsis">{item.id}</small>
    </>
  )
  return (
    <Folded summary={summary}>
      <CaseInputs item={item} />
      <Quote label={t.checks} text={expected(item)} />
    </Folded>
  )
}
