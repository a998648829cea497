/** The form that sets up a run. */
import type { Catalog } from '@dsh-works/kit'
import { Loaded, Notice, TextField } from '@dsh-works/kit/client'
import { useState } from 'react'
import type { SuiteSummary } from '../../api.ts'
import { useApi } from '../hooks.ts'
import { Section } from '../parts.tsx'
import { SuiteSection } from '../suites/SuiteSection.tsx'
import { useSetupText } from '../text/setup.ts'
import { CapField } from './CapField.tsx'
import { type Draft, LIMIT_NAMES, LIMITS, readLimit } from './draft.ts'
import { Estimate, useEstimate } from './Estimate.tsx'
import { JudgeSection, TargetsSection } from './ModelSections.tsx'
import { planRun } from './plan.ts'
import { StartBar } from './StartBar.tsx'

interface SetupProps {
  draft: Draft
  onChange(change: Partial<Draft>): void
  onStarted(runId: string): void
}

interface FormProps extends SetupProps {
  suites: SuiteSummary[]
  catalog: Catalog
  reloadCatalog(): void
}

function Form({ draft, onChange, onStarted, suites, catalog, reloadCatalog }: FormProps) {
  const t = useSetupText()
  const [redis, setRedis] = useState(draft.redis)
  const plan = planRun({ ...draft, redis }, suites, catalog)
  const estimate = useEstimate('request' in plan.start ? plan.start.request : undefined)
  const models = { plan, catalog, reloadCatalog, onChange }
  return (
    <>
      <div className="dwb-scroll">
        <div className="dwb-column">
          <SuiteSection suites={suites} chosen={plan.suite} onChoose={suiteId => onChange({ suiteId })} />
          {plan.suite?.needsFolder && (
            <TextField
              label={t.folder}
              hint={t.folderHint}
              value={draft.folder}
              onChange={folder => onChange({ folder })}
            />
          )}
          <TargetsSection {...models} />
          <JudgeSection {...models} judge={draft.judge} />
          <Section title={t.settings}>
            <div className="dwb-fields">
              {LIMIT_NAMES.map(limit => (
                <TextField
                  key={limit}
                  {...t.limits[limit]}
                  inputMode="numeric"
                  value={draft[limit]}
                  problem={readLimit(draft, limit) === undefined && t.wholeNumber(LIMITS[limit])}
                  onChange={value => onChange({ [limit]: value })}
                />
              ))}
            </div>
            <div className="dwb-fields" data-wide>
              <CapField reading={plan.cap} value={draft.cap} onChange={cap => onChange({ cap })} />
              <TextField
                label={t.queue}
                hint={t.queueHint}
                placeholder="redis://host:6379"
                problem={plan.isBadQueue && t.badQueue}
                value={redis}
                onChange={address => {
                  setRedis(address)
                  onChange({ redis: '' })
                }}
              />
            </div>
            {plan.repetitions === 1 && plan.judging === 'independent' && <Notice tone="warning">{t.needsTwo}</Notice>}
          </Section>
          {'request' in plan.start && <Estimate query={estimate} />}
        </div>
      </div>
      <StartBar
        plan={plan}
        estimate={estimate.data}
        onStarted={run => {
          onChange({ redis: run.redis ?? '' })
          onStarted(run.id)
        }}
      />
    </>
  )
}

export function Setup(props: SetupProps) {
  const suitesQuery = useApi('benchmark.suites/list', {})
  const catalogQuery = useApi('benchmark.models/list', {})
  return (
    <Loaded query={suitesQuery}>
      {suites => (
        <Loaded query={catalogQuery}>
          {catalog => (
            <Form {...props} suites={suites} catalog={catalog} reloadCatalog={() => void catalogQuery.refetch()} />
          )}
        </Loaded>
      )}
    </Loaded>
  )
}
