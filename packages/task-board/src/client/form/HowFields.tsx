/** How an agent task runs: where, with which preset and on which model. */
import { modelName } from '@dsh-works/core'
import type { Catalog } from '@dsh-works/kit'
import { Button, Failure, Loaded, ModelPicker, Notice, SelectField, usePresets } from '@dsh-works/kit/client'
import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { useEffect, useId, useState } from 'react'
import type { Repository } from '../../api.ts'
import { useApi, useQueryOf } from '../hooks.ts'
import { useText } from '../text/common.ts'
import { useFormText } from '../text/form.ts'
import type { Draft } from './draft.ts'

const TYPING_PAUSE_MS = 300

interface HowProps {
  draft: Draft
  /** True once the card has a session or a branch, which keep their folder for life. */
  isFixed: boolean
  onChange(change: Partial<Draft>): void
}

function useRepository(cwd: string) {
  const [settled, setSettled] = useState(cwd)
  useEffect(() => {
    const timer = setTimeout(() => setSettled(cwd), TYPING_PAUSE_MS)
    return () => clearTimeout(timer)
  }, [cwd])
  const query = useQueryOf()('taskBoard/repository', { cwd: settled })
  return useQuery({ ...query, enabled: settled !== '', placeholderData: keepPreviousData })
}

function Remembered({ repository: { git, settings }, hasWorktree }: { repository: Repository; hasWorktree: boolean }) {
  const t = useFormText()
  const rows = [
    ...(git && hasWorktree
      ? [
          [t.base, settings.base || git.current],
          [t.setup, settings.setup],
        ]
      : []),
    [t.check, settings.check],
  ]
  return (
    <dl>
      {rows.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd className="dw-ellipsis">{value ? <code>{value}</code> : t.none}</dd>
        </div>
      ))}
    </dl>
  )
}

export function FolderFields({ draft, isFixed, onChange, onSettings }: HowProps & { onSettings(cwd: string): void }) {
  const t = useText()
  const words = useFormText()
  const id = useId()
  const cwd = draft.cwd?.trim() ?? ''
  const { used = [], workspaces = [] } = useApi('taskBoard/folders', {}).data ?? {}
  const { data, error } = useRepository(cwd)
  const repository = cwd && !error && draft.kind === 'agent' ? data : undefined
  return (
    <>
      <div className="dw-field">
        <label htmlFor={id}>{t.folder}</label>
        <input
          id={id}
          className="dw-input"
          list={`${id}known`}
          spellCheck={false}
          placeholder={draft.kind === 'agent' ? words.folderPlaceholder : words.optional}
          value={draft.cwd ?? ''}
          disabled={isFixed}
          aria-invalid={Boolean(cwd && error)}
          onChange={({ target }) => onChange({ cwd: target.value })}
        />
        {cwd && error && <small>{error.message}</small>}
        <datalist id={`${id}known`}>
          {[...new Set([...workspaces, ...used])].map(folder => (
            <option key={folder}>{folder}</option>
          ))}
        </datalist>
      </div>
      {repository && (
        <div className="dwt-repository">
          {repository.git && (
            <label className="dwt-tick">
              <input
                type="checkbox"
                checked={draft.worktree}
                disabled={isFixed}
                onChange={({ target }) => onChange({ worktree: target.checked })}
              />
              {words.ownWorktree}
            </label>
          )}
          {!(repository.git && draft.worktree) && <small>{words.inPlace}</small>}
          <Remembered repository={repository} hasWorktree={draft.worktree} />
          <Button small icon="sliders" onClick={() => onSettings(cwd)}>
            {t.repositorySettings}
          </Button>
        </div>
      )}
    </>
  )
}

function Choices({ catalog, draft, isFixed, onChange, onOpen }: HowProps & { catalog: Catalog; onOpen(): void }) {
  const t = useText()
  const words = useFormText()
  const presets = usePresets(catalog)
  const flows = useApi('taskBoard/flows', {}).data ?? []
  const flowIds = [...new Set([...flows.map(({ id }) => id), draft.flow])].filter(Boolean)
  const model = draft.model ?? catalog.defaultModel
  const details = useQuery({ ...useQueryOf()('taskBoard/describeModel', model!), enabled: model !== undefined })
  return (
    <>
      <fieldset className="dw-stack" disabled={isFixed}>
        {(flows.length > 0 || draft.flow) && (
          <SelectField
            label={t.worker}
            value={draft.flow}
            options={[
              { id: '', name: t.oneSession },
              ...flowIds.map(id => ({ id, name: t.flow(flows.find(flow => flow.id === id)?.name ?? id) })),
            ]}
            onChange={flow => onChange({ flow })}
          />
        )}
        {!draft.flow && (
          <SelectField
            label={t.preset}
            value={draft.preset}
            options={[{ id: '', name: t.dshDefault }, ...presets]}
            onChange={preset => onChange({ preset })}
          />
        )}
      </fieldset>
      <fieldset className="dw-field">
        <legend>{t.model}</legend>
        <ModelPicker
          label={t.model}
          catalog={catalog}
          value={model}
          onOpen={onOpen}
          onChange={picked => onChange({ model: picked })}
        />
      </fieldset>
      <Failure error={details.error} />
      {draft.images.length > 0 && (draft.flow || details.data?.seesImages === false) && (
        <Notice tone="warning">{words.blind(draft.flow ? words.aFlow : modelName(model!))}</Notice>
      )}
    </>
  )
}

export function ModelFields(props: HowProps) {
  const catalog = useApi('taskBoard/models', {})
  return (
    <Loaded query={catalog}>
      {data => <Choices catalog={data} onOpen={() => void catalog.refetch()} {...props} />}
    </Loaded>
  )
}
