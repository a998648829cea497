/** The form's two choices of model: those that compete, and the one that judges them. */
import { BENCH_LIMITS } from '@dsh-works/core'
import type { Catalog } from '@dsh-works/kit'
import { AddRouteDialog, Button, IconButton, ModelPicker, Notice, useToast } from '@dsh-works/kit/client'
import { useState } from 'react'
import { useAction, useApi } from '../hooks.ts'
import { Section, TargetChip } from '../parts.tsx'
import { useSetupText } from '../text/setup.ts'
import { type Draft, draftOfTarget, type TargetDraft } from './draft.ts'
import type { Plan } from './plan.ts'
import { TargetRow } from './TargetRow.tsx'

interface SectionProps {
  plan: Plan
  catalog: Catalog
  reloadCatalog(): void
  onChange(change: Partial<Draft>): void
}

function AddProvider({ onAdded, onClose }: { onAdded(): void; onClose(): void }) {
  const t = useSetupText()
  const toast = useToast()
  const action = useAction('benchmark.models/addRoute', ({ id }) => {
    toast({ text: t.providerAdded(id) })
    onAdded()
    onClose()
  })
  return <AddRouteDialog action={action} onClose={onClose} />
}

export function TargetsSection({ plan: { targets }, catalog, reloadCatalog, onChange }: SectionProps) {
  const t = useSetupText()
  const [isAdding, setAdding] = useState(false)
  const picker = { catalog, onOpen: reloadCatalog }
  const nextKey = Math.max(0, ...targets.map(({ key }) => key)) + 1
  const isFull = targets.length >= BENCH_LIMITS.targets
  const splice = (index: number, removed: number, ...added: TargetDraft[]) =>
    onChange({ targets: targets.toSpliced(index, removed, ...added) })
  const flows = useApi('benchmark.models/flows', {}).data
  const [flow] = flows ?? []
  const model = targets[0] ?? catalog.defaultModel
  const adders = (
    <>
      {flows && (
        <Button
          small
          icon="plus"
          disabled={isFull || !flow || !model}
          title={flow ? undefined : t.noFlows}
          onClick={() =>
            splice(
              targets.length,
              0,
              draftOfTarget({ provider: model!.provider, model: model!.model, flow: { id: flow!.id } }, nextKey),
            )
          }
        >
          {t.addFlow}
        </Button>
      )}
      <Button small icon="plus" onClick={() => setAdding(true)}>
        {t.addProvider}
      </Button>
    </>
  )
  return (
    <Section title={t.models} hint={t.modelsHint} aside={adders}>
      <ul className="dwb-targets">
        {targets.map((target, index) => (
          <li key={target.key}>
            <TargetRow
              picker={{ ...picker, label: t.model(index + 1) }}
              chip={<TargetChip index={index} />}
              draft={target}
              onChange={edited => splice(index, 1, edited)}
              onRemove={() => splice(index, 1)}
            >
              <IconButton
                icon="copy"
                label={t.duplicate}
                disabled={isFull}
                onClick={() => splice(index + 1, 0, { ...target, key: nextKey, label: '' })}
              />
            </TargetRow>
          </li>
        ))}
        {!isFull && (
          <li>
            <ModelPicker
              {...picker}
              label={t.addModel}
              onChange={added => splice(targets.length, 0, draftOfTarget(added, nextKey))}
            />
          </li>
        )}
      </ul>
      {isAdding && <AddProvider onAdded={reloadCatalog} onClose={() => setAdding(false)} />}
    </Section>
  )
}

interface JudgePickerProps extends Pick<SectionProps, 'catalog' | 'reloadCatalog'> {
  judge: TargetDraft | undefined
  onChange(judge: TargetDraft | undefined): void
}

export function JudgePicker({ judge, catalog, reloadCatalog, onChange }: JudgePickerProps) {
  const t = useSetupText()
  const picker = { catalog, onOpen: reloadCatalog }
  return (
    <div className="dwb-targets">
      {judge ? (
        <TargetRow
          isJudge
          picker={{ ...picker, label: t.judgeModel }}
          draft={judge}
          onChange={onChange}
          onRemove={() => onChange(undefined)}
        />
      ) : (
        <ModelPicker {...picker} label={t.addJudge} onChange={model => onChange(draftOfTarget(model))} />
      )}
    </div>
  )
}

export function JudgeSection({ plan, onChange, ...picker }: SectionProps & { judge: TargetDraft | undefined }) {
  const t = useSetupText()
  return (
    <Section title={t.judge} hint={t.judgeHint}>
      <JudgePicker {...picker} onChange={judge => onChange({ judge })} />
      {plan.judging === 'none' && <Notice>{t.noJudge}</Notice>}
      {plan.judging === 'dependent' && <Notice tone="warning">{t.dependentJudge}</Notice>}
      {plan.addedCases > 0 && <Notice tone="info">{t.addsSafety(plan.addedCases)}</Notice>}
    </Section>
  )
}
