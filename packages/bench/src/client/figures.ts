/** Figures that may be missing. What was not measured reads as a dash, never as zero. */
import { formatCost, formatDuration, formatPercent, formatPoints, type Spend } from '@dsh-works/core'

export const NOT_MEASURED = '—'

export const points = (value: number | null, max: number) => (value === null ? NOT_MEASURED : formatPoints(value, max))
export const percent = (share: number | null) => (share === null ? NOT_MEASURED : formatPercent(share))
export const duration = (ms: number | undefined) => (ms === undefined ? NOT_MEASURED : formatDuration(ms))

/** With answers whose usage the provider did not report, tokens and cost are lower bounds. */
export function spendFigures({ usage, unreported, cost }: Spend) {
  const bound = unreported > 0 ? '≥ ' : ''
  const isReported = Object.values(usage).some(tokens => tokens > 0)
  const tokens = (value: number) => (isReported ? bound + value.toLocaleString('en') : NOT_MEASURED)
  return {
    input: tokens(usage.input + usage.cacheWrite),
    output: tokens(usage.output),
    cacheRead: tokens(usage.cacheRead),
    cost: cost ? bound + formatCost(cost) : NOT_MEASURED,
  }
}
