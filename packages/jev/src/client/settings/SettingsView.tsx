/** The judge, the twelve features and the limits. */
import { Loaded } from '@dsh-works/kit/client'
import { FEATURE_IDS, LIMITS } from '../../domain/catalog.ts'
import { useApi } from '../hooks.ts'
import { useFeatureText } from '../text/features.ts'
import { useText } from '../text/views.ts'
import { FeatureRow } from './FeatureRow.tsx'
import { JudgeForm } from './JudgeForm.tsx'
import { NumberFields } from './NumberFields.tsx'

export function SettingsView() {
  const t = useText()
  const words = useFeatureText()
  return (
    <Loaded query={useApi('jev.settings/get', {})}>
      {settings => (
        <div className="dwj-settings">
          <section className="dw-stack" aria-label={t.judge}>
            <div>
              <h2>{t.judge}</h2>
              <small>{t.judgeIntro}</small>
            </div>
            <JudgeForm saved={settings.judge} />
          </section>
          <section className="dw-stack" aria-label={t.features}>
            <div>
              <h2>{t.features}</h2>
              <small>{t.featuresIntro}</small>
            </div>
            <ul className="dwj-frame">
              {FEATURE_IDS.map(id => (
                <FeatureRow key={id} id={id} settings={settings} />
              ))}
            </ul>
          </section>
          <section className="dw-stack" aria-label={t.limits}>
            <div>
              <h2>{t.limits}</h2>
              <small>{t.limitsIntro}</small>
            </div>
            <NumberFields
              ranges={LIMITS}
              labels={words.limits}
              values={settings.limits}
              toChanges={limits => ({ limits })}
            />
          </section>
        </div>
      )}
    </Loaded>
  )
}
