import type { PluginHost } from '@dsh-works/kit/host'
import { dataFolder } from '../folders.ts'
import { Files } from './files.ts'
import { Harnesses } from './harnesses.ts'
import { Responses } from './responses.ts'
import { Sessions } from './sessions.ts'
import { Tokens } from './tokens.ts'

export const withStores = (host: PluginHost) => ({
  ...host,
  data: dataFolder(host.ctx),
  tokens: new Tokens(host.store),
  harnesses: new Harnesses(host.ctx, host.store),
  sessions: new Sessions(host.store),
  responses: new Responses(host.store),
  files: new Files(dataFolder(host.ctx), host.store),
})

/** The plugin's host, with every store. */
export type Host = ReturnType<typeof withStores>
