/** Figures as people read them. Rounding never makes a nearly perfect score perfect, or a small cost nothing. */

/** With one decimal. A value strictly between 0 and `max` is never shown as either. */
export function formatPoints(value: number, max: number): string {
  const exact = Number(value.toFixed(9))
  return (exact > 0 && exact < max ? Math.min(Math.max(exact, 0.1), max - 0.1) : exact).toFixed(1)
}

export const formatPercent = (share: number): string => `${formatPoints(share * 100, 100)}%`

export function formatDuration(ms: number): string {
  if (ms < 999.5) return `${ms < 1 ? '<1' : Math.round(ms)} ms`
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)} s`
  const seconds = Math.round(ms / 1000)
  return `${Math.floor(seconds / 60)} min ${seconds % 60} s`
}

export function formatCost({ amount, currency }: { amount: number; currency: string }): string {
  const digits =
    amount > 0 && amount < 1 ? { maximumSignificantDigits: 3 } : { minimumFractionDigits: 2, maximumFractionDigits: 2 }
  return `${amount.toLocaleString('en', digits)} ${currency}`
}
