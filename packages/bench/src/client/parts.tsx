/** Pieces of layout that Bench's views share. */
import { type ReactNode, useId } from 'react'

interface SectionProps {
  title: string
  hint?: string
  /** Controls at the end of the heading's line. */
  aside?: ReactNode
  children: ReactNode
}

export function Section({ title, hint, aside, children }: SectionProps) {
  const id = useId()
  return (
    <section className="dw-stack" aria-labelledby={id}>
      <div className="dw-row">
        <div className="dwb-heading">
          <h3 id={id}>{title}</h3>
          {hint && <small>{hint}</small>}
        </div>
        {aside}
      </div>
      {children}
    </section>
  )
}

/** Text from a user or a model, exactly as it was written. */
export function Quote({ label, text, code }: { label: string; text: string; code?: boolean }) {
  return (
    <figure className="dwb-quote" data-code={code}>
      <figcaption>{label}</figcaption>
      <pre>{text}</pre>
    </figure>
  )
}

/** A long text that stays out of the way until it is asked for. */
export function Folded({ summary, open, children }: { summary: ReactNode; open?: boolean; children: ReactNode }) {
  return (
    <details className="dwb-folded" open={open}>
      <summary>{summary}</summary>
      <div className="dw-stack">{children}</div>
    </details>
  )
}

const HUES = [255, 50, 165, 320, 95, 205, 15, 290]

export const targetColour = (index: number) => `oklch(0.56 0.13 ${HUES[index % HUES.length]})`

/** For a list to choose a target from, by its position. */
export const targetOptions = (labels: string[]) => labels.map((name, index) => ({ id: String(index), name }))

/** The letter and colour by which a target is known in the form, the tables and the charts. */
export function TargetChip({ index }: { index: number }) {
  const letter = String.fromCharCode(65 + (index % 26)) + (index < 26 ? '' : '′')
  return (
    <span className="dwb-chip" style={{ background: targetColour(index) }} aria-hidden>
      {letter}
    </span>
  )
}

export function TargetName({ index, label }: { index: number; label: string }) {
  return (
    <span className="dwb-target" title={label}>
      <TargetChip index={index} />
      <span>
        {/* Browsers do not break a line after a slash by themselves. */}
        {label.split(/(?<=\/)/).flatMap((piece, at) => [piece, <wbr key={at} />])}
      </span>
    </span>
  )
}
