/** One judgment in the ledger's list. */
import { formatDuration } from '@dsh-works/core'
import { Badge, count, type Tone, useLanguage } from '@dsh-works/kit/client'
import type { Entry } from '../../api.ts'
import { useFeatureText } from '../text/features.ts'
import { useNoteText } from '../text/notes.ts'
import { useText } from '../text/views.ts'
import { formatBytes, formatTime } from './figures.ts'

const TONES: Record<Entry['outcome'], Tone> = { acted: 'success', observed: 'info', left: 'neutral', failed: 'warning' }

export function OutcomeBadge({ outcome }: Pick<Entry, 'outcome'>) {
  return <Badge tone={TONES[outcome]}>{useText().outcomes[outcome]}</Badge>
}

/** What was done, or why nothing was. */
export function useSummary({ note, judgment }: Entry): string {
  const { notes, failures } = useNoteText()
  const summary = notes[note.code](note.count ?? 0, note.of ?? 0)
  return note.code === 'no-answer' && judgment?.failure ? `${failures[judgment.failure.kind]} ${summary}` : summary
}

export function EntryRow({ entry, onOpen }: { entry: Entry; onOpen(): void }) {
  const t = useText()
  const language = useLanguage()
  const { features } = useFeatureText()
  const summary = useSummary(entry)
  const { at, feature, outcome, note, judgment, savedBytes } = entry
  return (
    <button type="button" className="dwj-entry" onClick={onOpen}>
      <span>
        <strong className="dw-ellipsis">{features[feature].name}</strong>
        <small>{formatTime(at, language)}</small>
      </span>
      <span>
        <OutcomeBadge outcome={outcome} />
      </span>
      <span>
        <span className="dw-ellipsis">{summary}</span>
        {note.subject && <small className="dw-ellipsis">{note.subject}</small>}
      </span>
      <span>{judgment?.requests ? formatDuration(judgment.latencyMs) : judgment?.cached ? t.cached : '–'}</span>
      <span>{judgment?.tokens ? count(judgment.tokens.input + judgment.tokens.output) : '–'}</span>
      <span>{savedBytes === 0 ? '–' : formatBytes(savedBytes)}</span>
    </button>
  )
}
