/** What every reader of a person's file shares: clean text, a limit on nesting, and how a fault is worded. */
import { WorksError } from '@dsh-works/core'

export const MAX_NESTING = 64

export const refusal = (where: string, cause: string): WorksError => new WorksError('invalid', `${where}: ${cause}`)

export const countLineFeeds = (text: string): number => (text.includes('\n') ? text.split('\n').length - 1 : 0)

/** Without byte-order marks, which joined files keep at each seam, and with line feeds alone. */
export const normalised = (saved: string): string => saved.replace(/^\uFEFF+/gm, '').replace(/\r\n?/g, '\n')

/** Data copied from a chat comes in a Markdown fence. Its first line stays, empty, so that line numbers hold. */
export function unfenced(text: string): string {
  const trimmed = text.trimEnd()
  return text.startsWith('```') && trimmed.endsWith('\n```') ? trimmed.slice(text.indexOf('\n'), -3) : text
}

/** Never descends further than `levels`, so no depth of input can overflow the stack. */
export const nestsDeeperThan = (levels: number, value: unknown): boolean =>
  typeof value === 'object' &&
  value !== null &&
  (levels === 0 || Object.values(value).some(child => nestsDeeperThan(levels - 1, child)))

/** Call this before anything recursive reads a value that came from a file. */
export function assertShallow(value: unknown, source: string): void {
  if (nestsDeeperThan(MAX_NESTING, value)) {
    throw new WorksError('invalid', `${source} is nested more than ${MAX_NESTING} levels deep.`)
  }
}
