/** A list of any length: only the rows in view are rendered, and only their pages are fetched and kept fresh. */
import { keepPreviousData, useQueries, useQuery } from '@tanstack/react-query'
import { useVirtualizer } from '@tanstack/react-virtual'
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from 'react'
import type { ApiQuery } from '../data/hooks.ts'
import { ErrorState, Loaded } from './States.tsx'

const PAGE_SIZE = 50

interface Page<Item> {
  total: number
  items: Item[]
}

interface PagedListProps<Item> {
  label: string
  page(range: { offset: number; limit: number }): ApiQuery<Page<Item>>
  /** In pixels. A row may turn out taller or shorter; it is measured. */
  rowHeight: number
  /** Stays in view above the rows, and scrolls sideways with them. */
  header?: ReactNode
  empty: ReactNode
  children(item: Item): ReactNode
}

/** Up and down arrows lead to the same control in the next row. */
function focusNextRow(event: KeyboardEvent<HTMLElement>): void {
  const row = event.currentTarget
  const next = { ArrowUp: row.previousElementSibling, ArrowDown: row.nextElementSibling }[event.key]
  const column = Array.from(row.querySelectorAll('button')).indexOf(event.target as HTMLButtonElement)
  const control = next?.querySelectorAll('button')[column]
  if (!control) return
  event.preventDefault()
  control.focus()
}

function Rows<Item>({ first, label, page, rowHeight, header, children }: PagedListProps<Item> & { first: Page<Item> }) {
  const scroller = useRef<HTMLDivElement>(null)
  // oxlint-disable-next-line react/incompatible-library -- the rule serves React Compiler, which is not in use
  const virtual = useVirtualizer({
    count: first.total,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 8,
  })
  const rows = virtual.getVirtualItems()
  const pageOf = (index: number) => Math.floor(index / PAGE_SIZE)
  const laterPages = [...new Set(rows.map(row => pageOf(row.index)))].filter(number => number > 0)
  const later = useQueries({
    queries: laterPages.map(number => page({ offset: number * PAGE_SIZE, limit: PAGE_SIZE })),
  })
  const failed = later.find(query => query.isLoadingError)

  const identity = JSON.stringify(page({ offset: 0, limit: PAGE_SIZE }).queryKey)
  useEffect(() => void scroller.current?.scrollTo({ top: 0 }), [identity])

  return (
    <>
      <div ref={scroller} className="dw-list">
        {header && <div className="dw-list-header">{header}</div>}
        <ul aria-label={label} style={{ height: virtual.getTotalSize(), paddingTop: rows[0]?.start }}>
          {rows.map(({ index }) => {
            const source = index < PAGE_SIZE ? first : later[laterPages.indexOf(pageOf(index))]?.data
            const item = source?.items[index % PAGE_SIZE]
            return (
              <li
                key={index}
                ref={virtual.measureElement}
                data-index={index}
                aria-posinset={index + 1}
                aria-setsize={first.total}
                onKeyDownCapture={focusNextRow}
              >
                {item === undefined ? <div className="dw-skeleton" style={{ height: rowHeight }} /> : children(item)}
              </li>
            )
          })}
        </ul>
      </div>
      {failed && <ErrorState error={failed.error} onRetry={() => void failed.refetch()} />}
    </>
  )
}

export function PagedList<Item>(props: PagedListProps<Item>) {
  const query = useQuery({ ...props.page({ offset: 0, limit: PAGE_SIZE }), placeholderData: keepPreviousData })
  return <Loaded query={query}>{first => (first.total > 0 ? <Rows first={first} {...props} /> : props.empty)}</Loaded>
}
