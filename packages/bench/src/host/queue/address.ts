/** A run stores its queue's address without the password, which goes to DSH's credential store. */
import { createHash } from 'node:crypto'
import { type Context, service } from '@dsh-works/kit/host'

type Reference = Parameters<Context['credentials']['set']>[0]

const referenceOf = (address: string) =>
  `WORKS_QUEUE_${createHash('sha256').update(address).digest('hex').slice(0, 12).toUpperCase()}_PASSWORD` as Reference

export async function withoutPassword(ctx: Context, address: string): Promise<string> {
  const url = new URL(address)
  const { password } = url
  url.password = ''
  if (password) await service(ctx, 'credentials').set(referenceOf(url.href), password)
  return url.href
}

export async function withPassword(ctx: Context, address: string): Promise<string> {
  const url = new URL(address)
  url.password = (await ctx.get('credentials')?.resolve(referenceOf(address)))?.value ?? ''
  return url.href
}
