/** A view beside Chat, as one of a conversation's tabs. */
import type { ComponentType, DragEvent } from 'react'
import { labelOf, type Place, type Plugin } from './plugin.tsx'
import { fillSlot } from './services.ts'

interface SessionProps {
  sessionId: string
}

/** DSH listens on the document for dragged files, and would cover the view with its own invitation to drop them. */
function keepFiles(event: DragEvent): void {
  if (!event.dataTransfer.types.includes('Files')) return
  event.stopPropagation()
  event.preventDefault()
}

const FILE_DRAGS = { onDragEnter: keepFiles, onDragOver: keepFiles, onDragLeave: keepFiles, onDrop: keepFiles }

export function addChatView({ ctx, Root }: Plugin, options: Place & { View: ComponentType<SessionProps> }): void {
  const { id, order, title, View } = options
  fillSlot(ctx, { name: 'conversation.view', id, order, label: labelOf(ctx, title) }, ({ sessionId }: SessionProps) => (
    // The attribute asks DSH for a fixed height and a floating composer, for which the style sheet leaves room.
    <div className="dw-beside-chat" data-conversation-composer-overlay="" {...FILE_DRAGS}>
      <Root>
        <View sessionId={sessionId} />
      </Root>
    </div>
  ))
}
