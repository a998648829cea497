/** One file's diff, with the reviewer's comments between its lines. */
import { IconButton, Loaded } from '@dsh-works/kit/client'
import { Fragment, type KeyboardEvent, memo, useCallback, useEffect, useRef } from 'react'
import type { DiffLine, FileChange, LineComment } from '../../api.ts'
import { useApi } from '../hooks.ts'
import { useCardText } from '../text/card.ts'
import { keyOf, type Review } from './draft.ts'

const QUOTED_LENGTH = 2_000
const SIGNS: Partial<Record<DiffLine['kind'], string>> = { added: '+', removed: '−' }

function commentOn(path: string, { old, new: now, text }: DiffLine): LineComment | undefined {
  const line = now ?? old
  return line ? { path, line, side: now ? 'new' : 'old', code: text.slice(0, QUOTED_LENGTH), text: '' } : undefined
}

/** A file is one stop for Tab; the arrow keys go from line to line. */
function stepLine(event: KeyboardEvent<HTMLElement>): void {
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key]
  if (!step) return
  event.preventDefault()
  const lines = Array.from(
    event.currentTarget.closest('.dwt-diff')!.querySelectorAll<HTMLElement>('button.dwt-numbers'),
  )
  lines[lines.indexOf(event.currentTarget) + step]?.focus()
}

interface LineProps {
  line: DiffLine
  isFirst: boolean
  onComment?(line: DiffLine): void
}

const Line = memo(function Line({ line, isFirst, onComment }: LineProps) {
  const words = useCardText()
  const number = line.new ?? line.old
  const numbers = (
    <>
      <span>{line.old}</span>
      <span>{line.new}</span>
    </>
  )
  return (
    <div className="dwt-line" data-kind={line.kind}>
      {onComment && number ? (
        <button
          type="button"
          className="dwt-numbers"
          tabIndex={isFirst ? 0 : -1}
          aria-label={words.commentOn(number, line.kind === 'removed')}
          onClick={() => onComment(line)}
          onKeyDown={stepLine}
        >
          {numbers}
        </button>
      ) : (
        <span className="dwt-numbers">{numbers}</span>
      )}
      <span className="dwt-sign">{SIGNS[line.kind]}</span>
      <code>{line.text}</code>
    </div>
  )
})

function Comment({ comment, review }: { comment: LineComment; review: Review }) {
  const words = useCardText()
  const field = useRef<HTMLTextAreaElement>(null)
  useEffect(() => void (field.current!.value || field.current!.focus()), [])
  return (
    <div className="dwt-comment">
      <textarea
        ref={field}
        className="dw-input"
        rows={1}
        aria-label={words.yourComment(comment.line)}
        placeholder={words.yourComment(comment.line)}
        value={comment.text}
        onChange={({ target }) => review.setComment({ ...comment, text: target.value })}
      />
      <IconButton icon="trash" label={words.removeComment} onClick={() => review.removeComment(comment)} />
    </div>
  )
}

export function FileDiff({
  file,
  review,
  ...work
}: {
  id: string
  from: string
  head: string
  file: FileChange
  review?: Review
}) {
  const words = useCardText()
  const { path, oldPath } = file
  const query = useApi('taskBoard/diff', { ...work, path, oldPath })
  const addComment = review?.addComment
  const onComment = useCallback((line: DiffLine) => addComment!(commentOn(path, line)!), [addComment, path])
  return (
    <Loaded query={query}>
      {({ lines, isCut }) => (
        <div className="dwt-diff">
          {lines.map((line, index) => {
            const place = commentOn(path, line)
            const comment = place && review?.comments[keyOf(place)]
            return (
              <Fragment key={index}>
                <Line line={line} isFirst={index === 1} onComment={review && onComment} />
                {comment && <Comment comment={comment} review={review!} />}
              </Fragment>
            )
          })}
          {isCut && <small className="dwt-file-note">{words.cut}</small>}
        </div>
      )}
    </Loaded>
  )
}
