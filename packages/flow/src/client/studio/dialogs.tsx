/** A flow's versions, and the list of shortcuts. */
import { Badge, Button, Dialog, Failure, Loaded } from '@dsh-works/kit/client'
import { useMutation } from '@tanstack/react-query'
import { useApi, useCall } from '../hooks.ts'
import { When } from '../parts.tsx'
import { useText } from '../text/common.ts'
import { useStudioText } from '../text/studio.ts'
import type { Editor } from './editor.ts'

export function HistoryDialog({
  editor,
  onClose,
  onRestored,
}: {
  editor: Editor
  onClose(): void
  onRestored(): void
}) {
  const t = useStudioText()
  const { nodes } = useText()
  const call = useCall()
  const versions = useApi('flow/versions', { id: editor.id, limit: 500 })
  const restore = useMutation({
    async mutationFn(revision: number) {
      const version = await call('flow/get', { id: editor.id, revision })
      await editor.flush()
      editor.restore(version)
    },
    onSuccess: () => (onClose(), onRestored()),
  })
  return (
    <Dialog title={t.history} onClose={onClose}>
      <p className="dw-small">{t.historyHint}</p>
      <Failure error={restore.error} />
      <Loaded query={versions}>
        {({ items }) => (
          <ol className="dwf-rows">
            {items.map((version, index) => (
              <li key={version.revision}>
                <span className="dw-grow">
                  <When at={version.updatedAt} />
                  <small>{[t.origins[version.origin], version.name, nodes(version.nodes)].join(' · ')}</small>
                </span>
                {index === 0 ? (
                  <Badge>{t.current}</Badge>
                ) : (
                  <Button small onClick={() => restore.mutate(version.revision)}>
                    {t.restore}
                  </Button>
                )}
              </li>
            ))}
          </ol>
        )}
      </Loaded>
    </Dialog>
  )
}

export function ShortcutsDialog({ onClose }: { onClose(): void }) {
  const t = useStudioText()
  const mod = /Mac/.test(navigator.userAgent) ? '⌘' : 'Ctrl'
  return (
    <Dialog title={t.shortcuts} size="small" onClose={onClose}>
      <ul className="dwf-rows">
        {t.shortcutList(mod).map(([action, keys]) => (
          <li key={action}>
            <span className="dw-grow">{action}</span>
            <kbd>{keys}</kbd>
          </li>
        ))}
      </ul>
    </Dialog>
  )
}
