/** Asks for a new spending cap before a run that its cap stopped goes on. */
import { type BenchmarkRun, calledModels, formatCost, type SpendingCap } from '@dsh-works/core'
import { Button, Dialog, Failure } from '@dsh-works/kit/client'
import { useState } from 'react'
import { CapField } from '../setup/CapField.tsx'
import { readCap } from '../setup/draft.ts'
import { useSpendingText } from '../text/spending.ts'

interface CapDialogProps {
  run: BenchmarkRun
  cap: SpendingCap
  verb: string
  action: { isPending: boolean; error: Error | null }
  onConfirm(cap: SpendingCap | null): void
  onClose(): void
}

export function CapDialog({ run, cap, verb, action, onConfirm, onClose }: CapDialogProps) {
  const t = useSpendingText()
  const [text, setText] = useState(String(cap.amount))
  const reading = readCap(text, calledModels(run))
  const confirm = (
    <Button
      variant="primary"
      busy={action.isPending}
      disabled={reading.problem !== undefined}
      onClick={() => onConfirm(reading.cap ?? null)}
    >
      {verb}
    </Button>
  )
  return (
    <Dialog title={t.goOnTitle} size="small" actions={confirm} onClose={onClose}>
      <p className="dw-muted">{t.goOnDetail(formatCost({ ...cap, amount: run.spent ?? 0 }))}</p>
      <CapField reading={reading} value={text} onChange={setText} />
      <Failure error={action.error} />
    </Dialog>
  )
}
