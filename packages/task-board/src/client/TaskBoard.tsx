/** The page: the board, or one card. */
import { useStoredState } from '@dsh-works/kit/client'
import { useState } from 'react'
import { BoardView } from './board/BoardView.tsx'
import { CardPage } from './card/CardPage.tsx'

export function TaskBoard() {
  const [{ id }, go] = useStoredState<{ id?: string }>('dsh-works:task-board:location:1', {})
  const [lastOpened, setLastOpened] = useState<string>()
  if (id === undefined) return <BoardView returnTo={lastOpened} onOpen={next => go({ id: next })} />
  const back = () => {
    setLastOpened(id)
    go({})
  }
  return <CardPage key={id} id={id} onOpen={next => go({ id: next })} onBack={back} />
}
