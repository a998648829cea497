/** The ledger's figures, as people read them. */

export function formatBytes(bytes: number): string {
  const size = Math.abs(bytes)
  const text =
    size < 1_000 ? `${size} B` : size < 999_950 ? `${(size / 1e3).toFixed(1)} KB` : `${(size / 1e6).toFixed(1)} MB`
  return bytes < 0 ? `−${text}` : text
}

/** The time of day for today, and the date too for earlier days. */
export function formatTime(at: number, language: string): string {
  const isToday = new Date(at).toDateString() === new Date().toDateString()
  const parts = isToday ? ({ second: '2-digit' } as const) : ({ month: 'numeric', day: 'numeric' } as const)
  return new Date(at).toLocaleString(language, { hour: '2-digit', minute: '2-digit', hourCycle: 'h23', ...parts })
}

/** Rounded down, so that an answer which missed a threshold never seems to have met it. */
export const formatProbability = (value: number): string => (Math.floor(value * 100 + 1e-9) / 100).toFixed(2)
