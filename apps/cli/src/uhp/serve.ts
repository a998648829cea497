/** `uhp serve`: holds a listener open in a DSH for as long as the command runs. */
import { resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { parseOrRefuse, WorksError } from '@dsh-works/core'
import { createClient } from '@dsh-works/kit'
import { GivenToken, type UhpApi } from '@dsh-works/uhp/api'
import { type HostChoice, withHost } from '../host.ts'
import { onInterrupt } from '../input.ts'
import { note, print, printJson } from '../output.ts'

interface Options extends HostChoice {
  port?: number
  host: string
  tlsCert?: string
  tlsKey?: string
  json?: boolean
}

export async function serve({ port, host, tlsCert, tlsKey, json, ...choice }: Options): Promise<void> {
  if (!tlsCert !== !tlsKey) throw new WorksError('invalid', 'Give --tls-cert and --tls-key together.')
  const tls = tlsCert && tlsKey ? { cert: resolve(tlsCert), key: resolve(tlsKey) } : undefined
  const token = parseOrRefuse(GivenToken.optional(), process.env.UHP_TOKEN?.trim() || undefined, 'UHP_TOKEN')

  await withHost(choice, async transport => {
    const call = createClient<UhpApi>(transport)
    if (!token && (await call('uhp.tokens/list', {})).length === 0) {
      throw new WorksError(
        'invalid',
        'No client could connect. Set UHP_TOKEN, or make a token with "dsh-works uhp token".',
      )
    }
    port ??= (await call('uhp.listener/get', {})).settings.port
    const { id, url, renewWithinMs } = await call('uhp.listener/lease', { host, port, tls, token })
    const interrupted = new AbortController()
    const stopListening = onInterrupt(() => interrupted.abort())
    if (json) printJson({ url: `${url}/v1` })
    else print(`Serving UHP at ${url}/v1`)
    note('Whoever holds a token can run commands as you. Press Ctrl-C to stop.')
    try {
      while (await sleep(renewWithinMs / 6, true, { signal: interrupted.signal }).catch(() => false)) {
        await call('uhp.listener/renew', { id })
      }
      await call('uhp.listener/release', { id })
    } finally {
      stopListening()
    }
  })
}
