/** `uhp token`: makes, lists and revokes tokens. */
import { WorksError } from '@dsh-works/core'
import { createClient } from '@dsh-works/kit'
import type { UhpApi } from '@dsh-works/uhp/api'
import { type HostChoice, withHost } from '../host.ts'
import { note, print, printJson, printTable } from '../output.ts'

const day = (ms: number | null) => (ms === null ? 'never' : new Date(ms).toISOString().slice(0, 10))

export async function token(
  name: string,
  { list, revoke, json, ...choice }: HostChoice & { list?: boolean; revoke?: string; json?: boolean },
) {
  if (list && revoke !== undefined) throw new WorksError('invalid', 'Give --list or --revoke, not both.')
  await withHost(choice, async transport => {
    const call = createClient<UhpApi>(transport)
    if (revoke !== undefined) {
      await call('uhp.tokens/revoke', { id: revoke })
      return json ? printJson({ id: revoke, revoked: true }) : note('Revoked.')
    }
    if (list) {
      const tokens = await call('uhp.tokens/list', {})
      if (json) return printJson(tokens)
      const rows = tokens.map(each => [each.id, each.name, `…${each.hint}`, day(each.createdAt), day(each.usedAt)])
      return printTable([['Id', 'Client', 'Token', 'Made', 'Last used'], ...rows])
    }
    const made = await call('uhp.tokens/create', { name })
    note('It is shown this once. Whoever holds it can run commands as you.')
    return json ? printJson(made) : print(made.value)
  })
}
