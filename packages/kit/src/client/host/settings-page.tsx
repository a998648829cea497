/** A page in DSH's Settings. */
import type { ComponentType } from 'react'
import { labelOf, type Place, type Plugin } from './plugin.tsx'
import { fillSlot } from './services.ts'

interface SettingsProps {
  /** Closes Settings, as a view must before it leads to a session. */
  close?(): void
}

export function addSettingsPage({ ctx, Root }: Plugin, options: Place & { View: ComponentType<SettingsProps> }): void {
  const { id, order, title, View } = options
  fillSlot(ctx, { name: 'settings.section', id, order, label: labelOf(ctx, title) }, ({ close }: SettingsProps) => (
    <Root>
      <View close={close} />
    </Root>
  ))
}
