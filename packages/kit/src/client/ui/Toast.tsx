/** A passing message about work that has no place of its own on screen. */
import { createContext, type ReactNode, useContext, useEffect, useState } from 'react'
import { useKitText } from '../kit-text.ts'
import { IconButton } from './Button.tsx'

interface Toast {
  text: string
  /** Stays until it is closed, for what a person must not miss. */
  sticky?: boolean
}

const SHOWN_MS = 5_000

const ToastContext = createContext<(toast: Toast) => void>(() => {})

export const useToast = () => useContext(ToastContext)

export function ToastArea({ children }: { children: ReactNode }) {
  const t = useKitText()
  const [toast, setToast] = useState<Toast>()
  useEffect(() => {
    if (!toast || toast.sticky) return
    const timer = setTimeout(() => setToast(undefined), SHOWN_MS)
    return () => clearTimeout(timer)
  }, [toast])
  return (
    <ToastContext.Provider value={setToast}>
      {children}
      <output className="dw-toast">
        {toast?.text}
        {toast && <IconButton icon="close" label={t.close} onClick={() => setToast(undefined)} />}
      </output>
    </ToastContext.Provider>
  )
}
