/** What happened to a card: its rounds, and its log. */
import { formatDuration, modelName, type TaskCheck, type TaskRound, type TaskStatus } from '@dsh-works/core'
import { Badge, EmptyState, Notice, PagedList } from '@dsh-works/kit/client'
import { useQueryOf } from '../hooks.ts'
import { CheckBadge, Time } from '../parts.tsx'
import { useCardText } from '../text/card.ts'
import { useText } from '../text/common.ts'

export function CheckResult({ check, isOpen }: { check: TaskCheck; isOpen?: boolean }) {
  const words = useCardText()
  return (
    <details className="dwt-fold" open={isOpen}>
      <summary>
        <CheckBadge outcome={check.outcome} />
        <code className="dw-ellipsis">{check.command}</code>
        {check.exitCode ? <small>{words.exitCode(check.exitCode)}</small> : null}
      </summary>
      <pre className="dwt-output">{check.output || words.noOutput}</pre>
    </details>
  )
}

function Round({ round }: { round: TaskRound }) {
  const t = useText()
  const words = useCardText()
  const { answers, checks, usage, failure, outcome } = round
  const facts = [
    round.model && modelName(round.model),
    outcome !== 'running' && formatDuration(round.durationMs),
    usage && words.usage(usage),
  ]
  // The last check of a round that still runs has no result yet.
  const ended = checks.filter(check => outcome !== 'running' || check.outcome !== 'stopped')
  return (
    <article className="dwt-round">
      <header className="dw-row">
        <h2>{t.round(round.number)}</h2>
        <Badge tone={outcome === 'running' ? 'info' : 'neutral'}>
          {outcome === 'running' ? t.statuses.running : words.causes[round.cause]}
        </Badge>
        <small className="dw-grow">{facts.filter(Boolean).join(' · ')}</small>
        <small>
          <Time at={round.startedAt} />
        </small>
      </header>
      {round.prompt && (
        <details className="dwt-fold">
          <summary>{words.prompt}</summary>
          <pre className="dwt-output">{round.prompt}</pre>
        </details>
      )}
      {answers.map((answer, index) => (
        <p key={index} className="dwt-text">
          {answer}
        </p>
      ))}
      {ended.map((check, index) => (
        <CheckResult key={index} check={check} />
      ))}
      {failure && (
        <Notice tone={failure.code === 'stopped' ? 'neutral' : 'error'}>
          <strong>{t.failures[failure.code]}</strong>
          {failure.code !== 'stopped' && failure.code !== 'interrupted' && (
            <p className="dwt-text">{failure.message}</p>
          )}
        </Notice>
      )}
    </article>
  )
}

export function Rounds({ id }: { id: string }) {
  const words = useCardText()
  const queryOf = useQueryOf()
  return (
    <PagedList
      label={words.tabs.rounds}
      page={range => queryOf('taskBoard/rounds', { id, ...range })}
      rowHeight={180}
      empty={<EmptyState icon="play" title={words.noRounds} />}
    >
      {round => <Round key={round.number} round={round} />}
    </PagedList>
  )
}

export function Log({ id }: { id: string }) {
  const t = useText()
  const words = useCardText()
  const queryOf = useQueryOf()
  return (
    <PagedList
      label={words.tabs.log}
      page={range => queryOf('taskBoard/log', { id, ...range })}
      rowHeight={40}
      empty={null}
    >
      {({ at, event, detail }) => (
        <div className="dwt-entry">
          <small>
            <Time at={at} />
          </small>
          <span>{words.events[event]}</span>
          <small className="dwt-text">
            {event === 'moved'
              ? t.statuses[detail as TaskStatus]
              : event === 'started'
                ? t.round(Number(detail))
                : detail}
          </small>
        </div>
      )}
    </PagedList>
  )
}
