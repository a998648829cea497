/** Below the list: the totals, the ways out, and what the list leaves out. */
import { messageOf } from '@dsh-works/core'
import { Button, ExportMenu, Notice, useToast } from '@dsh-works/kit/client'
import { keepPreviousData, useQuery } from '@tanstack/react-query'
import type { Provider, View } from '../api.ts'
import { countHidden, STATUSES } from '../domain/listing.ts'
import { useCall, useQueryOf } from './hooks.ts'
import { StatusBadge } from './parts.tsx'
import { useText } from './text.ts'

function Totals({ view }: { view: View }) {
  const t = useText()
  const call = useCall()
  const toast = useToast()
  const { data } = useQuery({
    ...useQueryOf()('modelTester/rows', { ...view, limit: 1 }),
    placeholderData: keepPreviousData,
  })
  const present = STATUSES.filter(status => data?.statuses[status])
  if (present.length === 0) return null

  async function copy(): Promise<void> {
    try {
      const piece = call('modelTester/export', { ...view, format: 'markdown' })
      // Safari writes to the clipboard only while the click is being handled, so it is given the text as a promise.
      const blob = piece.then(({ text }) => new Blob([text], { type: 'text/plain' }))
      const [{ redactions }] = await Promise.all([
        piece,
        blob,
        navigator.clipboard.write([new ClipboardItem({ 'text/plain': blob })]),
      ])
      toast({ text: t.copied(redactions), sticky: redactions > 0 })
    } catch (error) {
      toast({ text: t.copyFailed(messageOf(error)), sticky: true })
    }
  }

  return (
    <div className="dw-row">
      <div className="dw-row dw-grow mt-totals">
        {present.map(status => (
          <StatusBadge key={status} status={status} count={data?.statuses[status]} />
        ))}
      </div>
      <Button small icon="copy" onClick={() => void copy()}>
        {t.copy}
      </Button>
      <ExportMenu
        formats={t.formats}
        read={(format, cursor, signal) => call('modelTester/export', { ...view, format, cursor }, signal)}
      />
    </div>
  )
}

export function Footer({
  providers,
  view,
  onReveal,
}: {
  providers: Provider[]
  view: View
  onReveal(showHidden: boolean): void
}) {
  const t = useText()
  const counts = countHidden(providers)
  const withoutModels = providers.filter(({ models }) => models.length === 0)
  const byReason = Map.groupBy(withoutModels, ({ hidden }) => hidden)
  return (
    <>
      <Totals view={view} />
      {byReason.get(undefined)?.map(({ id, name, problem }) => (
        <Notice key={id} tone="warning">
          {t.cannotList(name)} {problem}
        </Notice>
      ))}
      {counts.length > 0 && (
        <p className="dw-small mt-hidden">
          {view.showHidden ? t.revealed : t.hiddenLine(counts)}{' '}
          <button type="button" aria-expanded={view.showHidden} onClick={() => onReveal(!view.showHidden)}>
            {view.showHidden ? t.conceal : t.reveal}
          </button>
        </p>
      )}
      {view.showHidden &&
        [...byReason].map(
          ([reason, group]) =>
            reason && (
              <p key={reason} className="dw-small mt-unlisted">
                <strong>{t.hidden[reason]}</strong> {group.map(({ name }) => name).join(', ')}
              </p>
            ),
        )}
    </>
  )
}
