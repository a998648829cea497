/** A card's main view: how it stands, what was asked, and what came of it. */
import type { TaskImage } from '@dsh-works/core'
import { Button, Dialog, Failure, Notice } from '@dsh-works/kit/client'
import { type ReactNode, useState } from 'react'
import { type Card, useAction, useApi } from '../hooks.ts'
import { Picture } from '../parts.tsx'
import { Changes } from '../review/Changes.tsx'
import type { Review } from '../review/draft.ts'
import { useCardText } from '../text/card.ts'
import { useText } from '../text/common.ts'
import { CheckResult } from './History.tsx'

function Section({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section className="dwt-section">
      <h2>{title}</h2>
      {children}
    </section>
  )
}

function Conflict({ card: { id, branch } }: { card: Card }) {
  const words = useCardText()
  const resolving = useAction('taskBoard/resolve')
  return (
    <Notice tone="error">
      <strong>{words.conflictWith(branch!.base)}</strong>
      <p>
        <code>{branch!.conflicts!.join(', ')}</code>
      </p>
      <p>{words.checkoutUntouched}</p>
      <Button small variant="primary" busy={resolving.isPending} onClick={() => resolving.mutate({ id })}>
        {words.resolve}
      </Button>
      <Failure error={resolving.error} />
    </Notice>
  )
}

function Standing({ card }: { card: Card }) {
  const t = useText()
  const words = useCardText()
  const { progress, failure, status, messages } = card
  return (
    <>
      {progress && (
        <Notice tone={progress.waitingFor ? 'warning' : 'info'}>
          <strong>{progress.waitingFor ? t.waiting[progress.waitingFor] : t.phases[progress.phase]}</strong>
          <p>{progress.activity}</p>
          {progress.waitingFor && <p>{card.flow ? words.answerInFlow : words.answerInSession}</p>}
        </Notice>
      )}
      {failure && (
        <Notice tone={failure.code === 'stopped' ? 'neutral' : 'error'}>
          <strong>{t.failures[failure.code]}</strong>
          <p className="dwt-text">
            {failure.code === 'stopped' || failure.code === 'interrupted'
              ? words.cutOff[failure.code]
              : failure.message}
          </p>
        </Notice>
      )}
      {card.branch?.conflicts && (status === 'review' || status === 'completed') && !card.archived && (
        <Conflict card={card} />
      )}
      {messages.length > 0 && (
        <Notice>
          <strong>{words.unheard}</strong>
          <p className="dwt-text">{messages.map(({ text }) => text).join('\n\n')}</p>
        </Notice>
      )}
    </>
  )
}

function Images({ images }: { images: TaskImage[] }) {
  const [large, setLarge] = useState<TaskImage>()
  return (
    <div className="dwt-images">
      {images.map(image => (
        <button key={image.id} type="button" onClick={() => setLarge(image)}>
          <Picture image={image} />
        </button>
      ))}
      {large && (
        <Dialog size="large" title={large.name} onClose={() => setLarge(undefined)}>
          <Picture image={large} />
        </Dialog>
      )}
    </div>
  )
}

function Criteria({ card: { id, criteria, met }, canTick }: { card: Card; canTick: boolean }) {
  // A box answers at once, and the card follows.
  const [ticked, setTicked] = useState({ since: met, met })
  const now = ticked.since === met ? ticked.met : met
  const tick = useAction('taskBoard/tick')
  function set(criterion: string, isMet: boolean): void {
    setTicked({ since: met, met: isMet ? [...now, criterion] : now.filter(each => each !== criterion) })
    tick.mutate({ id, criterion, met: isMet }, { onError: () => setTicked({ since: met, met }) })
  }
  return (
    <>
      {criteria.map(criterion => (
        <label key={criterion} className="dwt-tick">
          <input
            type="checkbox"
            checked={now.includes(criterion)}
            disabled={!canTick}
            onChange={({ target }) => set(criterion, target.checked)}
          />
          {criterion}
        </label>
      ))}
      <Failure error={tick.error} />
    </>
  )
}

/** `review` is given while the card can be approved or rejected. */
export function Overview({ card, review }: { card: Card; review?: Review }) {
  const t = useText()
  const words = useCardText()
  const { id, prompt, images, criteria, check, branch, progress } = card
  const answers = useApi('taskBoard/rounds', { id, limit: 1 }).data?.items[0]?.answers ?? []
  return (
    <div className="dwt-overview">
      <Standing card={card} />
      <Section title={t.requirements}>
        {prompt.trim() ? <p className="dwt-text">{prompt}</p> : <small>{words.noRequirements}</small>}
        {images.length > 0 && <Images images={images} />}
      </Section>
      {criteria.length > 0 && (
        <Section title={t.criteria}>
          <Criteria card={card} canTick={review !== undefined || card.kind === 'manual'} />
        </Section>
      )}
      {answers.length > 0 && !progress && (
        <Section title={words.answer}>
          <p className="dwt-text">{answers.join('\n\n')}</p>
        </Section>
      )}
      {check && progress?.phase !== 'check' && <CheckResult check={check} isOpen={check.outcome !== 'passed'} />}
      {branch?.diff && !progress && <Changes id={id} diff={branch.diff} review={review} />}
      {review && branch?.extras?.length ? (
        <Notice>
          {words.extras} <code>{branch.extras.join(', ')}</code>
        </Notice>
      ) : null}
      {review && !branch && card.kind === 'agent' && <Notice>{words.noDiff}</Notice>}
    </div>
  )
}
