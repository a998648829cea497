/** A view beside Chat, as one of a conversation's tabs. */
import type { ComponentType } from 'react'
import { labelOf, type Place, type Plugin } from './plugin.tsx'
import { fillSlot } from './services.ts'

interface SessionProps {
  sessionId: string
}

export function addChatView({ ctx, Root }: Plugin, options: Place & { View: ComponentType<SessionProps> }): void {
  const { id, order, title, View } = options
  fillSlot(ctx, { name: 'conversation.view', id, order, label: labelOf(ctx, title) }, ({ sessionId }: SessionProps) => (
    // The attribute asks DSH for a fixed height and a floating composer, for which the style sheet leaves room.
    <div className="dw-beside-chat" data-conversation-composer-overlay="">
      <Root>
        <View sessionId={sessionId} />
      </Root>
    </div>
  ))
}
