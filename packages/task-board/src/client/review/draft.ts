/** What a reviewer has written about a round, and not yet sent. It outlives a reload. */
import type { TaskCard } from '@dsh-works/core'
import { useStoredState } from '@dsh-works/kit/client'
import { useCallback } from 'react'
import type { LineComment } from '../../api.ts'

type Place = Pick<LineComment, 'path' | 'line' | 'side'>

export const keyOf = ({ path, line, side }: Place): string => `${side} ${line} ${path}`

/** Its component must be keyed by the card's round. */
export function useReviewDraft({ uid, rounds }: TaskCard) {
  const [draft, setDraft] = useStoredState(`dsh-works:task-board:review:1:${uid}:${rounds}`, {
    feedback: '',
    comments: {} as Record<string, LineComment>,
  })
  /** Never replaces what was written. It keeps its identity, so that typing does not redraw the diff. */
  const addComment = useCallback(
    (comment: LineComment) => setDraft(now => ({ ...now, comments: { [keyOf(comment)]: comment, ...now.comments } })),
    [setDraft],
  )
  return {
    ...draft,
    addComment,
    /** The comments that say something, in the order of the diff. */
    written: Object.values(draft.comments)
      .filter(({ text }) => text.trim())
      .sort((a, b) => a.path.localeCompare(b.path) || a.line - b.line),
    setFeedback: (feedback: string) => setDraft(now => ({ ...now, feedback })),
    setComment: (comment: LineComment) =>
      setDraft(now => ({ ...now, comments: { ...now.comments, [keyOf(comment)]: comment } })),
    removeComment: (place: Place) =>
      setDraft(({ comments: { [keyOf(place)]: _removed, ...comments }, feedback }) => ({ feedback, comments })),
  }
}

export type Review = ReturnType<typeof useReviewDraft>
