/** Counts every answer against a run's spending cap, even one that a retry later replaces. */
import { type BenchmarkRun, costOf, type ModelTarget, reachesCap, type RunNotice } from '@dsh-works/core'
import type { ModelAnswer } from '@dsh-works/kit/host'
import type { RunStore } from './run-store.ts'

export class Budget {
  private readonly run: BenchmarkRun
  private readonly runs: RunStore
  private spent: number
  private isUnknown = false
  private isClosed = false

  constructor(run: BenchmarkRun, runs: RunStore) {
    this.run = run
    this.runs = runs
    this.spent = run.spent ?? 0
  }

  charge({ price }: ModelTarget, answer: ModelAnswer | undefined): void {
    if (!this.run.spendingCap || !price || !answer) return
    if (answer.usage) {
      this.spent += costOf(answer.usage, price)
      this.runs.saveSpent(this.run.id, this.spent)
    } else if (!answer.failure && price.input + price.output > 0) this.isUnknown = true
  }

  /** Whether another attempt may start. The first refusal is noted on the run. Those under way are paid for, and finish. */
  admits(): boolean {
    const { id, spendingCap } = this.run
    if (!spendingCap || !(this.isUnknown || reachesCap(this.spent, spendingCap.amount))) return true
    const notice: RunNotice = this.isUnknown ? 'spending-unknown' : 'spending-cap-reached'
    if (!this.isClosed)
      this.runs.update(id, ({ run }) => ({ run: { ...run, notices: [...new Set([...run.notices, notice])] } }))
    this.isClosed = true
    return false
  }
}
