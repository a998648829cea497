/** The stages in order, under the request that began each turn. */
import type { KeyboardEvent } from 'react'
import type { StageMap } from '../../api.ts'
import { useStageText } from '../text/stages.ts'

interface StageListProps {
  stages: StageMap['stages']
  /** The first step of the chosen stage. */
  chosen: number
  onChoose(start: number): void
}

function followArrow(event: KeyboardEvent<HTMLElement>): void {
  const item = event.currentTarget.closest('li')!
  const next = { ArrowUp: item.previousElementSibling, ArrowDown: item.nextElementSibling }[event.key]?.querySelector(
    'button',
  )
  if (!next) return
  event.preventDefault()
  next.focus()
  next.click()
}

export function StageList({ stages, chosen, onChoose }: StageListProps) {
  const t = useStageText()
  return (
    <ol className="dwj-stage-list" aria-label={t.stages}>
      {stages.map(({ kind, start, count, title, request }) => (
        <li key={start}>
          {request && <p className="dwj-request dw-ellipsis">{request}</p>}
          <button
            type="button"
            data-kind={kind}
            aria-current={start === chosen}
            tabIndex={start === chosen ? 0 : -1}
            onClick={() => onChoose(start)}
            onKeyDown={followArrow}
          >
            <strong>{t.kinds[kind ?? 'none']}</strong>
            <small>{t.stepRange(start + 1, start + count)}</small>
            <small className="dw-ellipsis">{title}</small>
          </button>
        </li>
      ))}
    </ol>
  )
}
