/** Every kept test of one model in one mode. */
import { type ModelRef, modelName } from '@dsh-works/core'
import { Dialog, EmptyState, Loaded, useLanguage } from '@dsh-works/kit/client'
import type { TestResult } from '../api.ts'
import type { Mode } from '../domain/modes.ts'
import { formatFigures } from '../domain/words.ts'
import { useApi } from './hooks.ts'
import { Remarks, Sparkline, StatusBadge } from './parts.tsx'
import { useText } from './text.ts'

function History({ results }: { results: TestResult[] }) {
  const t = useText()
  const time = new Intl.DateTimeFormat(useLanguage(), {
    month: 'short',
    day: 'numeric',
    hour: '2-digit',
    minute: '2-digit',
  })
  const reply = results[0]?.reply
  if (results.length === 0) return <EmptyState icon="list" title={t.noHistory} />
  const { status, tokensPerSecond, firstTokenMs, totalMs } = t.columns
  return (
    <>
      {results.length > 1 && <Sparkline points={results.toReversed()} width={510} height={64} />}
      {reply && (
        <p className="dw-small mt-reply">
          <strong>{t.lastReply}</strong> {reply}
        </p>
      )}
      <ol className="mt-history" aria-label={t.history}>
        <li className="mt-line mt-head">
          <span>{t.when}</span>
          <span>{status}</span>
          {[tokensPerSecond, firstTokenMs, totalMs, t.tokens].map(name => (
            <span key={name} className="mt-figure">
              {name}
            </span>
          ))}
        </li>
        {results.map((result, index) => {
          const [speed, firstToken, , total] = formatFigures(result)
          return (
            <li key={index} className="mt-line">
              <time dateTime={result.testedAt}>{time.format(new Date(result.testedAt))}</time>
              <span>
                <StatusBadge status={result.status} />
              </span>
              {[speed, firstToken, total, result.outputTokens ?? '—'].map((figure, column) => (
                <span key={column} className="mt-figure">
                  {figure}
                </span>
              ))}
              <Remarks result={result} />
            </li>
          )
        })}
      </ol>
    </>
  )
}

export function HistoryDialog({ model, mode, onClose }: { model: ModelRef; mode: Mode; onClose(): void }) {
  const t = useText()
  const history = useApi('modelTester/history', { ...model, mode })
  return (
    <Dialog title={`${modelName(model)} · ${t.modes[mode]}`} onClose={onClose}>
      <Loaded query={history}>{results => <History results={results} />}</Loaded>
    </Dialog>
  )
}
