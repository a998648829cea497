/** Moving a card by drag or by key. The rules are asked first, so that a refusal needs no request and is in the user's language. */
import { messageOf, type TaskStatus } from '@dsh-works/core'
import { useToast } from '@dsh-works/kit/client'
import { useRef, useState } from 'react'
import type { CardFace } from '../../api.ts'
import { type Refusal, transition } from '../../domain/transitions.ts'
import { useCall } from '../hooks.ts'
import { useBoardText } from '../text/board.ts'

export interface Moves {
  dragged?: CardFace
  setDragged(card?: CardFace): void
  move(card: CardFace, to: TaskStatus): void
  open(id: string): void
  /** True once, for the card that was last moved or opened: it takes the focus when it next appears. */
  claimFocus(id: string): boolean
}

export function refusalOf(card: CardFace, to: TaskStatus): Refusal | undefined {
  const move = transition({ ...card, isBlocked: card.blockers.length > 0 }, { to })
  return typeof move === 'string' ? move : undefined
}

/** A move that would merge waits in `merging` for a second word: one slip of the hand must not change a branch. */
export function useMoves(open: (id: string) => void, returnTo: string | undefined) {
  const t = useBoardText()
  const call = useCall()
  const toast = useToast()
  const [dragged, setDragged] = useState<CardFace>()
  const [merging, setMerging] = useState<CardFace>()
  const focusNext = useRef(returnTo)

  function move(card: CardFace, to: TaskStatus): void {
    const refusal = refusalOf(card, to)
    if (refusal) return toast({ text: t.refusals[refusal] })
    focusNext.current = card.id
    if (to === 'completed' && card.branch?.diff?.files) return setMerging(card)
    call('taskBoard/move', { id: card.id, to }).catch((error: unknown) =>
      toast({ text: messageOf(error), sticky: true }),
    )
  }

  function claimFocus(id: string): boolean {
    if (focusNext.current !== id) return false
    focusNext.current = undefined
    // A card may arrive long after its move, when the person is busy elsewhere.
    return !document.activeElement?.closest('input, select, dialog')
  }

  const moves: Moves = { dragged, setDragged, move, open, claimFocus }
  return { moves, merging, endMerging: () => setMerging(undefined) }
}
