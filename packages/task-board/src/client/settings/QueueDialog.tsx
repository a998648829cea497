/** How much the queue starts. */
import { TASK_LIMITS } from '@dsh-works/core'
import { Button, Dialog, Failure, TextField } from '@dsh-works/kit/client'
import { useState } from 'react'
import type { QueueSettings } from '../../api.ts'
import { useAction } from '../hooks.ts'
import { useBoardText } from '../text/board.ts'
import { useText } from '../text/common.ts'
import { wholeNumber } from './numbers.ts'

export function QueueDialog({ settings, onClose }: { settings: QueueSettings; onClose(): void }) {
  const t = useText()
  const words = useBoardText()
  const [running, setRunning] = useState(String(settings.maxRunning))
  const [review, setReview] = useState(String(settings.maxReview ?? ''))
  const saving = useAction('taskBoard/configure', onClose)
  const maxRunning = wholeNumber(running, 1, TASK_LIMITS.running)
  const maxReview = wholeNumber(review, 1, TASK_LIMITS.review)
  const isReviewWrong = review.trim() !== '' && !maxReview
  const save = (
    <Button
      variant="primary"
      disabled={!maxRunning || isReviewWrong}
      busy={saving.isPending}
      onClick={() => saving.mutate({ maxRunning, maxReview })}
    >
      {t.save}
    </Button>
  )
  return (
    <Dialog size="small" title={words.queue} onClose={onClose} actions={save}>
      <TextField
        label={words.maxRunning}
        inputMode="numeric"
        value={running}
        problem={!maxRunning && t.between(1, TASK_LIMITS.running)}
        onChange={setRunning}
      />
      <TextField
        label={words.maxReview}
        hint={words.maxReviewHint}
        inputMode="numeric"
        value={review}
        problem={isReviewWrong && t.between(1, TASK_LIMITS.review)}
        onChange={setReview}
      />
      <Failure error={saving.error} />
    </Dialog>
  )
}
