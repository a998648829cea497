/** What a feature concluded. The ledger stores the code and its values, and each language has its own words for them. */

/** These change the session when the feature is On. */
export const ACTIONS = [
  'shortlisted',
  'ranked',
  'drift-reminder',
  'another-attempt',
  'completion-refused',
  'goal-paused',
  'rule-reminder',
  'to-next-step',
  'to-later-turn',
  'corrected',
  'conflict-reported',
  'folded',
  'granted',
  'staged',
] as const

/** These leave it as it was. */
export const REASONS = [
  'no-answer',
  'unsure',
  'too-late',
  'same-shortlist',
  'no-preference',
  'on-track',
  'complete',
  'needs-user',
  'attempts-used',
  'progress',
  'no-progress',
  'no-conflict',
  'right-queue',
  'nothing-replaced',
  'little-to-fold',
  'destructive',
  'own-script',
  'not-your-words',
  'you-answered',
  'not-clear-yes',
  'error',
] as const

export type NoteCode = (typeof ACTIONS)[number] | (typeof REASONS)[number]

export interface Note {
  code: NoteCode
  count?: number
  of?: number
  /** What it was about: a command, a rule, a message. */
  subject?: string
}

export const isAction = ({ code }: Note): boolean => (ACTIONS as readonly string[]).includes(code)

export const FAILURES = [
  'no-key',
  'timeout',
  'unreachable',
  'rejected',
  'refused',
  'malformed',
  'paused',
  'withheld',
  'cancelled',
] as const
export type FailureKind = (typeof FAILURES)[number]
