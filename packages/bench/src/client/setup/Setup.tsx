/** The form that sets up a run. */
import type { Catalog } from '@dsh-works/kit'
import { Loaded, Notice, TextField } from '@dsh-works/kit/client'
import type { SuiteSummary } from '../../api.ts'
import { useApi } from '../hooks.ts'
import { Section } from '../parts.tsx'
import { SuiteSection } from '../suites/SuiteSection.tsx'
import { useSetupText } from '../text/setup.ts'
import { type Draft, LIMIT_NAMES, LIMITS, readLimit } from './draft.ts'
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
  const plan = planRun(draft, suites, catalog)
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
            {plan.repetitions === 1 && plan.judging === 'independent' && <Notice tone="warning">{t.needsTwo}</Notice>}
          </Section>
        </div>
      </div>
      <StartBar plan={plan} onStarted={onStarted} />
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
