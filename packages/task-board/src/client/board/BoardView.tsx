/** The five columns, under the search, the filters and the board's own actions. */
import { TASK_STATUSES } from '@dsh-works/core'
import {
  Button,
  Dialog,
  EmptyState,
  ExportMenu,
  Failure,
  Loaded,
  SearchField,
  SelectField,
  useLanguage,
  useStoredState,
} from '@dsh-works/kit/client'
import { useState } from 'react'
import type { CardFace, CardFilter } from '../../api.ts'
import { folderName } from '../../domain/text.ts'
import { NewTaskDialog } from '../form/TaskDialog.tsx'
import { useAction, useApi, useCall } from '../hooks.ts'
import { ImportDialog } from '../settings/ImportDialog.tsx'
import { QueueDialog } from '../settings/QueueDialog.tsx'
import { useBoardText } from '../text/board.ts'
import { TITLE, useText } from '../text/common.ts'
import { Column } from './Column.tsx'
import { useMoves } from './moves.ts'

function MergeDialog({ card, onClose }: { card: CardFace; onClose(): void }) {
  const t = useText()
  const words = useBoardText()
  const approval = useAction('taskBoard/approve', onClose)
  const { base, diff } = card.branch!
  const confirm = (
    <Button
      variant="primary"
      busy={approval.isPending}
      onClick={() => approval.mutate({ id: card.id, head: diff!.head })}
    >
      {t.approveAndMerge}
    </Button>
  )
  return (
    <Dialog size="small" title={`#${card.id} ${card.title}`} onClose={onClose} actions={confirm}>
      <p>{words.mergeQuestion(diff!.files, base)}</p>
      <Failure error={approval.error} />
    </Dialog>
  )
}

export function BoardView({ returnTo, onOpen }: { returnTo?: string; onOpen(id: string): void }) {
  const t = useText()
  const words = useBoardText()
  const title = TITLE[useLanguage()]
  const call = useCall()
  const summary = useApi('taskBoard/summary', {})
  const folders = useApi('taskBoard/folders', {}).data?.used ?? []
  const [search, setSearch] = useState('')
  const [chosen, choose] = useStoredState<Omit<CardFilter, 'search'>>('dsh-works:task-board:filter:1', { only: 'all' })
  const [dialog, setDialog] = useState<'new' | 'queue' | 'import'>()
  const { moves, merging, endMerging } = useMoves(onOpen, returnTo)
  const close = () => setDialog(undefined)

  const { data } = summary
  const cwd = folders.find(folder => folder === chosen.cwd)
  const isEmpty = data && data.archived === 0 && TASK_STATUSES.every(status => data.counts[status] === 0)
  const isNameShared = (folder: string) =>
    folders.some(other => other !== folder && folderName(other) === folderName(folder))
  const held = data?.held && (data.held === 'running' ? words.heldByCap(data.settings.maxRunning) : words.heldByReview)
  const newTask = (
    <Button small={!isEmpty} variant="primary" icon="plus" onClick={() => setDialog('new')}>
      {t.newTask}
    </Button>
  )
  return (
    <>
      <header className="dwt-header">
        <h1 className="dw-grow">{title}</h1>
        <Button small icon="sliders" disabled={!data} onClick={() => setDialog('queue')}>
          {words.queue}
        </Button>
        <Button small icon="upload" onClick={() => setDialog('import')}>
          {t.import}
        </Button>
        {!isEmpty && (
          <ExportMenu
            formats={{ json: words.wholeBoard }}
            read={(_format, cursor, signal) => call('taskBoard/export', { cursor }, signal)}
          />
        )}
        {!isEmpty && newTask}
      </header>
      {isEmpty ? (
        <EmptyState icon="list" title={words.emptyTitle} detail={words.emptyDetail}>
          {newTask}
        </EmptyState>
      ) : summary.isLoadingError ? (
        <Loaded query={summary}>{() => null}</Loaded>
      ) : (
        <div className="dwt-filters">
          <SearchField label={words.search} onSearch={setSearch} />
          <SelectField
            label={words.show}
            value={chosen.only}
            options={Object.entries(words.filters).map(([id, name]) => ({ id, name }))}
            onChange={only => choose({ ...chosen, only: only as CardFilter['only'] })}
          />
          {folders.length > 1 && (
            <SelectField
              label={t.folder}
              value={cwd ?? ''}
              options={[
                { id: '', name: words.allFolders },
                ...folders.map(id => ({ id, name: isNameShared(id) ? id : folderName(id) })),
              ]}
              onChange={folder => choose({ ...chosen, cwd: folder })}
            />
          )}
          <small id="dwt-keys">{words.keys}</small>
        </div>
      )}
      {!summary.isLoadingError && (
        <div className="dwt-columns">
          {TASK_STATUSES.map(status => (
            <Column
              key={status}
              status={status}
              filter={isEmpty ? { only: 'all', search: '' } : { only: chosen.only, cwd, search }}
              total={data?.counts[status]}
              note={status === 'initialized' && held}
              moves={moves}
            />
          ))}
        </div>
      )}
      {dialog === 'new' && <NewTaskDialog onClose={close} />}
      {dialog === 'queue' && data && <QueueDialog settings={data.settings} onClose={close} />}
      {dialog === 'import' && <ImportDialog onClose={close} />}
      {merging && <MergeDialog card={merging} onClose={endMerging} />}
    </>
  )
}
