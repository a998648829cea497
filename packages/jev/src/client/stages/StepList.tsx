/** The recorded steps of one stage. */
import { PagedList } from '@dsh-works/kit/client'
import type { RecordedStep, StageMap } from '../../api.ts'
import { useCall } from '../hooks.ts'
import { useStageText } from '../text/stages.ts'

function StepCard({ step, number }: { step: RecordedStep; number: number }) {
  const t = useStageText()
  return (
    <article className="dwj-step">
      <small>{t.stepName(number, step.turn)}</small>
      {step.text && <p>{step.text}</p>}
      {step.calls.map((call, index) => (
        <details key={index}>
          <summary>
            <strong>{call.name}</strong>
            <span className="dw-ellipsis dw-muted">{call.title}</span>
          </summary>
          <pre className="dwj-quote">{call.arguments}</pre>
          {call.result && <pre className="dwj-quote">{call.result}</pre>}
        </details>
      ))}
    </article>
  )
}

export function StepList({
  sessionId,
  stage: { start, count },
}: {
  sessionId: string
  stage: StageMap['stages'][number]
}) {
  const t = useStageText()
  const call = useCall()
  const page = ({ offset, limit }: { offset: number; limit: number }) => ({
    queryKey: ['stages', sessionId, start, count, offset],
    async queryFn({ signal }: { signal: AbortSignal }) {
      const { items } = await call(
        'jev.stages/steps',
        { sessionId, offset: start + offset, limit: Math.min(limit, count - offset) },
        signal,
      )
      return { total: count, items: items.map((step, index) => ({ step, number: start + offset + index + 1 })) }
    },
  })
  return (
    <PagedList label={t.steps} page={page} rowHeight={72} empty={null}>
      {item => <StepCard key={item.number} {...item} />}
    </PagedList>
  )
}
