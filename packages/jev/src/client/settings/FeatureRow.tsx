/** One feature: what it does, its mode, and on request what it sends and its numbers. */
import { Badge, Failure, IconButton } from '@dsh-works/kit/client'
import { useId, useState } from 'react'
import type { Settings } from '../../api.ts'
import { type FeatureId, FEATURES, MODES, obstacleTo } from '../../domain/catalog.ts'
import { useSave } from '../hooks.ts'
import { useFeatureText } from '../text/features.ts'
import { useText } from '../text/views.ts'
import { NumberFields } from './NumberFields.tsx'

export function FeatureRow({ id, settings }: { id: FeatureId; settings: Settings }) {
  const t = useText()
  const { features, options } = useFeatureText()
  const { name, does, sends } = features[id]
  const group = useId()
  const save = useSave()
  const [isOpen, setOpen] = useState(false)
  const [pending, setPending] = useState<(typeof MODES)[number]>()
  const mode = pending ?? settings.features[id].mode
  const obstacle = obstacleTo(id, settings.judge.backEnd)

  return (
    <li className="dwj-feature">
      <div className="dwj-feature-head">
        <div className="dwj-feature-name">
          <div className="dw-row">
            <strong>{name}</strong>
            {obstacle && (obstacle === 'uncalibrated' || mode !== 'off') && (
              <Badge tone={mode === 'off' ? 'neutral' : 'warning'}>{t.obstacles[obstacle]}</Badge>
            )}
          </div>
          <small>{does}</small>
        </div>
        <div role="radiogroup" aria-label={name} className="dwj-modes">
          {MODES.map(each => (
            <label key={each} data-mode={each}>
              <input
                type="radio"
                name={group}
                checked={each === mode}
                disabled={obstacle === 'uncalibrated' && each !== 'off'}
                onChange={() => {
                  setPending(each)
                  save.mutate({ features: { [id]: { mode: each } } }, { onSettled: () => setPending(undefined) })
                }}
              />
              {t.modes[each]}
            </label>
          ))}
        </div>
        <IconButton icon="sliders" label={t.optionsOf(name)} aria-expanded={isOpen} onClick={() => setOpen(!isOpen)} />
      </div>
      <Failure error={save.error} />
      {isOpen && (
        <>
          <p className="dwj-sends">
            <strong>{t.sends}</strong> {sends}
          </p>
          <NumberFields
            ranges={FEATURES[id]}
            labels={options}
            values={settings.features[id]}
            toChanges={values => ({ features: { [id]: values } })}
          />
        </>
      )}
    </li>
  )
}
