/** A panel that a button opens. The browser puts it above everything, and closes it on Escape or a click elsewhere. */
import { type ReactNode, type RefObject, useLayoutEffect, useRef, useState } from 'react'

const GAP = 4
const MARGIN = 12

function place(panel: HTMLElement, anchor: DOMRect): void {
  const below = window.innerHeight - anchor.bottom
  const opensUp = below < panel.scrollHeight + MARGIN && anchor.top > below
  panel.style.minWidth = `${anchor.width}px`
  Object.assign(panel.style, {
    left: `${Math.max(MARGIN, Math.min(anchor.left, window.innerWidth - panel.offsetWidth - MARGIN))}px`,
    top: opensUp ? 'auto' : `${anchor.bottom + GAP}px`,
    bottom: opensUp ? `${window.innerHeight - anchor.top + GAP}px` : 'auto',
    maxHeight: `${(opensUp ? anchor.top : below) - MARGIN}px`,
  })
}

interface PopoverProps {
  trigger(ref: RefObject<HTMLButtonElement>): ReactNode
  /** Rendered only while open. Its first control takes the focus. */
  children(close: () => void): ReactNode
}

export function Popover({ trigger, children }: PopoverProps) {
  const buttonRef = useRef<HTMLButtonElement>(null)
  const [panel, setPanel] = useState<HTMLDivElement | null>(null)
  const [isOpen, setOpen] = useState(false)

  // React 18 knows neither the attributes nor the event of a popover.
  useLayoutEffect(() => {
    if (!panel) return
    panel.setAttribute('popover', 'auto')
    buttonRef.current!.popoverTargetElement = panel
    const onToggle = () => setOpen(panel.matches(':popover-open'))
    panel.addEventListener('toggle', onToggle)
    return () => panel.removeEventListener('toggle', onToggle)
  }, [panel])

  useLayoutEffect(() => {
    if (!isOpen || !panel) return
    const button = buttonRef.current!
    const follow = () => place(panel, button.getBoundingClientRect())
    follow()
    panel.querySelector<HTMLElement>('input, button')?.focus()
    const listening = new AbortController()
    const options = { capture: true, signal: listening.signal }
    const closeOnLeave = ({ target }: Event) =>
      target === button || panel.contains(target as Node) || panel.hidePopover()
    window.addEventListener('scroll', follow, options)
    window.addEventListener('resize', follow, options)
    document.addEventListener('focusin', closeOnLeave, options)
    return () => listening.abort()
  }, [isOpen, panel])

  return (
    <>
      {trigger(buttonRef)}
      <div ref={setPanel} className="dw-popover">
        {isOpen && children(() => panel?.hidePopover())}
      </div>
    </>
  )
}
