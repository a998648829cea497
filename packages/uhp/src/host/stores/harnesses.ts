/** Harnesses. One without a client was made on the settings page: every client may use it, and none may change it. */
import { WorksError } from '@dsh-works/core'
import { type Context, createRedactor, type Store } from '@dsh-works/kit/host'
import { notFound, Refusal } from '../../domain/errors.ts'
import { HarnessConfig, type Skill, type Source } from '../../domain/harness.ts'
import { MAX_HARNESSES } from '../../domain/limits.ts'
import { newId } from '../../domain/wire.ts'
import { forget, mask, unmask } from './mcp-secrets.ts'

export interface Harness {
  id: string
  client: string | null
  isDefault: boolean
  revision: number
  createdAt: number
  /** Its skills, which may be large, are read apart. */
  config: Omit<HarnessConfig, 'skills'>
  source?: Source
  secretsRef: string | null
}

type Row = Omit<Harness, 'config' | 'source' | 'isDefault'> & {
  config: string
  source: string | null
  isDefault: number
}

const SELECT = `SELECT id, client, is_default AS isDefault, revision, created_at AS createdAt, config, source,
  secrets_ref AS secretsRef FROM harnesses`

const fromRow = ({ config, source, isDefault, ...row }: Row): Harness => ({
  ...row,
  isDefault: isDefault === 1,
  config: { ...HarnessConfig.parse({}), ...JSON.parse(config) },
  source: source ? JSON.parse(source) : undefined,
})

export class Harnesses {
  private readonly ctx: Context
  private readonly store: Store

  constructor(ctx: Context, store: Store) {
    this.ctx = ctx
    this.store = store
  }

  /** The default one comes first. Without a client: all, for the settings page. */
  list(client: string | null = null): Harness[] {
    const sql = `${SELECT} WHERE ?1 IS NULL OR client IS NULL OR client = ?1 ORDER BY rowid`
    return this.store.all<Row>(sql, client).map(fromRow)
  }

  /** Without an id: the default one. */
  get(id: string | undefined, client: string | null = null): Harness {
    const row = this.store.get<Row>(id ? `${SELECT} WHERE id = ?` : `${SELECT} WHERE is_default = ? LIMIT 1`, id || 1)
    if (!row || (client && row.client && row.client !== client)) throw notFound('harness')
    return fromRow(row)
  }

  skills({ id }: Harness): Skill[] {
    return JSON.parse(
      this.store.get<{ skills: string }>('SELECT skills FROM harnesses WHERE id = ?', id)?.skills ?? '[]',
    )
  }

  async create(client: string | null, config: HarnessConfig, source?: Source): Promise<Harness> {
    const id = newId('chrn_')
    await this.write(config, source, null, values => {
      if (
        this.store.get<{ n: number }>('SELECT count(*) AS n FROM harnesses WHERE client IS ?', client)!.n >=
        MAX_HARNESSES
      ) {
        throw new Refusal('quota_exhausted', `The limit is ${MAX_HARNESSES} harnesses. Delete some.`)
      }
      const sql =
        'INSERT INTO harnesses (config, skills, source, secrets_ref, id, client, created_at) VALUES (?, ?, ?, ?, ?, ?, ?)'
      this.store.run(sql, ...values, id, client, Date.now())
    })
    return this.get(id)
  }

  async replace({ id, revision, secretsRef }: Harness, config: HarnessConfig, source?: Source): Promise<Harness> {
    await this.write(config, source, secretsRef, values => {
      const sql = `UPDATE harnesses SET config = ?, skills = ?, source = ?, secrets_ref = ?, revision = revision + 1
        WHERE id = ? AND revision = ?`
      if (!this.store.run(sql, ...values, id, revision)) {
        throw new WorksError('conflict', 'The harness was changed elsewhere in the meantime. Open it again.')
      }
    })
    await forget(this.ctx, secretsRef)
    return this.get(id)
  }

  /** Its sessions and responses stay. */
  async delete({ id, isDefault, secretsRef }: Harness): Promise<void> {
    if (isDefault) throw new WorksError('conflict', 'The default harness cannot be deleted.')
    this.store.durably(() => this.store.run('DELETE FROM harnesses WHERE id = ?', id))
    this.store.touch('harnesses')
    await forget(this.ctx, secretsRef)
  }

  private async write(
    draft: HarnessConfig,
    source: Source | undefined,
    earlierSecrets: string | null,
    commit: (values: (string | null)[]) => void,
  ): Promise<void> {
    const redactor = await createRedactor(this.ctx)
    const { servers, reference } = await mask(this.ctx, await unmask(this.ctx, draft.mcpServers, earlierSecrets))
    const { skills, ...config } = redactor.withoutKeys({ ...draft, mcpServers: servers })
    const values = [JSON.stringify(config), JSON.stringify(skills), source ? JSON.stringify(source) : null, reference]
    try {
      this.store.durably(() => commit(values))
    } catch (error) {
      await forget(this.ctx, reference)
      throw error
    }
    this.store.touch('harnesses')
  }
}
