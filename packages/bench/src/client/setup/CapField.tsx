/** The amount at which a run stops, in the currency of its prices. */
import { TextField } from '@dsh-works/kit/client'
import { useSpendingText } from '../text/spending.ts'
import type { CapReading } from './draft.ts'

interface CapFieldProps {
  reading: CapReading
  value: string
  onChange(value: string): void
}

export function CapField({ reading: { currency, problem }, ...field }: CapFieldProps) {
  const t = useSpendingText()
  return (
    <TextField
      label={currency ? t.capIn(currency) : t.cap}
      hint={t.capHint}
      placeholder={t.noCap}
      inputMode="decimal"
      problem={problem && t.capProblems[problem]}
      {...field}
    />
  )
}
