/** A spending cap on the command line. */
import { InvalidArgumentError, Option } from '@commander-js/extra-typings'
import type { ModelTarget, SpendingCap } from '@dsh-works/core'

type MaxCost = { amount: number; currency: string | undefined } | 'none'

export const maxCostOption = () =>
  new Option(
    '--max-cost <amount>',
    'stop once the models and the judge have cost this much, such as 5 or 5USD; or none',
  ).argParser((text): MaxCost => {
    if (text === 'none') return text
    const [, amount, currency] = /^(\d*\.?\d+) ?([A-Z]{3})?$/.exec(text.toUpperCase()) ?? []
    if (Number(amount) > 0) return { amount: Number(amount), currency }
    throw new InvalidArgumentError('Expected an amount above 0, such as 5 or 0.50USD, or none.')
  })

/** A bare amount is in the currency of the prices. Without any price, the host refuses the cap and says why. */
export function capOf(
  maxCost: MaxCost | undefined,
  models: (ModelTarget | null | undefined)[],
): SpendingCap | null | undefined {
  if (maxCost === undefined || maxCost === 'none') return maxCost && null
  const priced = models.find(model => model?.price)
  return { amount: maxCost.amount, currency: maxCost.currency ?? priced?.price?.currency ?? 'USD' }
}
