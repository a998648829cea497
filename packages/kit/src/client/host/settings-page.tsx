/** A page in DSH's Settings. */
import type { ComponentType } from 'react'
import { labelOf, type Place, type Plugin } from './plugin.tsx'
import { fillSlot } from './services.ts'

export function addSettingsPage({ ctx, Root }: Plugin, options: Place & { View: ComponentType }): void {
  const { id, order, title, View } = options
  fillSlot(ctx, { name: 'settings.section', id, order, label: labelOf(ctx, title) }, () => (
    <Root>
      <View />
    </Root>
  ))
}
