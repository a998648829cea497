/** One judgment in full: what was asked, what was answered, and what it cost. */
import { formatDuration } from '@dsh-works/core'
import { Button, count, Dialog, Failure, Notice, useLanguage, useOpenSession } from '@dsh-works/kit/client'
import type { Entry } from '../../api.ts'
import { useFeatureText } from '../text/features.ts'
import { useText } from '../text/views.ts'
import { OutcomeBadge, useSummary } from './EntryRow.tsx'
import { formatBytes, formatProbability } from './figures.ts'

type Judgment = NonNullable<Entry['judgment']>

function answerText({ value, confidence }: Judgment['answers'][number]): string {
  if (typeof value !== 'string') return value === undefined ? '–' : formatProbability(value)
  return confidence === undefined ? value : `${value} (${formatProbability(confidence)})`
}

export function EntryDialog({ entry, onClose }: { entry: Entry; onClose(): void }) {
  const t = useText()
  const language = useLanguage()
  const { features } = useFeatureText()
  const openSession = useOpenSession()
  const summary = useSummary(entry)
  const { judgment, note, savedBytes } = entry
  const facts = [
    [t.time, new Date(entry.at).toLocaleString(language)],
    [t.judge, judgment?.judge || t.notAsked],
    [t.latency, judgment?.requests && `${formatDuration(judgment.latencyMs)} · ${t.requests(judgment.requests)}`],
    [t.cached, judgment?.cached && t.someOf(judgment.cached, judgment.questions)],
    [t.judgeTokens, judgment?.tokens && t.inAndOut(count(judgment.tokens.input), count(judgment.tokens.output))],
    [t.savedTotal, savedBytes && formatBytes(savedBytes)],
  ].filter(([, value]) => value)

  return (
    <Dialog title={features[entry.feature].name} onClose={onClose}>
      <div className="dw-stack">
        <Failure error={openSession.error} />
        <div className="dw-row">
          <OutcomeBadge outcome={entry.outcome} />
          <span className="dw-grow">{summary}</span>
          <Button small busy={openSession.isPending} onClick={() => openSession.mutate(entry.sessionId)}>
            {t.openSession}
          </Button>
        </div>
        {note.subject && <pre className="dwj-quote">{note.subject}</pre>}
        {judgment?.failure && <Notice tone="warning">{judgment.failure.message}</Notice>}
        <dl className="dwj-facts">
          {facts.map(([label, value]) => (
            <div key={label}>
              <dt>{label}</dt>
              <dd>{value}</dd>
            </div>
          ))}
        </dl>
        {judgment && (
          <table className="dwj-answers">
            <thead>
              <tr>
                <th>
                  {judgment.answers.length < judgment.questions
                    ? t.topQuestions(judgment.answers.length, judgment.questions)
                    : t.question}
                </th>
                <th>{t.answer}</th>
              </tr>
            </thead>
            <tbody>
              {judgment.answers.map((answer, index) => (
                <tr key={index}>
                  <td>{answer.question}</td>
                  <td>{answerText(answer)}</td>
                </tr>
              ))}
            </tbody>
          </table>
        )}
      </div>
    </Dialog>
  )
}
