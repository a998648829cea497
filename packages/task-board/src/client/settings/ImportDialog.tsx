/** Adds an exported board to this one, after showing what it holds. */
import { TASK_LIMITS } from '@dsh-works/core'
import { decodeFile } from '@dsh-works/kit'
import { Button, Dialog, Failure, Notice, TextField, useToast } from '@dsh-works/kit/client'
import { useMutation } from '@tanstack/react-query'
import { useRef, useState } from 'react'
import { useAction, useCall } from '../hooks.ts'
import { useBoardText } from '../text/board.ts'
import { useText } from '../text/common.ts'

export function ImportDialog({ onClose }: { onClose(): void }) {
  const t = useText()
  const words = useBoardText()
  const call = useCall()
  const toast = useToast()
  const chooser = useRef<HTMLInputElement>(null)
  const [folders, setFolders] = useState<Record<string, string>>({})
  const [allowCommands, setAllowCommands] = useState(false)
  const reading = useMutation({
    gcTime: 0,
    async mutationFn(file: File) {
      if (file.size > TASK_LIMITS.importBytes) throw new Error(words.tooLarge(TASK_LIMITS.importBytes / 1024 / 1024))
      const text = decodeFile(new Uint8Array(await file.arrayBuffer()), file.name)
      const report = await call('taskBoard/import', { text, preview: true })
      setFolders(Object.fromEntries(report.folders.map(({ name, path }) => [name, path ?? ''])))
      setAllowCommands(false)
      return { ...report, text, name: file.name }
    },
  })
  const importing = useAction('taskBoard/import', ({ added, warnings }) => {
    toast({ text: [words.imported(added), ...warnings].join(' '), sticky: warnings.length > 0 })
    onClose()
  })
  const file = reading.data
  const actions = (
    <Button
      variant="primary"
      disabled={!file}
      busy={importing.isPending}
      onClick={() => importing.mutate({ text: file!.text, folders, allowCommands })}
    >
      {t.import}
    </Button>
  )
  return (
    <Dialog title={words.importTitle} onClose={onClose} actions={actions}>
      <div className="dw-row">
        <Button icon="upload" busy={reading.isPending} onClick={() => chooser.current!.click()}>
          {words.chooseFile}
        </Button>
        <small className="dw-ellipsis dw-grow">{file?.name}</small>
        <input
          ref={chooser}
          type="file"
          hidden
          accept=".json"
          onChange={({ target }) => target.files?.[0] && reading.mutate(target.files[0])}
        />
      </div>
      <Notice>{file ? words.willImport(file.added, file.known) : words.importHint}</Notice>
      {file?.folders.map(({ name }) => (
        <TextField
          key={name}
          label={words.whereIs(name)}
          value={folders[name] ?? ''}
          onChange={path => setFolders({ ...folders, [name]: path })}
        />
      ))}
      {file && file.commands.length > 0 && (
        <>
          <pre className="dwt-output">
            {file.commands
              .map(({ folder, purpose, command }) => `${folder} · ${words.purposes[purpose]}\n  ${command}`)
              .join('\n')}
          </pre>
          <label className="dwt-tick">
            <input
              type="checkbox"
              checked={allowCommands}
              onChange={({ target }) => setAllowCommands(target.checked)}
            />
            {words.allowCommands}
          </label>
        </>
      )}
      <Failure error={reading.error ?? importing.error} />
    </Dialog>
  )
}
