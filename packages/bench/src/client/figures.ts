/** Figures that may be missing. What was not measured reads as a dash, never as zero. */
import { formatDuration, formatPercent, formatPoints } from '@dsh-works/core'

export const NOT_MEASURED = '—'

export const points = (value: number | null, max: number) => (value === null ? NOT_MEASURED : formatPoints(value, max))
export const percent = (share: number | null) => (share === null ? NOT_MEASURED : formatPercent(share))
export const duration = (ms: number | undefined) => (ms === undefined ? NOT_MEASURED : formatDuration(ms))
