/** A panel at the bottom of Settings → Models, by whichever means the host offers. */
import { type ComponentType, type KeyboardEvent, type ReactNode, useLayoutEffect, useRef, useState } from 'react'
import { createPortal } from 'react-dom'
import type { Place, Plugin } from './plugin.tsx'
import { fillSlot, type HostContext, type SlotEntry } from './services.ts'

const SECTION_SLOT = 'settings.section'
const FOOTER_SLOT = 'settings.models.footer'

/** Settings marks the open page only by its entry in the navigation, whose text is the section's label. */
function isModelsOpen({ slots }: HostContext, settings: Element): boolean {
  const sections = (slots as unknown as { entries(slot: string): { options: SlotEntry }[] }).entries(SECTION_SLOT)
  const label = sections.find(({ options }) => options.id === 'models')?.options.label?.()
  return label !== undefined && settings.querySelector('nav [aria-current]')?.textContent === label
}

/** Stands in Settings' header, which every page has, and puts its children after the Models page. */
function AfterModels({ ctx, children }: { ctx: HostContext; children: ReactNode }) {
  const anchor = useRef<HTMLSpanElement>(null)
  const [scroller, setScroller] = useState<Element | null>()
  useLayoutEffect(() => {
    const settings = anchor.current!.closest('[role="dialog"]')
    if (!settings) return
    const follow = () =>
      setScroller(
        isModelsOpen(ctx, settings) ? settings.querySelector(`[data-slot="${SECTION_SLOT}"]`)?.parentElement : null,
      )
    const observer = new MutationObserver(follow)
    observer.observe(settings, { subtree: true, attributeFilter: ['aria-current'] })
    follow()
    return () => observer.disconnect()
  }, [ctx])
  return (
    <span ref={anchor} hidden>
      {scroller && createPortal(children, scroller)}
    </span>
  )
}

/** Settings closes on any Escape, also on one that was meant for a dialog or a menu of the panel. */
function keepEscape(event: KeyboardEvent<HTMLElement>): void {
  if (event.key === 'Escape' && event.currentTarget.querySelector('dialog[open], :popover-open'))
    event.stopPropagation()
}

export function addModelsPanel({ ctx, Root }: Plugin, options: Omit<Place, 'title'> & { View: ComponentType }): void {
  const { View, ...place } = options
  const Panel = () => (
    <div onKeyDownCapture={keepEscape}>
      <Root>
        <View />
      </Root>
    </div>
  )
  // Nothing says that a slot will never be declared, so the fallback stands until the footer appears.
  const removeFallback = fillSlot(ctx, { name: 'settings.action', ...place }, () => (
    <AfterModels ctx={ctx}>
      <Panel />
    </AfterModels>
  ))
  ctx.slots.inject(FOOTER_SLOT, () => {
    removeFallback()
    return ctx.slots.register({ name: FOOTER_SLOT, ...place }, Panel)
  })
}
