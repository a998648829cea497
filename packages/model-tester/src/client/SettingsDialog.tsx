/** One mode's prompt and limits. */
import { Button, Dialog, Failure, Loaded, TextArea, TextField } from '@dsh-works/kit/client'
import { useState } from 'react'
import type { Tuning } from '../api.ts'
import { AGENT_TOOL, defaultTuning, LIMITS, type Mode } from '../domain/modes.ts'
import { useAction, useApi } from './hooks.ts'
import { useText } from './text.ts'

/** `revision` is the one that the person began to edit. */
type Draft = Record<keyof Tuning, string | number> & { revision: number }

/** NFKC reads the full-width digits of a Chinese keyboard. */
const numberIn = (typed: string | number) => Number(String(typed).normalize('NFKC'))

export function SettingsDialog({ mode, onClose }: { mode: Mode; onClose(): void }) {
  const t = useText()
  const saved = useApi('modelTester/settings', { mode })
  const save = useAction('modelTester/saveSettings', () => saved.refetch().then(onClose))
  const [edited, setEdited] = useState<Draft>()
  const draft = edited ?? saved.data
  const numbers = (['timeoutSeconds', 'concurrency', 'repeats'] as const).filter(
    name => name !== 'repeats' || mode === 'throughput',
  )

  function isInRange(name: (typeof numbers)[number]): boolean {
    const value = numberIn(draft![name])
    return Number.isInteger(value) && value >= 1 && value <= LIMITS[name]
  }

  const submit = ({ prompt, timeoutSeconds, concurrency, repeats, revision }: Draft) =>
    save.mutate({
      mode,
      revision,
      prompt: String(prompt).trim() || defaultTuning(mode).prompt,
      timeoutSeconds: numberIn(timeoutSeconds),
      concurrency: numberIn(concurrency),
      repeats: numberIn(repeats),
    })

  const actions = draft && (
    <>
      <Button onClick={() => setEdited({ ...draft, ...defaultTuning(mode) })}>{t.restore}</Button>
      <Button
        variant="primary"
        busy={save.isPending}
        disabled={!numbers.every(isInRange)}
        onClick={() => submit(draft)}
      >
        {t.save}
      </Button>
    </>
  )
  return (
    <Dialog title={`${t.settings} · ${t.modes[mode]}`} actions={actions} onClose={onClose}>
      <Loaded query={saved}>
        {settings => {
          const shown = edited ?? settings
          const field = (name: keyof Tuning) => ({
            value: String(shown[name]),
            onChange: (text: string) => setEdited({ ...shown, [name]: text }),
          })
          return (
            <>
              <TextArea
                label={t.prompt}
                placeholder={defaultTuning(mode).prompt}
                hint={mode === 'agent' ? t.agentPromptHint(AGENT_TOOL.name) : t.promptHint}
                {...field('prompt')}
              />
              <div className="mt-numbers">
                {numbers.map(name => (
                  <TextField
                    key={name}
                    label={t.numbers[name]}
                    inputMode="numeric"
                    hint={t.range(LIMITS[name])}
                    problem={!isInRange(name) && t.range(LIMITS[name])}
                    {...field(name)}
                  />
                ))}
              </div>
              <Failure error={save.error} />
            </>
          )
        }}
      </Loaded>
    </Dialog>
  )
}
