/** Downloads an export in a chosen format, and says when something was redacted from it. */
import { messageOf } from '@dsh-works/core'
import { useState } from 'react'
import { exportPieces } from '../../api/files.ts'
import type { ExportPiece } from '../../api/schemas.ts'
import { useKitText } from '../kit-text.ts'
import { Button } from './Button.tsx'
import { focusSibling } from './keys.ts'
import { Popover } from './Popover.tsx'
import { useToast } from './Toast.tsx'

/** Long enough for any browser to have started reading the file. */
const KEEP_URL_MS = 60_000

async function download(read: (cursor?: number) => Promise<ExportPiece>) {
  const pieces: ExportPiece[] = []
  for await (const piece of exportPieces(read)) pieces.push(piece)
  const { filename, mediaType } = pieces[0]!
  const texts = pieces.map(piece => piece.text)
  const href = URL.createObjectURL(new Blob(texts, { type: mediaType }))
  Object.assign(document.createElement('a'), { href, download: filename }).click()
  setTimeout(() => URL.revokeObjectURL(href), KEEP_URL_MS)
  return { filename, redactions: pieces.reduce((sum, piece) => sum + piece.redactions, 0) }
}

interface ExportMenuProps<Format extends string> {
  /** The name of each format. */
  formats: Record<Format, string>
  read(format: Format, cursor: number | undefined, signal: AbortSignal): Promise<ExportPiece>
}

export function ExportMenu<Format extends string>({ formats, read }: ExportMenuProps<Format>) {
  const t = useKitText()
  const toast = useToast()
  const [running, setRunning] = useState<AbortController>()

  async function save(format: Format): Promise<void> {
    const controller = new AbortController()
    setRunning(controller)
    try {
      const { filename, redactions } = await download(cursor => read(format, cursor, controller.signal))
      const saved = t.saved(filename)
      toast(redactions > 0 ? { text: `${saved} ${t.redacted(redactions)}`, sticky: true } : { text: saved })
    } catch (error) {
      if (!controller.signal.aborted) toast({ text: t.exportFailed(messageOf(error)), sticky: true })
    }
    setRunning(undefined)
  }

  return (
    <Popover
      trigger={ref => (
        <Button
          ref={ref}
          small
          icon={running ? 'stop' : 'download'}
          aria-haspopup="menu"
          onClick={event => {
            if (!running) return
            event.preventDefault()
            running.abort()
          }}
        >
          {running ? t.stopExport : t.export}
        </Button>
      )}
    >
      {close => (
        <div role="menu" aria-label={t.export}>
          {(Object.keys(formats) as Format[]).map(format => (
            <button
              key={format}
              type="button"
              role="menuitem"
              className="dw-option"
              onKeyDown={event => focusSibling(event, 'vertical')}
              onClick={() => {
                close()
                void save(format)
              }}
            >
              {formats[format]}
            </button>
          ))}
        </div>
      )}
    </Popover>
  )
}
