/** One attempt: its answer and everything that decided its outcome. */
import type { BenchmarkResult, Check, CheckResult, ToolCall } from '@dsh-works/core'
import { Badge, Notice } from '@dsh-works/kit/client'
import type { RenderedCase } from '../../api.ts'
import { duration, percent } from '../figures.ts'
import { Folded, Quote } from '../parts.tsx'
import { useCheckText } from '../text/checks.ts'
import { useResultText } from '../text/results.ts'
import { OutcomeMark } from './OutcomeMark.tsx'

/** A check whose expectation and finding are longer than this folds away, unless it is a reason for the failure. */
const SHORT_CHECK_CHARS = 120

function CheckLine({ check, result: { status, found } }: { check: Check; result: CheckResult }) {
  const t = useResultText()
  const expected = useCheckText()(check)
  return (
    <li className="dwb-check">
      <OutcomeMark mark={status} />
      <div>
        <span className="dw-unseen">{t.marks[status]}: </span>
        {expected.length + (found?.length ?? 0) > SHORT_CHECK_CHARS ? (
          <Folded open={status !== 'pass'} summary={<span className="dw-ellipsis">{check.label ?? expected}</span>}>
            <Quote code label={t.expected} text={expected} />
            {found !== undefined && <Quote code label={t.found} text={found} />}
          </Folded>
        ) : (
          <>
            {check.label && <p>{check.label}</p>}
            <pre className={check.label ? 'dw-small' : undefined}>{expected}</pre>
            {found !== undefined && <pre className="dw-small">{`${t.found}: ${found}`}</pre>}
          </>
        )}
      </div>
      {(check.weight ?? 1) !== 1 && <Badge>{t.weight(check.weight!)}</Badge>}
    </li>
  )
}

function ToolCallLine({ call }: { call: ToolCall }) {
  const t = useResultText()
  const summary = (
    <>
      <code>{call.name}</code>
      <small className="dw-grow dw-ellipsis">{call.arguments.slice(0, 200)}</small>
      {call.isError && <Badge tone="warning">{t.marks.error}</Badge>}
    </>
  )
  return (
    <Folded summary={summary}>
      <Quote code label={t.arguments} text={call.arguments} />
      {call.result !== undefined && <Quote code label={t.toolResult} text={call.result} />}
    </Folded>
  )
}

export function ResultDetails({ item, result }: { item: RenderedCase; result: BenchmarkResult }) {
  const t = useResultText()
  const { error, output, checks = [], toolCalls = [], judge, latencyMs, usage } = result
  const facts = [latencyMs !== undefined && duration(latencyMs), usage && t.usage(usage)].filter(Boolean)
  return (
    <>
      {error && (
        <Notice tone="warning">
          <strong>{[t.errorSources[error.source], error.status, error.code].filter(Boolean).join(' · ')}</strong>
          <p>{error.message}</p>
        </Notice>
      )}
      {result.skipped && <Notice>{t.skipped[result.skipped]}</Notice>}
      {result.stoppedBy && <Notice tone="warning">{t.stoppedBy[result.stoppedBy]}</Notice>}
      {result.effortDropped && <Notice>{t.effortDropped}</Notice>}
      {output ? <Quote label={t.answer} text={output} /> : !error && !result.skipped && <Notice>{t.noAnswer}</Notice>}
      {checks.length > 0 && (
        <div className="dwb-part">
          <h4>
            {t.checks} <span>{percent(result.score ?? null)}</span>
          </h4>
          <ul>
            {checks.map((checked, index) => (
              <CheckLine key={index} check={item.checks[index]!} result={checked} />
            ))}
          </ul>
        </div>
      )}
      {judge && (
        <div className="dwb-part">
          <h4>
            {t.judge} <span>{percent(judge.score)}</span>
          </h4>
          <pre>{judge.reason}</pre>
        </div>
      )}
      {toolCalls.length > 0 && (
        <div className="dwb-part">
          <h4>
            {t.toolCalls} <span>{toolCalls.length}</span>
          </h4>
          {toolCalls.map((call, index) => (
            <ToolCallLine key={index} call={call} />
          ))}
        </div>
      )}
      {facts.length > 0 && <small className="dwb-facts">{facts.join(' · ')}</small>}
    </>
  )
}
