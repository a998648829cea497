/** How the flow's latest run stands, and what can be done about it. */
import { isFlowRunOver } from '@dsh-works/core'
import { Button } from '@dsh-works/kit/client'
import type { RunState } from '../../api.ts'
import type { Overlay } from '../canvas/NodeCard.tsx'
import { StatusBadge } from '../parts.tsx'
import { HoldButton, RunSpend, StopButton } from '../runs/controls.tsx'
import { useStudioText } from '../text/studio.ts'

interface RunBarProps {
  run: RunState
  overlay: Overlay
  isContinuing: boolean
  onContinue(): void
  onOpen(): void
  onShow(node: string): void
}

export function RunBar({ run, overlay, isContinuing, onContinue, onOpen, onShow }: RunBarProps) {
  const t = useStudioText()
  const isOver = isFlowRunOver(run)
  const failed = run.steps.find(({ status, handled }) => status === 'failed' && !handled)
  const isWhole = run.status === 'completed' && run.only === undefined
  const stale = overlay.stale?.size ?? 0
  return (
    <section className="dwf-runbar" aria-label={t.latestRun}>
      <StatusBadge status={run.status} />
      <small>
        <RunSpend run={run} />
      </small>
      <span className="dw-grow dw-ellipsis dw-small" title={run.failure}>
        {failed ? (
          <button type="button" className="dwf-link" onClick={() => onShow(failed.path)}>
            {run.failure}
          </button>
        ) : (
          (run.failure ?? (run.only && t.onlyNode(run.only)))
        )}
      </span>
      <HoldButton run={run} />
      {isOver && (!isWhole || stale > 0) && (
        <Button small icon="play" busy={isContinuing} title={t.continueHint} onClick={onContinue}>
          {isWhole ? t.runChanged(stale) : t.continue}
        </Button>
      )}
      {!isOver && <StopButton run={run} />}
      <Button small variant="ghost" onClick={onOpen}>
        {t.openRun}
      </Button>
    </section>
  )
}
