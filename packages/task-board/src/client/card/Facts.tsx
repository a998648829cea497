/** A card's other fields, and its totals. */
import { formatDuration, modelName, totalTokens } from '@dsh-works/core'
import { Badge, Button, count, usePresets } from '@dsh-works/kit/client'
import { type ReactNode, useState } from 'react'
import { type Card, useApi } from '../hooks.ts'
import { Time } from '../parts.tsx'
import { RepositoryDialog } from '../settings/RepositoryDialog.tsx'
import { useCardText } from '../text/card.ts'
import { useText } from '../text/common.ts'

export function Facts({ card, onOpen }: { card: Card; onOpen(id: string): void }) {
  const t = useText()
  const words = useCardText()
  const [isInSettings, setInSettings] = useState(false)
  const presets = usePresets(useApi('taskBoard/models', {}).data ?? { routes: [], presets: [] })
  const flows = useApi('taskBoard/flows', {}).data
  const { cwd, branch, model, preset, flow, usage, rounds } = card
  const isAgent = card.kind === 'agent'
  const prerequisites = card.prerequisites.map(({ id, title, state }) => (
    <div key={id}>
      <button type="button" className="dwt-link" disabled={state === 'deleted'} onClick={() => onOpen(id)}>
        #{id} {title}
      </button>{' '}
      <Badge tone={state === 'done' ? 'success' : state === 'open' ? 'neutral' : 'warning'}>
        {t.prerequisiteStates[state]}
      </Badge>
    </div>
  ))
  const facts: [string, ReactNode][] = [
    [words.kind, t.kinds[card.kind]],
    [t.prerequisites, prerequisites.length > 0 && prerequisites],
    [t.folder, cwd],
    [t.model, isAgent && (model ? modelName(model) : t.dshDefault)],
    [t.worker, flow && t.flow(flows?.find(({ id }) => id === flow)?.name ?? flow)],
    [t.preset, isAgent && !flow && (presets.find(({ id }) => id === preset)?.name ?? preset ?? t.dshDefault)],
    [words.branch, branch && `${branch.name} → ${branch.base}`],
    [words.worktree, branch?.gitDir ? branch.path : isAgent && !card.worktree && words.noWorktree],
    [t.merged, branch?.merged?.slice(0, 10)],
    [words.kept, card.kept?.join('\n')],
    [words.tabs.rounds, rounds > 0 && count(rounds)],
    [words.tokens, rounds > 0 && (usage ? count(totalTokens(usage)) : words.notReported)],
    [words.time, rounds > 0 && formatDuration(card.durationMs)],
    [words.created, <Time key="at" at={card.createdAt} />],
  ]
  return (
    <aside className="dwt-facts">
      <dl>
        {facts.map(
          ([name, value]) =>
            value && (
              <div key={name}>
                <dt>{name}</dt>
                <dd>{value}</dd>
              </div>
            ),
        )}
      </dl>
      {isAgent && cwd && (
        <Button small icon="sliders" onClick={() => setInSettings(true)}>
          {t.repositorySettings}
        </Button>
      )}
      {isInSettings && <RepositoryDialog cwd={cwd!} onClose={() => setInSettings(false)} />}
    </aside>
  )
}
