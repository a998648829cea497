/** What has been typed into a suite and not saved. It outlives the editor and a reload. */
import type { BenchmarkSuite } from '@dsh-works/core'
import { useStoredState } from '@dsh-works/kit/client'
import type { CaseDraft } from './draft.ts'

export interface Edit {
  draft: CaseDraft
  /** The stored case that it started from. Absent for a new case. */
  replaces?: { caseId: string; revision: string }
}

export type Heading = Pick<BenchmarkSuite, 'name' | 'description'>

export interface Edits {
  /** The key of the case on screen. */
  selected?: string
  cases: Record<string, Edit>
  heading?: { typed: Required<Heading>; was: Heading }
  /** The sample answer, which stays from case to case. */
  answer: string
}

const STORED = 'case:'
export const keyOfCase = (id: string): string => STORED + id
export const caseIdOf = (key: string): string | undefined =>
  key.startsWith(STORED) ? key.slice(STORED.length) : undefined

export const withoutEdit = ({ cases, ...rest }: Edits, key: string): Edits => ({
  ...rest,
  cases: Object.fromEntries(Object.entries(cases).filter(([other]) => other !== key)),
})

export const useEdits = (suiteId: string) =>
  useStoredState<Edits>(`dsh-works:bench:edits:1:${suiteId}`, { cases: {}, answer: '' })

export type SetEdits = ReturnType<typeof useEdits>[1]
