/** One column. While a card is dragged over it, it says whether it takes the card, and if not, why. */
import type { TaskStatus } from '@dsh-works/core'
import { count, PagedList } from '@dsh-works/kit/client'
import { useQuery } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import type { CardFilter } from '../../api.ts'
import { useQueryOf } from '../hooks.ts'
import { STATUS_TONES } from '../parts.tsx'
import { useBoardText } from '../text/board.ts'
import { useText } from '../text/common.ts'
import { BoardCard } from './BoardCard.tsx'
import { type Moves, refusalOf } from './moves.ts'

interface ColumnProps {
  status: TaskStatus
  filter: CardFilter
  /** Of all its cards, whatever the filter. */
  total?: number
  note?: ReactNode
  moves: Moves
}

export function Column({ status, filter, total, note, moves }: ColumnProps) {
  const t = useText()
  const words = useBoardText()
  const queryOf = useQueryOf()
  const [isOver, setOver] = useState(false)
  const isFiltered = filter.search !== '' || filter.only !== 'all' || filter.cwd !== undefined
  const matching = useQuery({ ...queryOf('taskBoard/column', { ...filter, status, limit: 1 }), enabled: isFiltered })
  const shown = isFiltered ? matching.data?.total : total
  const dragged = moves.dragged?.status === status ? undefined : moves.dragged
  const refusal = dragged && refusalOf(dragged, status)
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- a card's keys make the same moves
    <section
      className="dwt-column"
      aria-label={t.statuses[status]}
      data-drop={dragged && (refusal ? 'refused' : isOver ? 'over' : 'open')}
      onDragOver={event => {
        if (!dragged) return
        event.preventDefault()
        setOver(true)
      }}
      onDragLeave={() => setOver(false)}
      onDrop={event => {
        event.preventDefault()
        setOver(false)
        moves.setDragged(undefined)
        if (dragged) moves.move(dragged, status)
      }}
    >
      <h2 data-tone={STATUS_TONES[status]}>
        {t.statuses[status]}
        <small>{shown !== undefined && count(shown)}</small>
      </h2>
      {note && <small className="dwt-column-note">{note}</small>}
      {refusal && isOver && <small className="dwt-refusal">{words.refusals[refusal]}</small>}
      <PagedList
        label={t.statuses[status]}
        page={range => queryOf('taskBoard/column', { ...filter, status, ...range })}
        rowHeight={88}
        empty={<small className="dwt-column-empty">{isFiltered ? words.noMatch : words.emptyColumns[status]}</small>}
      >
        {card => <BoardCard key={card.id} card={card} moves={moves} />}
      </PagedList>
    </section>
  )
}
