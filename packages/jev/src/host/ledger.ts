/** The record of judgments. It keeps the newest entries, and totals that outlive them. */
import type { Redactor } from '@dsh-works/core'
import type { Store } from '@dsh-works/kit/host'
import type { Entry, Totals } from '../api.ts'
import type { FeatureId } from '../domain/catalog.ts'
import { isAction, type Note } from '../domain/notes.ts'
import { numberOf } from '../domain/questions.ts'
import { excerpt, oneLine } from '../domain/text.ts'
import type { Judgment } from './judge/judge.ts'

const MAX_ANSWERS = 20
const MAX_TEXT_BYTES = 300

const NOTHING: Totals = {
  entries: 0,
  acted: 0,
  failed: 0,
  requests: 0,
  asked: 0,
  latencyMs: 0,
  tokens: 0,
  savedBytes: 0,
  observedBytes: 0,
}

const add = (a: Totals, b: Totals) =>
  Object.fromEntries(Object.entries(a).map(([name, value]) => [name, value + b[name as keyof Totals]])) as Totals

const totalsOf = ({ outcome, judgment, savedBytes }: Omit<Entry, 'id'>): Totals => ({
  entries: 1,
  acted: Number(outcome === 'acted'),
  failed: Number(outcome === 'failed'),
  requests: judgment?.requests ?? 0,
  asked: judgment?.requests ? 1 : 0,
  latencyMs: judgment?.requests ? judgment.latencyMs : 0,
  tokens: (judgment?.tokens?.input ?? 0) + (judgment?.tokens?.output ?? 0),
  savedBytes: outcome === 'acted' ? savedBytes : 0,
  observedBytes: outcome === 'observed' ? savedBytes : 0,
})

export interface Conclusion {
  note: Note
  judgment?: Judgment
  savedBytes?: number
}

export interface Occasion {
  feature: FeatureId
  sessionId: string
  isOn: boolean
}

export function entryOf(
  { feature, sessionId, isOn }: Occasion,
  conclusion: Conclusion,
  redactor: Redactor,
): Omit<Entry, 'id'> {
  const { note, judgment, savedBytes = 0 } = conclusion
  const brief = (text: string) => oneLine(excerpt(redactor.withoutSecrets(text), MAX_TEXT_BYTES))
  const summarise = ({ questions, answers, ...cost }: Judgment) => ({
    ...cost,
    questions: questions.length,
    answers: questions
      .map((question, index) => ({ question, answer: answers[index] }))
      .sort((a, b) => numberOf(b.answer) - numberOf(a.answer))
      .slice(0, MAX_ANSWERS)
      .map(({ question, answer }) => ({ question: brief(question.text), ...answer })),
  })
  const idle = note.code === 'no-answer' || note.code === 'error' ? 'failed' : 'left'
  return {
    at: Date.now(),
    feature,
    sessionId,
    outcome: isAction(note) ? (isOn ? 'acted' : 'observed') : idle,
    note: { ...note, subject: note.subject && brief(note.subject) },
    savedBytes,
    judgment: judgment && summarise(judgment),
  }
}

export class Ledger {
  private readonly store: Store

  constructor(store: Store) {
    this.store = store
  }

  add(entry: Omit<Entry, 'id'>, maxEntries: number): void {
    const { feature, sessionId, outcome } = entry
    this.store.transaction(() => {
      const insert = 'INSERT INTO entries (feature, session, outcome, body) VALUES (?, ?, ?, ?)'
      this.store.run(insert, feature, sessionId, outcome, JSON.stringify(entry))
      this.store.run(
        'REPLACE INTO totals VALUES (?, ?)',
        feature,
        JSON.stringify(add(this.totals(feature), totalsOf(entry))),
      )
      this.trim(maxEntries)
    })
  }

  trim(maxEntries: number): void {
    this.store.run('DELETE FROM entries WHERE id <= (SELECT max(id) FROM entries) - ?', maxEntries)
    this.store.touch('ledger')
  }

  /** The newest first. */
  list(filter: Partial<Pick<Entry, 'feature' | 'sessionId' | 'outcome'>>, offset: number, limit: number) {
    const matching = `FROM entries INDEXED BY entries_by_kind
      WHERE feature = coalesce(?, feature) AND session = coalesce(?, session) AND outcome = coalesce(?, outcome)`
    const values = [filter.feature ?? null, filter.sessionId ?? null, filter.outcome ?? null]
    const rows = this.store.all<{ id: number; body: string }>(
      `SELECT id, body ${matching} ORDER BY id DESC LIMIT ? OFFSET ?`,
      ...values,
      limit,
      offset,
    )
    return {
      total: this.store.get<{ total: number }>(`SELECT count(*) AS total ${matching}`, ...values)!.total,
      items: rows.map(({ id, body }): Entry => ({ id, ...JSON.parse(body) })),
    }
  }

  totals(feature?: FeatureId): Totals {
    const rows = this.store.all<{ body: string }>(
      'SELECT body FROM totals WHERE feature = coalesce(?, feature)',
      feature ?? null,
    )
    return rows.reduce((sum, { body }) => add(sum, JSON.parse(body)), NOTHING)
  }

  clear(): void {
    this.store.durably(() => {
      this.store.run('DELETE FROM entries')
      this.store.run('DELETE FROM totals')
      this.store.touch('ledger')
    })
  }
}
