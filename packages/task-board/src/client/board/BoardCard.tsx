/** One card in its column. */
import { TASK_STATUSES } from '@dsh-works/core'
import { Badge, IconButton } from '@dsh-works/kit/client'
import { type KeyboardEvent, useEffect, useRef, useState } from 'react'
import type { CardFace } from '../../api.ts'
import { folderName } from '../../domain/text.ts'
import { isUnmerged } from '../../domain/transitions.ts'
import { CheckBadge, LineCounts } from '../parts.tsx'
import { useBoardText } from '../text/board.ts'
import { useText } from '../text/common.ts'
import { type Moves, refusalOf } from './moves.ts'

const SHOWN_BLOCKERS = 3
const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 }

/** The top card of the nearest column on that side that has one. */
function focusBeside(from: HTMLElement, step: number): void {
  const beside = (column: Element | null) => (step < 0 ? column?.previousElementSibling : column?.nextElementSibling)
  for (let column = beside(from.closest('.dwt-column')); column; column = beside(column)) {
    const card = column.querySelector<HTMLElement>('.dwt-card-title')
    if (card) return card.focus()
  }
}

function Signs({ card }: { card: CardFace }) {
  const t = useText()
  const { queued, blockers, branch, check, progress, failure, status } = card
  return (
    <div className="dwt-signs">
      {queued && <Badge tone="info">{t.queued}</Badge>}
      {blockers.slice(0, SHOWN_BLOCKERS).map(({ id, state }) => (
        <Badge key={id} tone={state === 'open' ? 'neutral' : 'warning'}>
          {t.waitsFor(id)}
          {state !== 'open' && ` · ${t.prerequisiteStates[state]}`}
        </Badge>
      ))}
      {blockers.length > SHOWN_BLOCKERS && <Badge>+{blockers.length - SHOWN_BLOCKERS}</Badge>}
      {progress?.waitingFor && <Badge tone="warning">{t.waiting[progress.waitingFor]}</Badge>}
      {failure && <Badge tone={failure.code === 'stopped' ? 'neutral' : 'error'}>{t.failures[failure.code]}</Badge>}
      {status === 'review' && branch?.conflicts && <Badge tone="error">{t.conflict}</Badge>}
      {status === 'completed' &&
        branch &&
        (isUnmerged(card) ? <Badge tone="warning">{t.notMerged}</Badge> : <Badge tone="success">{t.merged}</Badge>)}
      {status === 'review' && check && <CheckBadge outcome={check.outcome} />}
      {branch?.diff &&
        !progress &&
        (branch.diff.files > 0 ? <LineCounts {...branch.diff} /> : status === 'review' && <Badge>{t.noChanges}</Badge>)}
    </div>
  )
}

export function BoardCard({ card, moves }: { card: CardFace; moves: Moves }) {
  const t = useText()
  const words = useBoardText()
  const { id, kind, status, progress, failure, cwd, rounds } = card
  const title = useRef<HTMLButtonElement>(null)
  const [claimFocus] = useState(() => moves.claimFocus)
  useEffect(() => void (claimFocus(id) && title.current!.focus()), [id, claimFocus])

  function onKeyDown(event: KeyboardEvent<HTMLElement>): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return
    const step = STEPS[event.key]
    const index = step && event.shiftKey ? TASK_STATUSES.indexOf(status) + step : Number(event.key) - 1
    const to = TASK_STATUSES[index]
    if (to) moves.move(card, to)
    else if (step && !event.shiftKey) focusBeside(event.currentTarget, step)
    if (to || step) event.preventDefault()
  }

  const canStart = kind === 'agent' && !card.queued && !refusalOf(card, 'running')
  const isTold = failure && failure.code !== 'stopped' && failure.code !== 'interrupted'
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- the title's keys make the same moves
    <article
      className="dwt-card"
      draggable
      data-dragged={moves.dragged?.id === id}
      onDragStart={({ dataTransfer }) => {
        dataTransfer.setData('text/plain', `#${id} ${card.title}`)
        dataTransfer.effectAllowed = 'move'
        moves.setDragged(card)
      }}
      onDragEnd={() => moves.setDragged(undefined)}
    >
      <button
        ref={title}
        type="button"
        className="dwt-card-title"
        aria-describedby="dwt-keys"
        onClick={() => moves.open(id)}
        onKeyDown={onKeyDown}
      >
        {card.title}
      </button>
      <Signs card={card} />
      {progress && (
        <small className="dwt-doing">
          {!progress.waitingFor && <span className="dw-spinner" />}
          <span>{(progress.phase === 'agent' && progress.activity) || t.phases[progress.phase]}</span>
        </small>
      )}
      {isTold && (
        <small className="dwt-doing">
          <span>{failure.message}</span>
        </small>
      )}
      <footer>
        <small className="dw-ellipsis dw-grow">
          {[`#${id}`, kind === 'manual' && t.kinds.manual, rounds > 1 && t.round(rounds), cwd && folderName(cwd)]
            .filter(Boolean)
            .join(' · ')}
        </small>
        {canStart && (
          <IconButton
            icon={status === 'failed' ? 'retry' : 'play'}
            label={words.startCard(id)}
            onClick={() => moves.move(card, 'running')}
          />
        )}
      </footer>
    </article>
  )
}
