/** Stage navigation: on request, labels a session's recorded steps. Only the labels are stored. */
import type { SessionId } from '@deepseek-ai/dsh-session'
import { WorksError } from '@dsh-works/core'
import { isUnattended, type Store } from '@dsh-works/kit/host'
import { LRUCache } from 'lru-cache'
import pLimit from 'p-limit'
import type { Failure, RecordedStep, StageMap } from '../../api.ts'
import { type StageKind, obstacleTo } from '../../domain/catalog.ts'
import { describeStep, type Step, subjectOf, taskState, titleOf } from '../../domain/evidence.ts'
import { choice } from '../../domain/questions.ts'
import { cluster } from '../../domain/stages.ts'
import { excerpt, oneLine } from '../../domain/text.ts'
import type { Journal } from '../journal.ts'
import type { Services } from '../supervisor.ts'

const STEP_BYTES = 800
const SHOWN_BYTES = 4_000
const MAX_SESSIONS = 500
const PARALLEL_REQUESTS = 3

const KINDS: Record<StageKind, string> = {
  understanding: 'Reading, searching or asking',
  planning: 'Deciding what to do',
  implementation: 'Making the change',
  debugging: 'Finding why something fails',
  validation: 'Testing or checking the work',
  delivery: 'Reporting, committing or answering',
}

type Labels = Record<number, StageKind>

interface Analysis {
  progress: { done: number; total: number }
  stop: AbortController
  ended: Promise<void>
}

export class Stages {
  private readonly services: Services
  private readonly store: Store
  private readonly analyses = new Map<string, Analysis>()
  private readonly failures = new LRUCache<string, Failure>({ max: MAX_SESSIONS })
  /** Of sessions that are not live. A view asks several times in a row. */
  private readonly stored = new LRUCache<string, Journal>({ max: 4, ttl: 10_000 })

  constructor(services: Services, store: Store) {
    this.services = services
    this.store = store
  }

  async map(sessionId: string): Promise<StageMap> {
    const { steps, requests } = await this.journalOf(sessionId)
    const labels = this.labelsOf(sessionId)
    const asked = new Map(requests.toReversed().map(({ turn, text }) => [turn, text]))
    const stages = cluster(steps.map(({ seq, turn }) => ({ turn, kind: labels[seq] }))).map(stage => {
      const step = steps[stage.start]!
      const request = steps[stage.start - 1]?.turn === step.turn ? undefined : asked.get(step.turn)
      return { ...stage, turn: step.turn, title: titleOf(step), request: request && oneLine(excerpt(request, 300)) }
    })
    const unlabelled = steps.filter(({ seq }) => !labels[seq]).length
    const progress = this.analyses.get(sessionId)?.progress
    return { steps: steps.length, unlabelled, stages, progress, failure: this.failures.get(sessionId) }
  }

  async steps(sessionId: string, offset: number, limit: number): Promise<{ total: number; items: RecordedStep[] }> {
    const { steps } = await this.journalOf(sessionId)
    const shown = (text: string) => excerpt(text, SHOWN_BYTES)
    const items = steps.slice(offset, offset + limit).map(step => ({
      ...step,
      text: shown(step.text),
      calls: step.calls.map(call => ({
        ...call,
        title: subjectOf(call),
        arguments: shown(call.arguments),
        result: call.result && shown(call.result),
      })),
    }))
    return { total: steps.length, items }
  }

  async analyse(sessionId: string): Promise<void> {
    const { features, judge } = this.services.settings.get()
    if (features.stages.mode === 'off') throw new WorksError('conflict', 'Stage navigation is off.')
    if (obstacleTo('stages', judge.backEnd)) throw new WorksError('conflict', 'Stage navigation needs a judge.')
    const journal = await this.journalOf(sessionId)
    const { origin, parentSession = '' } = journal.header
    if (isUnattended(sessionId) || (origin === 'subagent' && isUnattended(parentSession))) {
      throw new WorksError('conflict', 'Jev does not act in unattended sessions.')
    }
    if (this.analyses.has(sessionId)) return

    const labels = this.labelsOf(sessionId)
    const open = journal.steps.filter(({ seq }) => !labels[seq])
    const size = features.stages.stepsPerRequest
    const batches = Array.from({ length: Math.ceil(open.length / size) }, (_, index) =>
      open.slice(index * size, (index + 1) * size),
    )
    const progress = { done: 0, total: open.length }
    const stop = new AbortController()
    const ended = pLimit(PARALLEL_REQUESTS)
      .map(batches, async steps => {
        if (stop.signal.aborted) return
        const failure = await this.label(sessionId, journal, steps, stop.signal)
        if (failure && !stop.signal.aborted) this.failures.set(sessionId, failure)
        // A judge that is down is not asked about all the rest.
        if (failure && failure.kind !== 'malformed' && failure.kind !== 'refused') stop.abort()
        progress.done += steps.length
        this.store.touch('stages')
      })
      .finally(() => {
        this.analyses.delete(sessionId)
        this.store.touch('stages')
      })
      .then(
        () => {},
        (error: unknown) => console.error('dsh-works: Jev could not store stages:', error),
      )
    this.failures.delete(sessionId)
    this.analyses.set(sessionId, { progress, stop, ended })
    this.store.touch('stages')
  }

  async cancel(sessionIds: Iterable<string> = this.analyses.keys()): Promise<void> {
    const running = [...sessionIds].flatMap(id => this.analyses.get(id) ?? [])
    for (const { stop } of running) stop.abort()
    await Promise.all(running.map(({ ended }) => ended))
  }

  private async label(sessionId: string, journal: Journal, steps: Step[], signal: AbortSignal) {
    const { judge, recorder, settings } = this.services
    const name = ({ turn, step }: Step) => `step ${turn}.${step}`
    const task = taskState(journal.requests.filter(({ turn }) => turn <= steps.at(-1)!.turn))
    // Each step is a text of its own, so that fitting the state shortens the longest and drops none.
    const state = { ...task, ...Object.fromEntries(steps.map(step => [name(step), describeStep(step, STEP_BYTES)])) }
    const questions = steps.map(step => choice(`Which stage of the work is ${name(step)}?`, KINDS))
    const judgment = await judge.ask({ state, questions }, { signal, cwd: journal.header.cwd, onRequest: true })

    const found = steps.flatMap(({ seq }, index) =>
      judgment.answers[index] ? [[seq, judgment.answers[index].value]] : [],
    )
    const isOn = settings.get().features.stages.mode === 'on'
    const note = { code: found.length > 0 ? 'staged' : 'no-answer', count: found.length, of: steps.length } as const
    recorder.record({ feature: 'stages', sessionId, isOn }, { judgment, note })
    if (isOn && found.length > 0) this.addLabels(sessionId, Object.fromEntries(found))
    return judgment.failure
  }

  private addLabels(sessionId: string, labels: Labels): void {
    this.store.transaction(() => {
      const all = JSON.stringify({ ...this.labelsOf(sessionId), ...labels })
      this.store.run('REPLACE INTO stage_labels (session, body) VALUES (?, ?)', sessionId, all)
      this.store.run(
        'DELETE FROM stage_labels WHERE id NOT IN (SELECT id FROM stage_labels ORDER BY id DESC LIMIT ?)',
        MAX_SESSIONS,
      )
    })
  }

  private labelsOf(sessionId: string): Labels {
    const row = this.store.get<{ body: string }>('SELECT body FROM stage_labels WHERE session = ?', sessionId)
    return JSON.parse(row?.body ?? '{}')
  }

  private async journalOf(sessionId: string): Promise<Journal> {
    const { ctx, journals } = this.services
    const live = ctx.get('sessions')?.get(sessionId as SessionId)
    if (live) return journals.ofLive(live)
    const journal = this.stored.get(sessionId) ?? (await journals.read(sessionId))
    this.stored.set(sessionId, journal, { noUpdateTTL: true })
    return journal
  }
}
