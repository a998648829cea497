/** A message to the card's agent, which opens another round in its session. */
import { Button, Failure, useStoredState } from '@dsh-works/kit/client'
import { type Card, useAction } from '../hooks.ts'
import { useCardText } from '../text/card.ts'

export function FollowUp({ card: { id, uid, status } }: { card: Card }) {
  const words = useCardText()
  const [{ text }, setDraft] = useStoredState(`dsh-works:task-board:follow-up:1:${uid}`, { text: '' })
  const sending = useAction('taskBoard/followUp', () => setDraft({ text: '' }))
  return (
    <footer className="dwt-bar">
      <Failure error={sending.error} />
      <textarea
        className="dw-input"
        rows={1}
        aria-label={words.followUp}
        placeholder={status === 'running' ? words.followUpLater : words.followUpNow}
        value={text}
        onChange={({ target }) => setDraft({ text: target.value })}
      />
      <Button disabled={!text.trim()} busy={sending.isPending} onClick={() => sending.mutate({ id, text })}>
        {words.sendFollowUp}
      </Button>
    </footer>
  )
}
