/** Who asked for a listener: the settings page, the host's environment, or a command that holds a lease. */
import { randomUUID } from 'node:crypto'
import { messageOf, parseOrRefuse, WorksError } from '@dsh-works/core'
import * as z from 'zod'
import { Address, GivenToken, type ListenerSettings, type ListenerState } from '../api.ts'
import { DEFAULT_HOST, DEFAULT_PORT } from '../domain/limits.ts'
import type { Server } from './http/context.ts'
import type { Listener, ListenOptions } from './http/listen.ts'

const LEASE_MS = 30_000

const Environment = z.object({
  UHP_PORT: z.string().regex(/^\d+$/, 'expected a port number').transform(Number).pipe(Address.shape.port),
  UHP_HOST: z.string().default(DEFAULT_HOST),
  UHP_TOKEN: GivenToken.optional(),
  UHP_TLS_CERT: z.string().default(''),
  UHP_TLS_KEY: z.string().default(''),
})

export class Listeners {
  private readonly server: Server
  private readonly leases = new Map<string, { listener: Listener; expiry?: NodeJS.Timeout }>()
  private own: Listener | undefined
  private problem: string | undefined
  /** Changes take turns. */
  private turn: Promise<unknown> = Promise.resolve()
  private recovery: Promise<void> | undefined

  constructor(server: Server) {
    this.server = server
  }

  /** What a host opens by itself when it boots. */
  start(): void {
    void this.inTurn(async () => {
      await this.recover()
      if (process.env.UHP_PORT) await this.openForEnvironment()
      await this.openOwn(this.settings())
    }).catch((error: unknown) => console.error(`dsh-works: UHP is not served. ${(this.problem = messageOf(error))}`))
  }

  state(): Promise<ListenerState> {
    return this.inTurn(() => ({ settings: this.settings(), url: this.own?.url, problem: this.problem }))
  }

  /** Settings that cannot be served are refused, and those before them go on. */
  set(settings: ListenerSettings): Promise<void> {
    const { store } = this.server
    return this.inTurn(async () => {
      try {
        await this.openOwn(settings)
      } catch (error) {
        if (!this.own) await this.openOwn(this.settings()).catch((again: unknown) => (this.problem = messageOf(again)))
        throw error
      }
      store.durably(() => store.run('REPLACE INTO listener VALUES (1, ?)', JSON.stringify(settings)))
      store.touch('listener')
    })
  }

  lease(address: Address, token: string | undefined) {
    return this.inTurn(async () => {
      const id = randomUUID()
      const listener = await this.open(address, { token })
      this.leases.set(id, { listener, expiry: setTimeout(() => void this.release(id), LEASE_MS) })
      return { id, url: listener.url, renewWithinMs: LEASE_MS }
    })
  }

  renew(id: string): void {
    if (!this.leases.get(id)?.expiry?.refresh()) throw new WorksError('unavailable', 'The listener has closed.')
  }

  async release(id: string): Promise<void> {
    const lease = this.leases.get(id)
    this.leases.delete(id)
    clearTimeout(lease?.expiry)
    await lease?.listener.close()
  }

  async stop(): Promise<void> {
    await this.inTurn(() => Promise.all([this.own?.close(), ...[...this.leases.keys()].map(id => this.release(id))]))
  }

  private settings(): ListenerSettings {
    const row = this.server.store.get<{ settings: string }>('SELECT settings FROM listener')
    return row ? JSON.parse(row.settings) : { enabled: false, host: DEFAULT_HOST, port: DEFAULT_PORT }
  }

  private recover(): Promise<void> {
    return (this.recovery ??= this.server.runner.resume())
  }

  private async open(address: Address, options: ListenOptions): Promise<Listener> {
    const [{ listen }] = await Promise.all([import('./http/listen.ts'), this.recover()])
    return listen(this.server, address, options)
  }

  /** The earlier listener closes as late as it can, so that settings which are refused cut off no client. */
  private async openOwn(settings: ListenerSettings): Promise<void> {
    const closeOwn = async () => {
      await this.own?.close()
      this.own = this.problem = undefined
    }
    const makeRoom = this.own?.port === settings.port ? closeOwn : undefined
    const next = settings.enabled ? await this.open(settings, { makeRoom }) : undefined
    await closeOwn()
    this.own = next
  }

  /** For a profile with no web UI, and so no settings page. */
  private async openForEnvironment(): Promise<void> {
    const given = Object.fromEntries(Object.entries(process.env).filter(([, value]) => value))
    const {
      UHP_PORT: port,
      UHP_HOST: host,
      UHP_TLS_CERT: cert,
      UHP_TLS_KEY: key,
      UHP_TOKEN: token,
    } = parseOrRefuse(Environment, given, 'The environment')
    if (!token && this.server.tokens.list().length === 0)
      throw new WorksError('invalid', 'There is no token. Set UHP_TOKEN.')
    const listener = await this.open({ host, port, tls: cert || key ? { cert, key } : undefined }, { token })
    this.leases.set(randomUUID(), { listener })
    console.log(`dsh-works: serving UHP at ${listener.url}/v1`)
  }

  private inTurn<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    const result = this.turn.then(work)
    this.turn = result.catch(() => {})
    return result
  }
}
