/** The steps of one run. Totals are always summed from these rows. */
import { type FlowStep, totalTokens, type Usage, WorksError } from '@dsh-works/core'
import type { Store } from '@dsh-works/kit/host'
import type { StepSummary } from '../api.ts'
import type { Decision } from '../domain/executor.ts'

export const PREVIEW_CHARS = 200

/** Word for word the condition of the index `open_steps`, which SQLite uses only then. */
const IS_OPEN = "status IN ('running', 'waiting', 'interrupted')"
const OPEN_STEPS = `steps INDEXED BY open_steps WHERE run = ? AND ${IS_OPEN}`
const IS_HELD = "status != 'running' AND decision IS NULL"
const SUMMARY = 'path, parent, type, status, tokens_in, tokens_out, cache_read, cache_write, summary'
const TOTALS = `total(tokens_in) AS input, total(tokens_out) AS output,
  total(cache_read) AS cacheRead, total(cache_write) AS cacheWrite`

type Count = number | null
interface Row extends Pick<FlowStep, 'path' | 'parent' | 'type' | 'status'> {
  tokens_in: Count
  tokens_out: Count
  cache_read: Count
  cache_write: Count
  summary: string
}

function summaryOf({ tokens_in, tokens_out, cache_read, cache_write, summary, ...identity }: Row): StepSummary {
  const usage = { input: tokens_in, output: tokens_out, cacheRead: cache_read, cacheWrite: cache_write }
  return { ...identity, ...JSON.parse(summary), usage: tokens_in === null ? undefined : usage }
}

function stepOf({ detail, ...row }: Row & { detail: string }): FlowStep {
  const { preview: _preview, ...summary } = summaryOf(row)
  return { ...summary, ...JSON.parse(detail) }
}

type Summary = Omit<StepSummary, 'path' | 'parent' | 'type' | 'status' | 'usage'>

/** The fields that have no column. They are named one by one, since `...rest` takes as long as the write itself. */
const summaryText = (step: FlowStep, preview: string | undefined): string =>
  JSON.stringify({
    error: step.error,
    handled: step.handled,
    rejected: step.rejected,
    source: step.source,
    attempts: step.attempts,
    progress: step.progress,
    model: step.model,
    jobId: step.jobId,
    sessionId: step.sessionId,
    startedAt: step.startedAt,
    finishedAt: step.finishedAt,
    preview,
  } satisfies Record<keyof Summary, unknown>)

const hasChildren = ({ type }: Pick<FlowStep, 'type'>) => type === 'map-agent' || type === 'subflow'

export class StepStore {
  private readonly store: Store
  private readonly run: number

  constructor(store: Store, run: number) {
    this.store = store
    this.run = run
  }

  /** A decision lasts only as long as the status that it answers. */
  put(step: FlowStep): void {
    const { path, parent, type, status, usage, input, value } = step
    const preview = (typeof value === 'string' ? value : JSON.stringify(value))?.slice(0, PREVIEW_CHARS)
    this.store.run(
      `INSERT INTO steps VALUES (?1, ?2, ?3, ?4, ?5, NULL, ?6, ?7, ?8, ?9, ?10, ?11)
       ON CONFLICT DO UPDATE SET status = ?5, decision = iif(status = ?5, decision, NULL),
         tokens_in = ?6, tokens_out = ?7, cache_read = ?8, cache_write = ?9, summary = ?10, detail = ?11`,
      this.run,
      path,
      parent,
      type,
      status,
      usage?.input ?? null,
      usage?.output ?? null,
      usage?.cacheRead ?? null,
      usage?.cacheWrite ?? null,
      summaryText(step, preview),
      JSON.stringify({ input, value }),
    )
  }

  paths(): string[] {
    return this.store.all<{ path: string }>('SELECT path FROM steps WHERE run = ?', this.run).map(({ path }) => path)
  }

  find(path: string): FlowStep | undefined {
    const sql = `SELECT ${SUMMARY}, detail FROM steps WHERE run = ? AND path = ?`
    const row = this.store.get<Row & { detail: string }>(sql, this.run, path)
    return row && stepOf(row)
  }

  /** Whole steps at every depth, in the order in which they began. Pass `next` on to get those that follow. */
  batch(after: number, limit: number): { steps: FlowStep[]; next?: number } {
    const rows = this.store.all<Row & { detail: string; position: number }>(
      `SELECT rowid AS position, ${SUMMARY}, detail FROM steps
       WHERE rowid IN (SELECT rowid FROM steps WHERE run = ? AND rowid > ? ORDER BY rowid LIMIT ?) ORDER BY rowid`,
      this.run,
      after,
      limit,
    )
    const next = rows.length === limit ? rows.at(-1)!.position : undefined
    return { steps: rows.map(({ position: _position, ...row }) => stepOf(row)), next }
  }

  children(parent: string, offset = 0, limit = -1): StepSummary[] {
    const sql = `SELECT ${SUMMARY} FROM steps WHERE run = ? AND parent = ? ORDER BY rowid LIMIT ? OFFSET ?`
    return this.store.all<Row>(sql, this.run, parent, limit, offset).map(row => this.withTotal(summaryOf(row)))
  }

  countChildren(parent: string): number {
    const sql = 'SELECT count(*) AS total FROM steps WHERE run = ? AND parent = ?'
    return this.store.get<{ total: number }>(sql, this.run, parent)!.total
  }

  /** For a Map Agent or a Subflow, the usage of everything in it. */
  withTotal<Step extends Pick<FlowStep, 'path' | 'type' | 'usage'>>(step: Step): Step {
    if (!hasChildren(step)) return step
    // A backslash is the character after the opening bracket.
    const sql = `SELECT ${TOTALS} FROM steps WHERE run = ?1 AND path >= ?2 || '[' AND path < ?2 || '\\'`
    const usage = this.store.get<Usage>(sql, this.run, step.path)
    return totalTokens(usage) > 0 ? { ...step, usage } : step
  }

  usage(): Usage {
    return { ...this.store.get<Usage>(`SELECT ${TOTALS} FROM steps WHERE run = ?`, this.run)! }
  }

  outputs(): Record<string, unknown> {
    const rows = this.store.all<{ path: string; detail: string }>(
      "SELECT path, detail FROM steps WHERE run = ? AND parent = '' AND type = 'output' AND status = 'done' ORDER BY path",
      this.run,
    )
    return Object.fromEntries(rows.map(({ path, detail }) => [path, JSON.parse(detail).value]))
  }

  open(): StepSummary[] {
    return this.store.all<Row>(`SELECT ${SUMMARY} FROM ${OPEN_STEPS}`, this.run).map(summaryOf)
  }

  /** The steps that wait for a person. */
  holds(): StepSummary[] {
    return this.store.all<Row>(`SELECT ${SUMMARY} FROM ${OPEN_STEPS} AND ${IS_HELD}`, this.run).map(summaryOf)
  }

  /** A run that is not over waits for a person when some step does, and no other is at work. */
  openStatus(): 'running' | 'waiting' | 'interrupted' {
    const holds = this.holds()
    if (holds.length === 0 || this.open().filter(step => !hasChildren(step)).length > holds.length) return 'running'
    return holds.some(({ status }) => status === 'interrupted') ? 'interrupted' : 'waiting'
  }

  decide(path: string, decision: Decision): void {
    const sql = `UPDATE steps SET decision = ? WHERE run = ? AND path = ? AND ${IS_OPEN} AND ${IS_HELD}`
    if (this.store.run(sql, JSON.stringify(decision), this.run, path) === 0) {
      throw new WorksError('conflict', `"${path}" is not waiting for a decision. It may have been answered elsewhere.`)
    }
  }

  decision(path: string): Decision | undefined {
    const sql = 'SELECT decision FROM steps WHERE run = ? AND path = ?'
    return JSON.parse(this.store.get<{ decision: string | null }>(sql, this.run, path)?.decision ?? 'null') ?? undefined
  }

  cancelOpen(): void {
    this.store.run(
      `UPDATE steps SET status = 'cancelled', summary = json_set(summary, '$.finishedAt', ?) WHERE run = ? AND ${IS_OPEN}`,
      Date.now(),
      this.run,
    )
  }

  /** Takes over the finished steps of these nodes, items and rounds included. They cost this run nothing. */
  reuse(source: StepStore, nodes: Iterable<string>): void {
    this.store.run(
      `INSERT INTO steps (run, path, parent, type, status, summary, detail)
       SELECT ?, path, parent, type, status,
         json_remove(json_set(summary, '$.startedAt', ?, '$.source', coalesce(summary ->> 'source', 'reused')), '$.finishedAt'),
         detail
       FROM steps WHERE run = ? AND (status IN ('done', 'skipped') OR summary ->> 'handled')
         AND substr(path, 1, instr(path || '[', '[') - 1) IN (SELECT value FROM json_each(?)) ORDER BY rowid`,
      this.run,
      Date.now(),
      source.run,
      JSON.stringify([...nodes]),
    )
  }
}
