/** The rules of a spending cap. */
import { WorksError } from '../errors.ts'
import { formatCost } from '../format.ts'
import { modelName } from '../model-names.ts'
import type { BenchmarkRun } from './run.ts'

type Payer = Pick<BenchmarkRun, 'targets' | 'judge' | 'rescoredFrom' | 'spendingCap'>

/** The models that a run calls. */
export const calledModels = ({ targets, judge, rescoredFrom }: Payer) => [
  ...(rescoredFrom ? [] : targets),
  ...(judge ? [judge] : []),
]

/** A cap that could not count some calls would promise what it cannot hold. */
export function assertCappable(run: Payer): void {
  const { spendingCap } = run
  if (!spendingCap) return
  for (const model of calledModels(run)) {
    const name = `${model === run.judge ? 'the judge ' : ''}${model.label ?? modelName(model)}`
    if (!model.price) throw new WorksError('invalid', `A spending cap needs every model's price, and ${name} has none.`)
    if (model.price.currency !== spendingCap.currency) {
      const clash = `The cap is in ${spendingCap.currency}, but ${name} is priced in ${model.price.currency}.`
      throw new WorksError('invalid', `${clash} Give every price in one currency.`)
    }
  }
}

/** Sums of many small costs may fall short of an equal cap by a rounding error. */
export const reachesCap = (spent: number, cap: number): boolean => spent >= cap * (1 - 1e-9)

/** The run as it goes on: under its own cap, a new one, or with `null` none. */
export function underCap(run: BenchmarkRun, wanted: BenchmarkRun['spendingCap'] | null): BenchmarkRun {
  const spendingCap = wanted === null ? undefined : (wanted ?? run.spendingCap)
  const notices = run.notices.filter(notice => notice !== 'spending-cap-reached' && notice !== 'spending-unknown')
  if (!spendingCap) return { ...run, spendingCap, spent: undefined, notices }
  assertCappable({ ...run, spendingCap })
  const stored = [run.judgeSpend, ...(run.rescoredFrom ? [] : run.scores.map(({ spend }) => spend))]
  const spent = run.spent ?? stored.reduce((sum, spend) => sum + (spend?.cost?.amount ?? 0), 0)
  if (reachesCap(spent, spendingCap.amount)) {
    throw new WorksError(
      'conflict',
      `The run has spent ${formatCost({ ...spendingCap, amount: spent })}. Give it a higher cap.`,
    )
  }
  return { ...run, spendingCap, spent, notices }
}
