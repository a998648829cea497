/** How a result is shown, in the list and in the history alike. */
import { Badge, type Tone } from '@dsh-works/kit/client'
import type { Point, Sample, TestResult } from '../api.ts'
import { failureCodes, formatFigures, formatTime } from '../domain/words.ts'
import { useText } from './text.ts'

const TONES: Record<Sample['status'], Tone> = { ok: 'success', slow: 'warning', 'chat-only': 'warning', down: 'error' }

export function StatusBadge({ status, count }: { status: Sample['status']; count?: number }) {
  return <Badge tone={TONES[status]}>{[useText().statuses[status], count].join(' ').trim()}</Badge>
}

/** What the figures alone do not say. */
export function Remarks({ result }: { result: TestResult }) {
  const t = useText()
  const { failure, noSpeed, p95, firstTokenMs, firstAnswerMs, samples } = result
  if (failure) {
    const [reason, advice] = t.causes[failure.cause]
    return (
      <div className="mt-remarks" data-tone={TONES[result.status]}>
        <p>
          <strong>{reason}</strong> <code>{failureCodes(failure)}</code>
          {samples.length > 1 && ` · ${t.failedAt(samples.length)}`}
        </p>
        <p>{advice}</p>
        {failure.message && <samp title={failure.message}>{failure.message}</samp>}
      </div>
    )
  }
  const tail = p95 && formatFigures(p95)
  const lines = [
    firstAnswerMs !== null &&
      formatTime(firstAnswerMs) !== formatTime(firstTokenMs) &&
      `${t.firstAnswer} ${formatTime(firstAnswerMs)}`,
    tail && t.p95(tail[0], tail[1], tail[3]),
    noSpeed && t.noSpeed[noSpeed],
  ].filter(Boolean)
  return lines.length > 0 && <p className="mt-remarks">{lines.join(' · ')}</p>
}

/** Speeds on a scale from zero, so that small changes look small. A test that gave none is a dot on the base line. */
export function Sparkline({ points, width = 48, height = 22 }: { points: Point[]; width?: number; height?: number }) {
  const fastest = Math.max(1, ...points.map(point => point.tokensPerSecond ?? 0))
  const placed = points.map(({ status, tokensPerSecond }, index) => ({
    x: points.length > 1 ? 3 + (index * (width - 6)) / (points.length - 1) : width / 2,
    y: height - 3 - ((tokensPerSecond ?? 0) / fastest) * (height - 6),
    hasSpeed: tokensPerSecond !== null,
    status,
  }))
  const line = placed.map(({ x, y, hasSpeed }, index) =>
    hasSpeed ? `${placed[index - 1]?.hasSpeed ? 'L' : 'M'}${x} ${y}h0` : '',
  )
  return (
    <svg className="mt-spark" width={width} height={height} viewBox={`0 0 ${width} ${height}`} aria-hidden="true">
      <path className="mt-base" d={`M3 ${height - 3}H${width - 3}`} />
      <path d={line.join('')} />
      {placed.map(
        ({ x, y, hasSpeed, status }, index) =>
          (!hasSpeed || status !== 'ok' || index === placed.length - 1) && (
            <circle key={index} cx={x} cy={y} r={2} data-tone={status === 'ok' && hasSpeed ? 'info' : TONES[status]} />
          ),
      )}
    </svg>
  )
}
