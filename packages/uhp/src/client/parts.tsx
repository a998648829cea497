/** Small pieces that several sections use. */
import { IconButton, useLanguage, useToast } from '@dsh-works/kit/client'
import type { ReactNode } from 'react'
import { useText } from './text.ts'

export function Section({ title, aside, children }: { title: string; aside?: ReactNode; children: ReactNode }) {
  return (
    <section className="dw-stack" aria-label={title}>
      <div className="dw-row">
        <h3 className="dw-grow">{title}</h3>
        {aside}
      </div>
      {children}
    </section>
  )
}

export function Copyable({ text, label }: { text: string; label: string }) {
  const t = useText()
  const toast = useToast()
  // A page that is not served over TLS or loopback has no clipboard.
  const copy = async () => navigator.clipboard.writeText(text)
  const onClick = () =>
    void copy().then(
      () => toast({ text: t.copied }),
      () => toast({ text: t.copyFailed }),
    )
  return (
    <div className="uhp-code">
      <pre>{text}</pre>
      <IconButton icon="copy" label={label} onClick={onClick} />
    </div>
  )
}

export function useTime(): (ms: number) => string {
  const language = useLanguage()
  return ms => new Date(ms).toLocaleString(language, { dateStyle: 'medium', timeStyle: 'short' })
}
