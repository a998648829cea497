/** The buttons for what a card allows in its present state. */
import { TASK_STATUSES, type TaskStatus } from '@dsh-works/core'
import { Button, Dialog, Failure, IconButton, Loaded, Notice, SelectField, useOpenSession } from '@dsh-works/kit/client'
import { useMutation } from '@tanstack/react-query'
import { useState } from 'react'
import { isUnmerged, isWorking } from '../../domain/transitions.ts'
import { EditTaskDialog } from '../form/TaskDialog.tsx'
import { type Card, useAction, useApi, useCall } from '../hooks.ts'
import { useCardText } from '../text/card.ts'
import { useText } from '../text/common.ts'

const SHOWN_FILES = 8

function DeleteDialog({ card, onDeleted, onClose }: { card: Card; onDeleted(): void; onClose(): void }) {
  const t = useCardText()
  const stake = useApi('taskBoard/atStake', { id: card.id })
  const deletion = useAction('taskBoard/delete', onDeleted)
  const { commits = 0, files = [], kept = [] } = stake.data ?? {}
  const paths = [...files, ...kept]
  // Consent covers only what the dialog has shown.
  const discard = commits > 0 || paths.length > 0
  const confirm = (
    <Button
      variant="danger"
      disabled={stake.isPending}
      busy={deletion.isPending}
      onClick={() => deletion.mutate({ id: card.id, discard })}
    >
      {discard ? t.deleteWork : t.delete}
    </Button>
  )
  return (
    <Dialog size="small" title={t.deleteTitle(card.id)} onClose={onClose} actions={confirm}>
      <p>{t.deleteDetail}</p>
      <Loaded query={stake}>
        {() =>
          discard && (
            <Notice tone="error">
              <strong>{t.atStake}</strong>
              <ul>
                {commits > 0 && <li>{t.unmergedCommits(commits, card.branch!.name)}</li>}
                {paths.slice(0, SHOWN_FILES).map(path => (
                  <li key={path}>
                    <code>{path}</code>
                  </li>
                ))}
                {paths.length > SHOWN_FILES && <li>+{paths.length - SHOWN_FILES}</li>}
              </ul>
            </Notice>
          )
        }
      </Loaded>
      <Failure error={deletion.error} />
    </Dialog>
  )
}

export function CardActions({ card, onDeleted }: { card: Card; onDeleted(): void }) {
  const t = useText()
  const words = useCardText()
  const call = useCall()
  const session = useOpenSession()
  const [dialog, setDialog] = useState<'edit' | 'delete'>()
  const action = useMutation({ mutationFn: ({ run }: { label: string; run(): Promise<unknown> }) => run() })
  const { id, status, queued, archived, failure } = card
  const isAgent = card.kind === 'agent' && !archived
  const press = (label: string, run: () => Promise<unknown>) => ({
    small: true,
    children: label,
    busy: action.isPending && action.variables.label === label,
    onClick: () => action.mutate({ label, run }),
  })
  const simply = (verb: 'start' | 'stop' | 'approve' | 'archive' | 'restore') => () => call(`taskBoard/${verb}`, { id })
  const move = (to: TaskStatus) => () => call('taskBoard/move', { id, to })
  const wasCutOff = failure?.code === 'interrupted' || failure?.code === 'stopped'
  return (
    <>
      <div className="dw-row dwt-actions">
        {card.kind === 'manual' && !archived && (
          <SelectField
            label={words.column}
            value={status}
            options={TASK_STATUSES.map(each => ({ id: each, name: t.statuses[each] }))}
            onChange={to => action.mutate({ label: to, run: move(to as TaskStatus) })}
          />
        )}
        {isAgent && status === 'initialized' && !queued && (
          <Button variant="primary" icon="play" {...press(words.start, simply('start'))} />
        )}
        {isAgent && status === 'failed' && (
          <Button
            variant="primary"
            icon={wasCutOff ? 'play' : 'retry'}
            {...press(wasCutOff ? words.continue : words.retry, simply('start'))}
          />
        )}
        {isAgent && status === 'failed' && (card.sessionId ?? card.branch?.diff) && (
          <Button {...press(words.reviewAsIs, move('review'))} />
        )}
        {queued && <Button {...press(words.runNext, () => call('taskBoard/start', { id, first: true }))} />}
        {(queued || isWorking(card)) && (
          <Button icon="stop" {...press(queued ? words.unqueue : words.stop, simply('stop'))} />
        )}
        {isAgent && isUnmerged(card) && <Button variant="primary" {...press(words.merge, simply('approve'))} />}
        {card.sessionId && (
          <Button
            small
            variant={card.progress?.waitingFor ? 'primary' : 'outline'}
            busy={session.isPending}
            onClick={() => session.mutate(card.sessionId!)}
          >
            {words.openSession}
          </Button>
        )}
        {!isWorking(card) && (
          <Button small onClick={() => setDialog('edit')}>
            {t.edit}
          </Button>
        )}
        <Button {...(archived ? press(words.restore, simply('restore')) : press(words.archive, simply('archive')))} />
        <IconButton icon="trash" label={words.delete} onClick={() => setDialog('delete')} />
      </div>
      <Failure error={action.error ?? session.error} />
      {dialog === 'edit' && <EditTaskDialog card={card} onClose={() => setDialog(undefined)} />}
      {dialog === 'delete' && <DeleteDialog card={card} onDeleted={onDeleted} onClose={() => setDialog(undefined)} />}
    </>
  )
}
