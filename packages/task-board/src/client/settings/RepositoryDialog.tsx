/** What the board remembers of one repository, for every card in it. */
import { TASK_LIMITS } from '@dsh-works/core'
import { Button, Dialog, Failure, Loaded, SelectField, TextArea, TextField } from '@dsh-works/kit/client'
import { useState } from 'react'
import type { Repository } from '../../api.ts'
import { linesOf } from '../form/draft.ts'
import { useAction, useApi } from '../hooks.ts'
import { useText } from '../text/common.ts'
import { useFormText } from '../text/form.ts'
import { wholeNumber } from './numbers.ts'

const textsOf = ({ revision, settings }: Repository) => ({
  ...settings,
  revision,
  copy: settings.copy.join('\n'),
  checkRetries: String(settings.checkRetries),
})

export function RepositoryDialog({ cwd, onClose }: { cwd: string; onClose(): void }) {
  const t = useText()
  const words = useFormText()
  const query = useApi('taskBoard/repository', { cwd })
  const [edited, setEdited] = useState<ReturnType<typeof textsOf>>()
  const saving = useAction('taskBoard/saveRepository', onClose)
  const texts = edited ?? (query.data && textsOf(query.data))
  const checkRetries = wholeNumber(texts?.checkRetries ?? '', 0, TASK_LIMITS.checkRetries)
  const field = (name: 'base' | 'setup' | 'copy' | 'check' | 'checkRetries') => ({
    label: words[name],
    value: texts![name],
    onChange: (value: string) => setEdited({ ...texts!, [name]: value }),
  })

  function save(): void {
    const { revision, copy, ...rest } = texts!
    saving.mutate({ cwd, revision, settings: { ...rest, copy: linesOf(copy), checkRetries } })
  }

  const actions = (
    <Button variant="primary" disabled={checkRetries === undefined} busy={saving.isPending} onClick={save}>
      {t.save}
    </Button>
  )
  return (
    <Dialog title={t.repositorySettings} onClose={onClose} actions={actions}>
      <Loaded query={query}>
        {({ root, git, settings }) => (
          <>
            <small className="dwt-text">{words.appliesTo(root)}</small>
            {git && (
              <>
                <SelectField
                  {...field('base')}
                  options={[...new Set(['', settings.base, ...git.branches])].map(id => ({
                    id,
                    name: id || words.currentBranch,
                  }))}
                />
                <TextField {...field('setup')} placeholder="npm ci" hint={words.setupHint} />
                <TextArea {...field('copy')} placeholder=".env" hint={words.copyHint} />
              </>
            )}
            <TextField {...field('check')} placeholder="npm test" hint={words.checkHint} />
            <TextField
              {...field('checkRetries')}
              inputMode="numeric"
              problem={checkRetries === undefined && t.between(0, TASK_LIMITS.checkRetries)}
            />
          </>
        )}
      </Loaded>
      <Failure error={saving.error} />
    </Dialog>
  )
}
