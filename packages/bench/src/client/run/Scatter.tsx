/** Scores from 0 to 100 against one other measure, from zero. */
import { points } from '../figures.ts'
import { TargetChip } from '../parts.tsx'
import { useRunText } from '../text/run.ts'

interface ScatterProps {
  title: string
  dots: { x: number; y: number; target: number; label: string }[]
  format(x: number): string
}

/** A round number a little above `highest`, whose half is round too. */
function axisEnd(highest: number): number {
  if (highest <= 0) return 1
  const magnitude = 10 ** Math.floor(Math.log10(highest))
  return magnitude * [1.2, 1.6, 2, 3, 4, 6, 8, 10, 12].find(step => step * magnitude > highest * 1.05)!
}

export function Scatter({ title, dots, format }: ScatterProps) {
  const t = useRunText()
  const end = axisEnd(Math.max(...dots.map(({ x }) => x)))
  return (
    <figure className="dwb-scatter dwb-card">
      <figcaption className="dw-row">
        <span className="dw-grow">{title}</span>
        <small>↖ {t.better}</small>
      </figcaption>
      {/* The tables above hold the same figures, for those who cannot see the chart. */}
      <div aria-hidden>
        {[0, 25, 50, 75, 100].map(y => (
          <small key={y} data-axis="y" style={{ bottom: `${y}%` }}>
            <span>{y}</span>
          </small>
        ))}
        {[0, 50, 100].map(x => (
          <small key={x} data-axis="x" style={{ left: `${x}%`, translate: `-${x}%` }}>
            {x === 0 ? 0 : format((end * x) / 100)}
          </small>
        ))}
        {dots.map(({ x, y, target, label }) => (
          <span
            key={target}
            title={`${label}: ${points(y, 100)}, ${format(x)}`}
            style={{ left: `${(x / end) * 100}%`, bottom: `${y}%` }}
          >
            <TargetChip index={target} />
          </span>
        ))}
      </div>
    </figure>
  )
}
