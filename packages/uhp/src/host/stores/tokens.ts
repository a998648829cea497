/** Bearer tokens. Each is 256 random bits, so a plain hash is enough to keep. */
import { createHash, randomBytes, randomUUID } from 'node:crypto'
import { WorksError } from '@dsh-works/core'
import type { Store } from '@dsh-works/kit/host'
import type { Token } from '../../api.ts'

const USE_PRECISION_MS = 60_000

export const hashOf = (token: string): string => createHash('sha256').update(token).digest('hex')

export class Tokens {
  private readonly store: Store

  constructor(store: Store) {
    this.store = store
  }

  list(): Token[] {
    return this.store.all(
      'SELECT id, name, hint, created_at AS createdAt, used_at AS usedAt FROM tokens ORDER BY rowid',
    )
  }

  create(name: string): Token & { value: string } {
    const value = `uhp_${randomBytes(32).toString('base64url')}`
    const token = { id: randomUUID(), name, hint: value.slice(-4), createdAt: Date.now(), usedAt: null }
    this.store.durably(() => {
      const row = [token.id, name, hashOf(value), token.hint, token.createdAt]
      this.store.run('INSERT INTO tokens VALUES (?, ?, ?, ?, ?, NULL)', ...row)
      this.store.touch('tokens')
    })
    return { ...token, value }
  }

  revoke(id: string): void {
    this.store.durably(() => {
      if (!this.store.run('DELETE FROM tokens WHERE id = ?', id))
        throw new WorksError('not-found', 'There is no such token.')
      this.store.touch('tokens')
    })
  }

  /** The client that a token with this hash stands for. */
  clientOf(hash: string): string | undefined {
    const token = this.store.get<Token>('SELECT id, name, used_at AS usedAt FROM tokens WHERE hash = ?', hash)
    if (token && Date.now() - (token.usedAt ?? 0) > USE_PRECISION_MS) {
      this.store.run('UPDATE tokens SET used_at = ? WHERE id = ?', Date.now(), token.id)
      this.store.touch('tokens')
    }
    return token?.name
  }
}
