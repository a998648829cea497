/** A session's stages beside Chat. Choosing one shows its steps. */
import { Button, EmptyState, Failure, Loaded, Notice, Progress } from '@dsh-works/kit/client'
import { useQuery } from '@tanstack/react-query'
import { useState } from 'react'
import type { Settings, StageMap } from '../../api.ts'
import { obstacleTo } from '../../domain/catalog.ts'
import { useAction, useApi, useQueryOf, useSave } from '../hooks.ts'
import { useNoteText } from '../text/notes.ts'
import { useStageText } from '../text/stages.ts'
import { StageList } from './StageList.tsx'
import { StepList } from './StepList.tsx'

/** A running session gains steps without telling Jev's watchers. */
const REFRESH_MS = 3_000

function Analysis({ sessionId, map, isObserving }: { sessionId: string; map: StageMap; isObserving: boolean }) {
  const t = useStageText()
  const { failures } = useNoteText()
  const analyse = useAction('jev.stages/analyse')
  const cancel = useAction('jev.stages/cancel')
  const [chosen, choose] = useState(0)
  const { steps, unlabelled, stages, progress, failure } = map
  const stage = stages.findLast(({ start }) => start <= chosen)
  if (!stage) return <EmptyState icon="list" title={t.noSteps} />

  const isFresh = unlabelled === steps
  const start = (
    <Button
      variant="primary"
      small={!isFresh}
      icon="play"
      busy={analyse.isPending}
      onClick={() => analyse.mutate({ sessionId })}
    >
      {isFresh ? t.analyse(steps) : t.analyseRest(unlabelled)}
    </Button>
  )
  return (
    <div className="dwj-stages">
      {(!isFresh || progress) && (
        <div className="dw-row">
          <span className="dw-grow dw-muted">
            {t.summary(steps - unlabelled, stages.filter(({ kind }) => kind).length)}
          </span>
          {progress ? (
            <>
              <Progress label={t.analysing} {...progress} />
              <Button small icon="stop" busy={cancel.isPending} onClick={() => cancel.mutate({ sessionId })}>
                {t.stop}
              </Button>
            </>
          ) : (
            unlabelled > 0 && start
          )}
        </div>
      )}
      <Failure error={analyse.error ?? cancel.error} />
      {failure && <Notice tone="warning">{`${failures[failure.kind]} ${failure.message}`}</Notice>}
      {isObserving && <Notice>{t.observing}</Notice>}
      {isFresh && !progress ? (
        <EmptyState icon="list" title={t.notAnalysed} detail={t.notAnalysedDetail}>
          {start}
        </EmptyState>
      ) : (
        <>
          <div className="dwj-strip" aria-hidden>
            {stages.map(({ start: first, count, kind }) => (
              <span key={first} data-kind={kind} data-chosen={first === stage.start} style={{ flexGrow: count }} />
            ))}
          </div>
          <div className="dwj-split">
            <StageList stages={stages} chosen={stage.start} onChoose={choose} />
            <StepList sessionId={sessionId} stage={stage} />
          </div>
        </>
      )}
    </div>
  )
}

function SessionStages({ sessionId, settings }: { sessionId: string; settings: Settings }) {
  const t = useStageText()
  const save = useSave()
  const { mode } = settings.features.stages
  const hasJudge = !obstacleTo('stages', settings.judge.backEnd)
  const query = useQuery({
    ...useQueryOf()('jev.stages/get', { sessionId }),
    enabled: hasJudge && mode !== 'off',
    refetchInterval: REFRESH_MS,
  })
  if (!hasJudge) return <EmptyState icon="sliders" title={t.noJudge} detail={t.noJudgeDetail} />
  if (mode !== 'off')
    return (
      <Loaded query={query}>
        {map => <Analysis sessionId={sessionId} map={map} isObserving={mode === 'observe'} />}
      </Loaded>
    )
  return (
    <EmptyState icon="list" title={t.off} detail={t.offDetail}>
      <Button busy={save.isPending} onClick={() => save.mutate({ features: { stages: { mode: 'on' } } })}>
        {t.turnOn}
      </Button>
      <Failure error={save.error} />
    </EmptyState>
  )
}

export function StagesView({ sessionId }: { sessionId: string }) {
  return (
    <Loaded query={useApi('jev.settings/get', {})}>
      {settings => <SessionStages key={sessionId} sessionId={sessionId} settings={settings} />}
    </Loaded>
  )
}
