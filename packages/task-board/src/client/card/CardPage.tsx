/** Everything about one card, and everything that can be done with it. */
import { Badge, IconButton, Loaded, Tabs } from '@dsh-works/kit/client'
import { useEffect, useRef, useState } from 'react'
import { type Card, useApi } from '../hooks.ts'
import { STATUS_TONES } from '../parts.tsx'
import { useReviewDraft } from '../review/draft.ts'
import { ReviewBar } from '../review/ReviewBar.tsx'
import { useCardText } from '../text/card.ts'
import { useText } from '../text/common.ts'
import { CardActions } from './CardActions.tsx'
import { Facts } from './Facts.tsx'
import { FollowUp } from './FollowUp.tsx'
import { Log, Rounds } from './History.tsx'
import { Overview } from './Overview.tsx'

type Tab = 'overview' | 'rounds' | 'log'

interface CardPageProps {
  id: string
  onOpen(id: string): void
  onBack(): void
}

function Body({ card, tab, onOpen }: { card: Card; tab: Tab; onOpen(id: string): void }) {
  const words = useCardText()
  const review = useReviewDraft(card)
  const isInReview = card.status === 'review' && !card.archived
  return (
    <>
      <div role="tabpanel" aria-label={words.tabs[tab]} className="dwt-body" data-tab={tab}>
        {tab === 'overview' && (
          <>
            <Overview card={card} review={isInReview ? review : undefined} />
            <Facts card={card} onOpen={onOpen} />
          </>
        )}
        {tab === 'rounds' && <Rounds id={card.id} />}
        {tab === 'log' && <Log id={card.id} />}
      </div>
      {isInReview && <ReviewBar card={card} review={review} />}
    </>
  )
}

export function CardPage({ id, onOpen, onBack }: CardPageProps) {
  const t = useText()
  const words = useCardText()
  const query = useApi('taskBoard/get', { id })
  const [tab, setTab] = useState<Tab>('overview')
  const header = useRef<HTMLElement>(null)
  useEffect(() => header.current!.querySelector('button')!.focus(), [])
  const { data } = query
  return (
    <>
      <header ref={header} className="dwt-header dwt-card-header">
        <IconButton icon="back" label={words.back} onClick={onBack} />
        <h1 className="dw-ellipsis" title={data?.title}>
          <span className="dw-muted">#{id}</span> {data?.title}
        </h1>
        {data && <Badge tone={STATUS_TONES[data.status]}>{t.statuses[data.status]}</Badge>}
        {data?.queued && <Badge tone="info">{t.queued}</Badge>}
        {data?.archived && <Badge>{t.archived}</Badge>}
      </header>
      <Loaded query={query}>
        {card => (
          <>
            <div className="dwt-toolbar">
              <Tabs
                label={words.sections}
                look="line"
                tabs={(['overview', ...(card.kind === 'agent' ? (['rounds'] as const) : []), 'log'] as const).map(
                  each => ({ id: each, content: words.tabs[each] }),
                )}
                value={tab}
                onChange={setTab}
              />
              <CardActions card={card} onDeleted={onBack} />
            </div>
            <Body key={card.rounds} card={card} tab={tab} onOpen={onOpen} />
            {card.rounds > 0 && card.status !== 'review' && !card.archived && <FollowUp card={card} />}
          </>
        )}
      </Loaded>
    </>
  )
}
