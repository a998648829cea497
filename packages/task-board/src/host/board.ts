/** What every part of the host half works with. */
import type { PluginHost } from '@dsh-works/kit/host'
import type { CardSessions } from './sessions.ts'
import type { Tables } from './store/index.ts'

export interface Board extends PluginHost, Tables {
  sessions: CardSessions
}
