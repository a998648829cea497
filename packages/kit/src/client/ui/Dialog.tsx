/** Modal dialogs, open for as long as they are rendered. The browser traps the focus and handles Escape. */
import { type ReactNode, useId, useLayoutEffect, useRef } from 'react'
import { useKitText } from '../kit-text.ts'
import { Button, IconButton } from './Button.tsx'
import { Failure } from './Status.tsx'

interface DialogProps {
  title: string
  size?: 'small' | 'medium' | 'large'
  onClose(): void
  /** Buttons for the foot of the dialog, after Cancel. */
  actions?: ReactNode
  children: ReactNode
}

export function Dialog({ title, size = 'medium', onClose, actions, children }: DialogProps) {
  const t = useKitText()
  const titleId = useId()
  const ref = useRef<HTMLDialogElement>(null)
  useLayoutEffect(() => {
    const dialog = ref.current!
    dialog.showModal()
    // The body takes the focus, so that arrow keys scroll it and Enter confirms nothing by accident.
    dialog.querySelector<HTMLElement>('.dw-dialog-body')!.focus()
    // Closing before removal is what returns the focus to the opener.
    return () => dialog.close()
  }, [])
  return (
    <dialog ref={ref} className="dw-dialog" data-size={size} aria-labelledby={titleId} onClose={onClose}>
      <header>
        <h2 id={titleId}>{title}</h2>
        <IconButton icon="close" label={t.close} onClick={onClose} />
      </header>
      <div className="dw-dialog-body" tabIndex={-1}>
        {children}
      </div>
      {actions && (
        <footer>
          <Button onClick={onClose}>{t.cancel}</Button>
          {actions}
        </footer>
      )}
    </dialog>
  )
}

interface ConfirmProps extends Pick<DialogProps, 'title' | 'onClose' | 'children'> {
  verb: string
  action: { isPending: boolean; error: Error | null }
  onConfirm(): void
}

/** Asks before something that cannot be undone. */
export function Confirm({ verb, action, onConfirm, children, ...dialog }: ConfirmProps) {
  const confirm = (
    <Button variant="danger" busy={action.isPending} onClick={onConfirm}>
      {verb}
    </Button>
  )
  return (
    <Dialog size="small" actions={confirm} {...dialog}>
      <p>{children}</p>
      <Failure error={action.error} />
    </Dialog>
  )
}
