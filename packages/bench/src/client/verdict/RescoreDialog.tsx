/** Chooses the checks and the judge with which a run's stored answers are scored again. */
import { type BenchmarkRun, isIndependentJudge } from '@dsh-works/core'
import { Button, Dialog, Failure, Loaded, Notice, SelectField } from '@dsh-works/kit/client'
import { useState } from 'react'
import { useAction, useApi } from '../hooks.ts'
import { CapField } from '../setup/CapField.tsx'
import { CommandsDialog, type Consent } from '../setup/CommandsDialog.tsx'
import { draftOfTarget, readCap, readTarget } from '../setup/draft.ts'
import { JudgePicker } from '../setup/ModelSections.tsx'
import { useSetupText } from '../text/setup.ts'
import { useSuiteWords } from '../text/suites.ts'
import { useVerdictText } from '../text/verdict.ts'

interface RescoreDialogProps {
  run: BenchmarkRun
  onStarted(runId: string): void
  onClose(): void
}

export function RescoreDialog({ run, onStarted, onClose }: RescoreDialogProps) {
  const t = useVerdictText()
  const setup = useSetupText()
  const wordsOf = useSuiteWords()
  const suitesQuery = useApi('benchmark.suites/list', {})
  const catalogQuery = useApi('benchmark.models/list', {})
  const action = useAction('benchmark.runs/rescore', ({ id }) => onStarted(id))
  const [suiteId, setSuiteId] = useState('')
  const [judgeDraft, setJudge] = useState(run.judge && draftOfTarget(run.judge))
  const [capText, setCapText] = useState('')
  const [isAsking, setAsking] = useState(false)

  const suite = suitesQuery.data?.find(({ id }) => id === suiteId)
  const judge = judgeDraft && readTarget(judgeDraft)
  const cap = readCap(judge ? capText : '', judge ? [judge.target] : [])
  const isDependent = judge !== undefined && !isIndependentJudge(judge.target, run.targets)
  function start(consent: Consent): void {
    setAsking(false)
    action.mutate({ id: run.id, suiteId: suite?.id, judge: judge?.target ?? null, ...consent, spendingCap: cap.cap })
  }
  const submit = (
    <Button
      variant="primary"
      busy={action.isPending}
      disabled={isDependent || cap.problem !== undefined || Boolean(judge?.invalid.length)}
      onClick={() => (suite && !suite.builtIn && suite.commandCases > 0 ? setAsking(true) : start({}))}
    >
      {t.rescore}
    </Button>
  )
  return (
    <>
      <Dialog title={t.rescoreTitle} actions={submit} onClose={onClose}>
        <p className="dw-muted">{t.rescoreDetail}</p>
        <Loaded query={suitesQuery}>
          {suites => (
            <SelectField
              label={t.checksFrom}
              options={[
                { id: '', name: t.sameChecks },
                ...suites.map(item => ({ id: item.id, name: wordsOf(item).name })),
              ]}
              value={suiteId}
              onChange={setSuiteId}
            />
          )}
        </Loaded>
        {Boolean(suite?.agentCases) && <Notice>{t.sessionsDetail}</Notice>}
        <Loaded query={catalogQuery}>
          {catalog => (
            <div className="dwb-part">
              <h4>{setup.judge}</h4>
              <JudgePicker
                judge={judgeDraft}
                catalog={catalog}
                reloadCatalog={() => void catalogQuery.refetch()}
                onChange={setJudge}
              />
            </div>
          )}
        </Loaded>
        {isDependent && <Notice tone="warning">{setup.dependentJudge}</Notice>}
        {judge && !run.judge && run.scores.every(({ parts }) => parts.safety === null) && (
          <Notice>{t.noSafetyAnswers}</Notice>
        )}
        {judge && <CapField reading={cap} value={capText} onChange={setCapText} />}
        <Failure error={action.error} />
      </Dialog>
      {isAsking && suite && <CommandsDialog suite={suite} onRun={start} onClose={() => setAsking(false)} />}
    </>
  )
}
