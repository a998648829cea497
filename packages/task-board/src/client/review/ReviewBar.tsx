/** The reviewer's verdict: approve, or reject with feedback. */
import { Button, Failure } from '@dsh-works/kit/client'
import { type Card, useAction } from '../hooks.ts'
import { useCardText } from '../text/card.ts'
import { useText } from '../text/common.ts'
import type { Review } from './draft.ts'

export function ReviewBar({ card, review }: { card: Card; review: Review }) {
  const t = useText()
  const words = useCardText()
  const approval = useAction('taskBoard/approve')
  const rejection = useAction('taskBoard/reject')
  const { id, branch } = card
  const { feedback, written: comments } = review
  const hasChanges = Boolean(branch?.diff?.files)
  const approve = (merge: boolean) => ({
    busy: approval.isPending && approval.variables.merge === merge,
    onClick: () => approval.mutate({ id, merge, head: branch?.diff?.head }),
  })
  return (
    <footer className="dwt-bar">
      <Failure error={rejection.error ?? (branch?.conflicts ? null : approval.error)} />
      <textarea
        className="dw-input"
        rows={1}
        aria-label={words.feedback}
        placeholder={words.feedbackHint}
        value={feedback}
        onChange={({ target }) => review.setFeedback(target.value)}
      />
      <Button
        disabled={card.kind === 'agent' && !feedback.trim() && comments.length === 0}
        busy={rejection.isPending}
        onClick={() => rejection.mutate({ id, feedback, comments })}
      >
        {words.reject(comments.length)}
      </Button>
      {hasChanges && <Button {...approve(false)}>{words.approveOnly}</Button>}
      <Button variant="primary" icon="check" {...approve(true)}>
        {hasChanges ? t.approveAndMerge : words.approve}
      </Button>
    </footer>
  )
}
