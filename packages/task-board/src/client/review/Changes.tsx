/** The files that a card changed. A file's diff is loaded when it is unfolded. */
import type { TaskBranch } from '@dsh-works/core'
import { Badge, Button, Loaded } from '@dsh-works/kit/client'
import { useState } from 'react'
import type { FileChange } from '../../api.ts'
import { useApi } from '../hooks.ts'
import { LineCounts } from '../parts.tsx'
import { useCardText } from '../text/card.ts'
import { useText } from '../text/common.ts'
import type { Review } from './draft.ts'
import { FileDiff } from './FileDiff.tsx'

const PAGE_SIZE = 200
/** Files beyond these start folded, so that a large change opens as fast as a small one. */
const UNFOLDED = { files: 15, lines: 400 }
const TONES = { added: 'success', deleted: 'error', renamed: 'info' } as const

interface Work {
  id: string
  from: string
  head: string
  review?: Review
}

function File({ file, index, ...work }: Work & { file: FileChange; index: number }) {
  const words = useCardText()
  const { path, oldPath, status, lines, mode } = file
  const size = lines ? lines.added + lines.removed : 0
  const [isOpen, setOpen] = useState(index < UNFOLDED.files && size > 0 && size <= UNFOLDED.lines)
  return (
    <details className="dwt-fold dwt-file" open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <code className="dw-grow">{oldPath ? `${oldPath} → ${path}` : path}</code>
        {mode && <Badge>{mode}</Badge>}
        {status !== 'modified' && <Badge tone={TONES[status]}>{words.fileStates[status]}</Badge>}
        {lines ? <LineCounts {...lines} /> : <Badge>{words.binary}</Badge>}
      </summary>
      {isOpen &&
        (size > 0 ? <FileDiff file={file} {...work} /> : <small className="dwt-file-note">{words.noLines}</small>)}
    </details>
  )
}

function Page({ offset, ...work }: Work & { offset: number }) {
  const words = useCardText()
  const query = useApi('taskBoard/changes', { id: work.id, from: work.from, head: work.head, offset, limit: PAGE_SIZE })
  const [hasNext, setHasNext] = useState(false)
  const next = offset + PAGE_SIZE
  return (
    <Loaded query={query}>
      {({ total, items }) => (
        <>
          {items.map((file, index) => (
            <File key={file.path} file={file} index={offset + index} {...work} />
          ))}
          {total > next &&
            (hasNext ? (
              <Page offset={next} {...work} />
            ) : (
              <Button onClick={() => setHasNext(true)}>{words.moreFiles(total - next)}</Button>
            ))}
        </>
      )}
    </Loaded>
  )
}

export function Changes({ id, diff, review }: { id: string; diff: NonNullable<TaskBranch['diff']>; review?: Review }) {
  const t = useText()
  const words = useCardText()
  return (
    <section className="dwt-section">
      <header className="dw-row">
        <h2>{diff.files > 0 ? words.changedFiles(diff.files) : t.noChanges}</h2>
        {diff.files > 0 && <LineCounts {...diff} />}
        {diff.files > 0 && review && <small className="dwt-aside">{words.commentHint}</small>}
      </header>
      {diff.files > 0 && (
        <Page key={diff.from + diff.head} id={id} from={diff.from} head={diff.head} offset={0} review={review} />
      )}
    </section>
  )
}
