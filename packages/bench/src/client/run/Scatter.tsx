/** Scores from 0 to 100, with their intervals, against one other measure, from zero. */
import { useLayoutEffect, useRef, useState } from 'react'
import { points } from '../figures.ts'
import { TargetChip, targetColour } from '../parts.tsx'
import { useRunText } from '../text/run.ts'
import { placeLabels, type Point } from './labels.ts'

interface ScatterProps {
  title: string
  dots: { x: number; y: number; low: number; high: number; target: number; label: string }[]
  format(x: number): string
}

/** A round number a little above `highest`, whose half is round too. */
function axisEnd(highest: number): number {
  if (highest <= 0) return 1
  const magnitude = 10 ** Math.floor(Math.log10(highest))
  return magnitude * [1.2, 1.6, 2, 3, 4, 6, 8, 10, 12].find(step => step * magnitude > highest * 1.05)!
}

function useSize() {
  const ref = useRef<HTMLDivElement>(null)
  const [size, setSize] = useState<Point>({ x: 0, y: 0 })
  useLayoutEffect(() => {
    const element = ref.current!
    const observer = new ResizeObserver(() => setSize({ x: element.clientWidth, y: element.clientHeight }))
    observer.observe(element)
    return () => observer.disconnect()
  }, [])
  return [ref, size] as const
}

export function Scatter({ title, dots, format }: ScatterProps) {
  const t = useRunText()
  const end = axisEnd(Math.max(...dots.map(({ x }) => x)))
  const [plot, size] = useSize()
  const centres = dots.map(({ x, y }) => ({ x: (x / end) * size.x, y: (y / 100) * size.y }))
  const labels = placeLabels(centres, size)
  return (
    <figure className="dwb-scatter dwb-card">
      <figcaption className="dw-row">
        <span className="dw-grow">{title}</span>
        <small>↖ {t.better}</small>
      </figcaption>
      {/* The tables above hold the same figures, for those who cannot see the chart. */}
      <div ref={plot} aria-hidden>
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
        <svg>
          {dots.map(({ y, low, high, target }, at) => (
            <g key={target} color={targetColour(target)}>
              <line data-interval x1={centres[at]!.x} x2={centres[at]!.x} y1={`${100 - low}%`} y2={`${100 - high}%`} />
              <line x1={centres[at]!.x} y1={`${100 - y}%`} x2={labels[at]!.x} y2={size.y - labels[at]!.y} />
              <circle cx={centres[at]!.x} cy={`${100 - y}%`} r={3.5} />
            </g>
          ))}
        </svg>
        {dots.map(({ x, y, target, label }, at) => (
          <span
            key={target}
            title={`${label}: ${points(y, 100)}, ${format(x)}`}
            style={{ left: labels[at]!.x, bottom: labels[at]!.y }}
          >
            <TargetChip index={target} />
          </span>
        ))}
      </div>
    </figure>
  )
}
