/** Small rules about text that both halves of the board share. */
import { foldText } from '@dsh-works/core'

export const folderName = (path: string): string => path.split(/[\\/]/).findLast(Boolean) ?? path

/** The start of a text on one line, never cut inside a character. */
export function oneLine(text: string, length: number): string {
  const line = text.trim().replace(/\s+/g, ' ')
  return line.length > length ? `${line.slice(0, length).replace(/\p{Surrogate}$/u, '')}…` : line
}

/** A part of a branch's or folder's name. */
export const slugOf = (text: string): string =>
  (foldText(text).match(/[a-z\d]+/g) ?? []).join('-').slice(0, 40).replace(/-$/, '')

const SHOWN_NAMES = 10

export const someOf = (names: readonly string[]): string =>
  names.slice(0, SHOWN_NAMES).join(', ') + (names.length > SHOWN_NAMES ? ` and ${names.length - SHOWN_NAMES} more` : '')
