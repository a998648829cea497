/** A full page with an entry in the sidebar, by whichever means the host offers. */
import { type ComponentType, useSyncExternalStore } from 'react'
import { useKitText } from '../kit-text.ts'
import { IconButton } from '../ui/Button.tsx'
import { Icon } from '../ui/Icon.tsx'
import { EntryCount, type ReadCount } from './entry-count.tsx'
import { labelOf, type Place, type Plugin } from './plugin.tsx'
import { type Dispose, fillSlot } from './services.ts'
import { createTakeover } from './takeover.ts'

interface PageOptions extends Place {
  /** An SVG path, stroked on a grid of 16. */
  icon: string
  View: ComponentType
  /** How many things wait for a person; shown on the entry. */
  count?: ReadCount
}

function BackToChat({ onClick }: { onClick: () => void }) {
  return <IconButton className="dw-page-close" icon="close" label={useKitText().backToChat} onClick={onClick} />
}

function addTakeoverPage({ ctx, Root }: Plugin, { id, order, title, icon, View, count }: PageOptions): Dispose {
  const label = labelOf(ctx, title)
  const page = createTakeover(ctx, () => (
    <Root>
      <View />
      <BackToChat onClick={page.backToChat} />
    </Root>
  ))

  function Entry({ wide }: { wide: boolean }) {
    const isOpen = useSyncExternalStore(page.subscribe, page.isOpen)
    const text = useSyncExternalStore(listener => ctx.locale.subscribe(listener), label)
    return (
      <button
        type="button"
        className="dw-nav"
        data-rail={!wide}
        aria-current={isOpen ? 'page' : undefined}
        aria-label={text}
        title={wide ? undefined : text}
        onClick={page.open}
      >
        <Icon path={icon} size={wide ? 16 : 18} />
        {wide && text}
        {count && <EntryCount read={count} wide={wide} />}
      </button>
    )
  }

  const removeEntry = fillSlot(ctx, { name: 'sidebar.footer.action', id, order }, Entry)
  return () => {
    page.close()
    removeEntry()
  }
}

export function addPage(plugin: Plugin, options: PageOptions): void {
  const { ctx, Root } = plugin
  const { id, order, title, icon, View, count } = options
  const label = labelOf(ctx, title)
  if (count) {
    fillSlot(ctx, { name: 'sidebar.panellist.trailing', id }, ({ wide }: { wide: boolean }) => (
      <EntryCount read={count} wide={wide} />
    ))
  }
  fillSlot(ctx, { name: 'main', key: id }, () => (
    <Root>
      <View />
    </Root>
  ))
  // Nothing says that a slot will never be declared, so the fallback stands until the panel list appears.
  const removeFallback = addTakeoverPage(plugin, options)
  ctx.effect(() => removeFallback)
  ctx.slots.inject('sidebar.panellist', () => {
    removeFallback()
    return ctx.slots.register({ name: 'sidebar.panellist', id, order, label }, ({ size }: { size: number }) => (
      <Icon path={icon} size={size} />
    ))
  })
}
