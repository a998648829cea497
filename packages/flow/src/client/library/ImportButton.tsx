/** Reads a flow file, as a new flow or as the next version of the one being edited. */
import { FLOW_LIMITS } from '@dsh-works/core'
import { decodeFile } from '@dsh-works/kit'
import { Button, useToast } from '@dsh-works/kit/client'
import { useMutation } from '@tanstack/react-query'
import { useRef } from 'react'
import { useCall } from '../hooks.ts'
import type { Editor } from '../studio/editor.ts'
import { useLibraryText } from '../text/library.ts'

export function ImportButton({
  label,
  over,
  onImported,
}: {
  label: string
  over?: Editor
  onImported?(id: string): void
}) {
  const t = useLibraryText()
  const toast = useToast()
  const call = useCall()
  const picker = useRef<HTMLInputElement>(null)
  const reading = useMutation({
    async mutationFn(file: File) {
      if (file.size > FLOW_LIMITS.fileBytes) throw new Error(t.tooLarge(file.name, FLOW_LIMITS.fileBytes / 1024 / 1024))
      const text = decodeFile(new Uint8Array(await file.arrayBuffer()), file.name)
      await over?.flush()
      return call('flow/import', { filename: file.name, text, id: over?.id })
    },
    onSuccess({ id, name, commands }) {
      toast({ text: t.imported(name, commands.length), sticky: commands.length > 0 })
      onImported?.(id)
    },
    onError: error => toast({ text: error.message, sticky: true }),
  })
  return (
    <>
      <Button small icon="upload" busy={reading.isPending} onClick={() => picker.current!.click()}>
        {label}
      </Button>
      <input
        ref={picker}
        hidden
        type="file"
        accept=".json,.yaml,.yml"
        onChange={({ target }) => {
          if (target.files?.[0]) reading.mutate(target.files[0])
          target.value = ''
        }}
      />
    </>
  )
}
