/** Takes files or a folder, picked or dropped. */
import { Failure, Icon } from '@dsh-works/kit/client'
import { useMutation } from '@tanstack/react-query'
import { type ChangeEvent, type DragEvent, type ReactNode, useRef, useState } from 'react'
import { useSuiteText } from '../text/suites.ts'
import { fromDrop, fromInput, type Picked } from './picked.ts'

/** React's types lack this attribute, which every browser has. */
const FOLDER_INPUT = { webkitdirectory: '' }

interface FilePickerProps {
  label: string
  hint: string
  onPick(files: Picked): void
  /** One more button for the row. */
  children?: ReactNode
}

export function FilePicker({ label, hint, onPick, children }: FilePickerProps) {
  const t = useSuiteText()
  const files = useRef<HTMLInputElement>(null)
  const folder = useRef<HTMLInputElement>(null)
  const [isOver, setOver] = useState(false)
  const dropping = useMutation({
    gcTime: 0,
    mutationFn: (walk: Promise<Picked>) => walk,
    onSuccess: found => found.size > 0 && onPick(found),
  })

  function onDrag(event: DragEvent): void {
    event.preventDefault()
    setOver(event.type === 'dragenter' || event.type === 'dragover')
    if (event.type === 'drop') dropping.mutate(fromDrop(event.dataTransfer))
  }

  function onChange({ target }: ChangeEvent<HTMLInputElement>): void {
    if (target.files?.length) onPick(fromInput(target.files))
    // Otherwise picking the same file again, after mending it, would raise no event.
    target.value = ''
  }

  return (
    <>
      <div className="dwb-drops">
        <button
          type="button"
          className="dwb-drop"
          data-over={isOver}
          onClick={() => files.current?.click()}
          onDragEnter={onDrag}
          onDragOver={onDrag}
          onDragLeave={onDrag}
          onDrop={onDrag}
        >
          {dropping.isPending ? <span className="dw-spinner" /> : <Icon name="upload" />}
          {label}
          <small>{hint}</small>
        </button>
        <button type="button" className="dwb-drop" onClick={() => folder.current?.click()}>
          {t.pickFolder}
        </button>
        {children}
      </div>
      <input ref={files} type="file" hidden multiple onChange={onChange} />
      <input ref={folder} type="file" hidden {...FOLDER_INPUT} onChange={onChange} />
      <Failure error={dropping.error} />
    </>
  )
}
