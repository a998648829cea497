/** Takes a file, picked or dropped, and hands its text to the import dialog. */
import { BENCH_LIMITS } from '@dsh-works/core'
import { decodeFile } from '@dsh-works/kit'
import { Failure, Icon } from '@dsh-works/kit/client'
import { useMutation } from '@tanstack/react-query'
import { type DragEvent, useRef, useState } from 'react'
import { useSuiteText } from '../text/suites.ts'
import { ImportDialog } from './ImportDialog.tsx'

export function ImportButton({ onImported }: { onImported(suiteId: string): void }) {
  const t = useSuiteText()
  const input = useRef<HTMLInputElement>(null)
  const [isOver, setOver] = useState(false)
  const reading = useMutation({
    gcTime: 0,
    async mutationFn(file: File) {
      if (file.size > BENCH_LIMITS.fileBytes) throw new Error(t.tooLarge(file.name, BENCH_LIMITS.fileBytes / 2 ** 20))
      return { filename: file.name, text: decodeFile(new Uint8Array(await file.arrayBuffer()), file.name) }
    },
  })
  const take = (files: FileList | null) => files?.[0] && reading.mutate(files[0])

  function onDrag(event: DragEvent): void {
    event.preventDefault()
    setOver(event.type === 'dragenter' || event.type === 'dragover')
    if (event.type === 'drop') take(event.dataTransfer.files)
  }

  return (
    <>
      <button
        type="button"
        className="dwb-drop"
        data-over={isOver}
        onClick={() => input.current?.click()}
        onDragEnter={onDrag}
        onDragOver={onDrag}
        onDragLeave={onDrag}
        onDrop={onDrag}
      >
        {reading.isPending ? <span className="dw-spinner" /> : <Icon name="upload" />}
        {t.importFile}
        <small>{t.importHint}</small>
      </button>
      <input
        ref={input}
        type="file"
        hidden
        accept=".json,.yaml,.yml,.jsonl,.ndjson,.csv,.tsv"
        onChange={({ target }) => {
          take(target.files)
          // Otherwise picking the same file again, after mending it, would raise no event.
          target.value = ''
        }}
      />
      <Failure error={reading.error} />
      {reading.data && <ImportDialog file={reading.data} onImported={onImported} onClose={reading.reset} />}
    </>
  )
}
