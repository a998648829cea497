/** The board's tables, over one store. */
import type { Store } from '@dsh-works/kit/host'
import { CardStore } from './cards.ts'
import { ClaimStore } from './claims.ts'
import { HistoryStore } from './history.ts'
import { ImageStore } from './images.ts'
import { SettingsStore } from './settings.ts'
import { CardViews } from './views.ts'

export const tablesOf = (store: Store) => ({
  store,
  cards: new CardStore(store),
  views: new CardViews(store),
  claims: new ClaimStore(store),
  history: new HistoryStore(store),
  settings: new SettingsStore(store),
  images: new ImageStore(store),
})

export type Tables = ReturnType<typeof tablesOf>
