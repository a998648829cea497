/**
 * One row for each attempt that has got anywhere. A row that is not `done` already holds the error that the attempt
 * ends in if it is cut off there, with whatever was paid for so far:
 *
 * - `pending`: what is left to do has no side effect, or a person has asked for it. It goes on by itself after a crash.
 * - `acting`: a session or a command is running. After a crash it waits for a person.
 *
 * The exception is `answered`: an answer taken from another run, which counts as an attempt still to be made.
 */
import type { BenchmarkResult, CaseFacts, Outcome, Usage } from '@dsh-works/core'
import type { Store } from '@dsh-works/kit/host'
import type { GridFilter, PassCount } from '../api.ts'

export type ResultState = 'done' | 'pending' | 'acting' | 'answered'

/** A row that a run starts with. */
export interface SeededResult {
  position: number
  state: ResultState
  result: BenchmarkResult
}

export interface StoredResult extends CaseFacts {
  state: ResultState
  result: BenchmarkResult
}

const GRID_CONDITIONS: Record<Exclude<GridFilter, 'all'>, string> = {
  failures: "sum(outcome IN ('fail', 'unreadable'))",
  errors: "sum(outcome = 'error')",
  disagreements: "sum(outcome = 'pass') AND sum(outcome IN ('fail', 'unreadable'))",
}

const SAMPLED_USAGES = 200

/** The results of one run. */
export class ResultStore {
  private readonly store: Store
  private readonly run: number

  constructor(store: Store, runKey: number) {
    this.store = store
    this.run = runKey
  }

  save(position: number, result: BenchmarkResult, state: ResultState, jobId: string | null = null): void {
    const { target, repetition, outcome } = result
    const values = [this.run, position, target, repetition, state, outcome, jobId, JSON.stringify(result)]
    this.store.run('REPLACE INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?)', ...values)
  }

  /** The rows of the cases at positions `from` up to but not including `to`. */
  between(from: number, to: number): StoredResult[] {
    const rows = this.store.all<{ position: number; safety: number; state: ResultState; body: string }>(
      `SELECT position, safety, state, results.body FROM results JOIN cases USING (run, position)
       WHERE run = ? AND position >= ? AND position < ? ORDER BY position, target, repetition`,
      this.run,
      from,
      to,
    )
    return rows.map(({ position, safety, state, body }) => ({
      index: position,
      safety: safety === 1,
      state,
      result: JSON.parse(body) as BenchmarkResult,
    }))
  }

  finished(from: number, to: number): BenchmarkResult[] {
    return this.between(from, to).flatMap(({ state, result }) => (state === 'done' ? [result] : []))
  }

  outcomesAt(position: number): { target: number; repetition: number; outcome: Outcome }[] {
    const sql = "SELECT target, repetition, outcome FROM results WHERE run = ? AND position = ? AND state = 'done'"
    return this.store.all(sql, this.run, position)
  }

  /** The positions of the cases that pass a filter and hold `search` in their id, title or prompt. */
  find(filter: GridFilter, search: string): number[] {
    const filtered =
      filter === 'all'
        ? ''
        : `AND position IN (SELECT position FROM results WHERE run = ?1 AND state = 'done'
                            GROUP BY position HAVING ${GRID_CONDITIONS[filter]})`
    const searched = search
      ? "AND instr(lower(concat_ws(char(10), id, body ->> 'title', body ->> 'prompt')), lower(?2))"
      : "AND ?2 = ''"
    const sql = `SELECT position FROM cases WHERE run = ?1 ${filtered} ${searched} ORDER BY position`
    return this.store.all<{ position: number }>(sql, this.run, search).map(row => row.position)
  }

  /** By position, for the cases on which a target has any graded result. */
  passCounts(target: number): Map<number, PassCount> {
    const rows = this.store.all<PassCount & { position: number }>(
      `SELECT position, sum(outcome = 'pass') AS passed, count(*) AS graded FROM results
       WHERE run = ? AND target = ? AND state = 'done' AND outcome NOT IN ('error', 'skipped') GROUP BY position`,
      this.run,
      target,
    )
    return new Map(rows.map(({ position, passed, graded }) => [position, { passed, graded }]))
  }

  /** What a target, or its judge, used in its first repetitions: of the cases with these digests, or else of the first cases. */
  usages(field: 'usage' | 'judgeUsage', target: number, digests?: readonly string[]) {
    const rows = this.store.all<{ digest: string; isSession: number; usage: string }>(
      `SELECT digest, cases.body -> 'agent' IS NOT NULL AS isSession, results.body -> ?3 AS usage
       FROM cases CROSS JOIN results USING (run, position)
       WHERE run = ?1 AND ${digests ? 'digest IN (SELECT value FROM json_each(?4))' : 'position < ?4'}
       AND target = ?2 AND repetition <= 3 AND outcome <> 'error' AND usage IS NOT NULL`,
      this.run,
      target,
      field,
      digests ? JSON.stringify(digests) : SAMPLED_USAGES,
    )
    return rows.map(({ digest, isSession, usage }) => ({
      digest,
      isSession: isSession === 1,
      usage: JSON.parse(usage) as Usage,
    }))
  }

  actingJobs(): string[] {
    const rows = this.store.all<{ job: string }>("SELECT job FROM results WHERE run = ? AND state = 'acting'", this.run)
    return rows.map(row => row.job)
  }

  /** Lets the errors in rows of this state stand. */
  settle(state: ResultState): void {
    this.store.run("UPDATE results SET state = 'done', job = NULL WHERE run = ? AND state = ?", this.run, state)
  }

  /** Marks errors to be made again, and gives their number. */
  reopen(which: 'errors' | 'interrupted'): number {
    return this.store.run(
      `UPDATE results SET state = 'pending' WHERE run = ? AND state = 'done' AND outcome = 'error'
       AND (? = 'errors' OR body ->> '$.error.source' = 'interrupted')`,
      this.run,
      which,
    )
  }
}
