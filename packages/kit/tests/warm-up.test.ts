import { expect, it } from 'vitest'
import { warmUpFetch } from '../src/host/models/warm-up.ts'
import { watchWire } from '../src/host/models/wire.ts'

it('warms fetch up over a real connection, and leaves no listener', async () => {
  const { wire } = await watchWire(warmUpFetch)
  expect(wire).toEqual({ status: 200, sentAt: expect.any(Number) })
  await expect.poll(() => process.getActiveResourcesInfo()).not.toContain('TCPServerWrap')
})
