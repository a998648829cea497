/** An estimate as people read it: to two digits, and never without a sign that it is one. */
import type { EstimateBasis, EstimateLine, Range, RunEstimate } from '../../api.ts'
import { NONE } from './verdict-words.ts'

export function formatRange({ low, high }: Range): string {
  const [from, to] = [low, high].map(value => value.toLocaleString('en', { maximumSignificantDigits: 2 }))
  return from === to ? `≈ ${from}` : `≈ ${from}–${to}`
}

export const linesOf = ({ targets, judge }: RunEstimate): EstimateLine[] => (judge ? [...targets, judge] : targets)

export const sumOfRanges = (ranges: readonly Range[]): Range =>
  ranges.reduce((sum, { low, high }) => ({ low: sum.low + low, high: sum.high + high }), { low: 0, high: 0 })

/** One sum for each currency. Undefined when something has no price, since part of a cost would pass for the whole. */
export function estimatedCost(lines: readonly EstimateLine[]): string | undefined {
  const costs = lines.flatMap(({ cost }) => cost ?? [])
  if (costs.length < lines.length) return undefined
  const byCurrency = Map.groupBy(costs, ({ currency }) => currency)
  return Array.from(byCurrency, ([currency, ranges]) => `${formatRange(sumOfRanges(ranges))} ${currency}`).join(' and ')
}

/** Calls, sessions, input tokens, output tokens and cost. */
export const estimateCells = (lines: readonly EstimateLine[]): string[] => [
  ...(['calls', 'sessions'] as const).map(work =>
    lines.reduce((sum, line) => sum + line[work], 0).toLocaleString('en'),
  ),
  ...(['inputTokens', 'outputTokens'] as const).map(tokens =>
    formatRange(sumOfRanges(lines.map(line => line[tokens]))),
  ),
  estimatedCost(lines) ?? NONE,
]

const BASES: Record<EstimateBasis, string> = {
  'same-cases': 'earlier runs of these cases',
  'other-cases': 'earlier runs of other cases',
  guess: 'a guess, with no earlier run',
}

export function estimateTable(estimate: RunEstimate): string[][] {
  const lines = linesOf(estimate)
  const nameOf = (line: EstimateLine) => (line === estimate.judge ? `Judge: ${line.label}` : line.label)
  return [
    ['Target', 'Calls', 'Sessions', 'Input tokens', 'Output tokens', 'Cost', 'Rests on'],
    ...lines.map(line => [nameOf(line), ...estimateCells([line]), BASES[line.basis]]),
    ...(lines.length > 1 ? [['In all', ...estimateCells(lines), '']] : []),
  ]
}
