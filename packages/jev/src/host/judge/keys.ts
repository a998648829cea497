/** The judgment APIs' keys. They live in DSH's credentials, and never in our store. */
import type { CredentialRef } from '@deepseek-ai/dsh-credentials'
import { messageOf, WorksError } from '@dsh-works/core'
import { type Context, service } from '@dsh-works/kit/host'
import { resolveKey } from '@dsh-works/kit/host/models/routes'
import { type ServiceId, SERVICES } from '../../domain/catalog.ts'

const sharedReference = (id: ServiceId) => `${SERVICES[id].vendor}_API_KEY` as CredentialRef
/** A name of our own, so that saving a key here never replaces the key of a chat provider. */
const ownReference = (id: ServiceId) => `WORKS_JEV_${sharedReference(id)}` as CredentialRef

/** A key that was set up for other uses goes to its vendor's own endpoint only. */
export async function findKey(ctx: Context, id: ServiceId, endpoint: string = SERVICES[id].endpoint) {
  const stored = await resolveKey(ctx, ownReference(id))
  if (stored) return { source: 'stored' as const, key: stored }
  const isVendor = new URL(endpoint).origin === new URL(SERVICES[id].endpoint).origin
  const shared = isVendor ? await resolveKey(ctx, sharedReference(id)) : undefined
  return shared ? { source: 'shared' as const, key: shared } : { source: 'none' as const }
}

export async function storeKey(ctx: Context, id: ServiceId, key: string | null): Promise<void> {
  const credentials = service(ctx, 'credentials')
  try {
    await (key === null ? credentials.unset(ownReference(id)) : credentials.set(ownReference(id), key))
  } catch (error) {
    throw new WorksError('conflict', `DSH did not change the key: ${messageOf(error)}`)
  }
}
